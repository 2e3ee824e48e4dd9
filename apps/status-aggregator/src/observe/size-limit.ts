// Every run goes over every problem of every object at one go, so their number has a limit.
import { listAt } from '@deckhands/kit';
import type { SourceSpec } from '../api/source.ts';
import type { Evidence } from './observed.ts';

/** The most objects in an aggregate, counting each once for every rule. */
export const MAX_CHECKS = 25_000;

/** What a source that is too large shows. */
export const TOO_MANY: Evidence = {
  is: 'unreadable',
  reason: 'TooManyObjects',
  message: `the aggregate has more than ${MAX_CHECKS} objects, counting each once for every rule; narrow this source, or split the aggregate`,
};

/** Where the whole is too large, the sources above an equal share, so that order does not matter. */
export function tooLarge<S extends { source: SourceSpec; evidence: object }>(
  all: readonly S[],
): S[] {
  const checksOf = ({ source, evidence }: S): number =>
    listAt(evidence, ['objects']).length * Math.max(1, source.rules?.length ?? 0);
  if (all.reduce((sum, each) => sum + checksOf(each), 0) <= MAX_CHECKS) return [];
  return all.filter((each) => checksOf(each) > MAX_CHECKS / all.length);
}
