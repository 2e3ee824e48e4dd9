// Every pass goes over every problem of every object at one go, so their number has a limit.
import { TerminalError } from '@deckhands/kit';
import type { Evidence } from './source-health.ts';
import type { SourceSpec } from './source-schema.ts';

const MAX_CHECKS = 25_000;

interface Counted {
  readonly source: Pick<SourceSpec, 'rules'>;
  /** The objects that it selects, before its filter. */
  readonly count: number;
}

/** What a source that is too large shows. */
export const TOO_MANY: Evidence = {
  is: 'unreadable',
  error: new TerminalError(
    'TooManyObjects',
    `the aggregate has more than ${MAX_CHECKS} objects, counting each once for every rule; narrow this source, or split the aggregate`,
  ),
};

/** Where the whole is too large, the sources above an equal share, so that order does not matter. */
export function tooLarge<S extends Counted>(sources: readonly S[]): S[] {
  const total = sources.reduce((sum, each) => sum + checksOf(each), 0);
  if (total <= MAX_CHECKS) return [];
  return sources.filter((each) => checksOf(each) > MAX_CHECKS / sources.length);
}

function checksOf({ source, count }: Counted): number {
  return count * Math.max(1, source.rules?.length ?? 0);
}
