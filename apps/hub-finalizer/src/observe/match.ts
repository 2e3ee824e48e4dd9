// The CEL of `dependents[].match`.
import { CelError, compile } from '@deckhands/cel';
import { nameOf } from '@deckhands/kit';
import { ensure } from '@deckhands/kit/internal';
import type { SeenObject, WrittenEntry } from '../api/guard.ts';
import type { Problem } from '../api/reasons.ts';
import { isSecret } from './views.ts';

type Entry = Pick<WrittenEntry, 'match'>;
type Variable = 'object' | 'target';
type Results = WeakMap<SeenObject, boolean | CelError>;

/** An expression is evaluated once for each version of an object and of its target. */
const resultsByTarget = new WeakMap<SeenObject, Map<string, Results>>();

/** Whether an entry's expression may read a variable. If that is unclear, it may. */
export function mayRead({ match = '' }: Entry, variable: Variable): boolean {
  return new RegExp(`\\b${variable}\\b`).test(match);
}

/** Whether an entry's expression may read more of a variable than its metadata. If that is unclear, it may. */
export function readsContent({ match = '' }: Entry, variable: Variable): boolean {
  return new RegExp(`\\b${variable}\\b(?!\\.metadata\\b)`).test(match);
}

/** Throws `CelError` if the expression does not parse. */
export function compileMatch(match: string): (values: Record<Variable, SeenObject>) => boolean {
  return compile(match, { variables: ['object', 'target'], returns: 'boolean' });
}

/** The objects that an entry's expression accepts, or the first error. */
export async function matching(
  entry: Entry,
  objects: readonly SeenObject[],
  target: SeenObject,
  giveWay: () => Promise<void>,
): Promise<readonly SeenObject[] | Problem> {
  if (entry.match === undefined) return objects;
  const evaluate = compileMatch(entry.match);
  const byMatch = ensure(resultsByTarget, target, () => new Map<string, Results>());
  const results = ensure(byMatch, entry.match, (): Results => new WeakMap());
  const accepted = [];
  for (const object of objects) {
    if (!results.has(object)) await giveWay();
    const result = ensure(results, object, () => orError(() => evaluate({ object, target })));
    if (result instanceof CelError) return failure(result, object, target);
    if (result) accepted.push(object);
  }
  return accepted;
}

function orError(call: () => boolean): boolean | CelError {
  try {
    return call();
  } catch (error) {
    if (error instanceof CelError) return error;
    throw error;
  }
}

function failure({ code, message }: CelError, object: SeenObject, target: SeenObject): Problem {
  // A message can quote what was read, and some tools copy a Secret's data into its annotations.
  const cause = isSecret(object) || isSecret(target) ? code : message;
  return {
    reason: code === 'CostExceeded' ? code : 'ExpressionFailed',
    message: `match fails on ${nameOf(object)}: ${cause}`,
  };
}
