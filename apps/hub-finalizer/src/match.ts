// The CEL of `dependents[].match`.
import { CelError, compile } from '@deckhands/cel';
import { ensure, nameOf } from '@deckhands/kit';
import type { Problem, Rule } from './api.ts';
import { isSecret, type Observed } from './views.ts';

type Variable = 'object' | 'target';
type Verdicts = WeakMap<Observed, boolean | CelError>;

/** Whether a rule's expression may read a variable. In doubt it may. */
export function reads({ match = '' }: Rule, variable: Variable): boolean {
  return new RegExp(`\\b${variable}\\b`).test(match);
}

/** Whether a rule's expression may read more of a variable than its metadata. In doubt it may. */
export function readsContent({ match = '' }: Rule, variable: Variable): boolean {
  return new RegExp(`\\b${variable}\\b(?!\\.metadata\\b)`).test(match);
}

/** Throws `CelError` if the expression does not parse. */
export function compileMatch(match: string): (values: Record<Variable, Observed>) => boolean {
  return compile(match, { variables: ['object', 'target'], returns: 'boolean' });
}

/** Evaluates expressions, once for each version of an object and of its target. */
export class Matcher {
  readonly #verdicts = new WeakMap<object, Map<string, Verdicts>>();

  /** The objects that a rule's expression accepts, or the first error. */
  async filter(
    rule: Rule,
    objects: readonly Observed[],
    target: Observed,
    giveWay: () => Promise<void>,
  ): Promise<readonly Observed[] | Problem> {
    const { match } = rule;
    if (match === undefined) return objects;
    const evaluate = compileMatch(match);
    const scope = reads(rule, 'target') ? target : this;
    const byMatch = ensure(this.#verdicts, scope, () => new Map<string, Verdicts>());
    const verdicts = ensure(byMatch, match, (): Verdicts => new WeakMap());
    const accepted = [];
    for (const object of objects) {
      if (!verdicts.has(object)) await giveWay();
      const verdict = ensure(verdicts, object, () => orError(() => evaluate({ object, target })));
      if (verdict instanceof CelError) return failure(verdict, object, target);
      if (verdict) accepted.push(object);
    }
    return accepted;
  }
}

function orError(call: () => boolean): boolean | CelError {
  try {
    return call();
  } catch (error) {
    if (error instanceof CelError) return error;
    throw error;
  }
}

function failure({ code, message }: CelError, object: Observed, target: Observed): Problem {
  // A message can quote what was read, and some tools copy a Secret's data into its annotations.
  const cause = isSecret(object) || isSecret(target) ? code : message;
  return {
    reason: code === 'CostExceeded' ? code : 'ExpressionFailed',
    message: `match fails on ${nameOf(object)}: ${cause}`,
  };
}
