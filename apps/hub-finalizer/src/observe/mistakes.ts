// What is wrong with a guard that its CRD has accepted.
import { compileSelector, inField, kindOf, messageOf, quoted, type Kind } from '@deckhands/kit';
import { FREELY_NAMED, NOT_A_NAME, USUAL_NAME, type Guard } from '../api/guard.ts';
import type { Problem, Reason } from '../api/reasons.ts';
import { compileMatch } from './match.ts';
import type { Entry } from './observed.ts';

const [usualName, freelyNamed] = [new RegExp(USUAL_NAME), new RegExp(FREELY_NAMED)];

/** Why a guard's `target` selects nothing that can be named. */
export function mistakeInTarget(
  { target }: Guard['spec'],
  isNamespaced: boolean,
): Problem | undefined {
  const reason = 'InvalidTarget';
  const field = 'spec.target.namespace';
  if (!isNamespaced && target.namespace !== undefined) {
    return { reason, message: `${field}: ${target.kind} is cluster-scoped, so takes none` };
  }
  if (isNamespaced && target.name !== undefined && target.namespace === undefined) {
    return { reason, message: `${field}: ${target.kind} is namespaced, so a name needs one` };
  }
  const names = target.name === undefined ? [] : [target.name];
  return (
    refusal(reason, 'spec.target.name', () => checkNames(kindOf(target), names)) ??
    refusal(reason, 'spec.target.selector', () => compileSelector(target.selector))
  );
}

/** Why an entry of `dependents` cannot be applied to any object. */
export function mistakeInEntry(entry: Entry): Problem | undefined {
  const { kind, names = [], selector, namespaceSelector, match } = entry;
  return (
    refusal('InvalidName', 'names', () => checkNames(kind, names)) ??
    refusal('InvalidSelector', 'selector', () => compileSelector(selector)) ??
    refusal('InvalidSelector', 'namespaceSelector', () => compileSelector(namespaceSelector)) ??
    refusal('InvalidExpression', 'match', () => match && compileMatch(match))
  );
}

/** The CRD refuses these too, but not in a guard that was stored before it did. */
function checkNames({ group, kind }: Kind, names: readonly string[]): void {
  const bad = names.find((name) => !usualName.test(name));
  if (bad === undefined || freelyNamed.test(`${group}/${kind}`)) return;
  throw new Error(`${quoted(bad)}: ${NOT_A_NAME}`);
}

function refusal(reason: Reason, field: string, compile: () => unknown): Problem | undefined {
  try {
    inField(field, compile);
    return undefined;
  } catch (error) {
    return { reason, message: messageOf(error) };
  }
}
