// What is wrong with a guard that its CRD has accepted.
import { compileSelector, inField, messageOf, type Problem } from '@deckhands/kit';
import type { Entry, Guard } from '../api.ts';
import { compileMatch } from './match.ts';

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
  return refusal(reason, 'spec.target.selector', () => compileSelector(target.selector));
}

/** Why an entry of `dependents` cannot be applied to any object. */
export function mistakeInEntry({ selector, namespaceSelector, match }: Entry): Problem | undefined {
  return (
    refusal('InvalidSelector', 'selector', () => compileSelector(selector)) ??
    refusal('InvalidSelector', 'namespaceSelector', () => compileSelector(namespaceSelector)) ??
    refusal('InvalidExpression', 'match', () => match && compileMatch(match))
  );
}

function refusal(reason: string, field: string, compile: () => unknown): Problem | undefined {
  try {
    inField(field, compile);
    return undefined;
  } catch (error) {
    return { reason, message: messageOf(error) };
  }
}
