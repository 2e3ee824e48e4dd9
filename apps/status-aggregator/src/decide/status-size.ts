// Keeps `status.sources` well inside what etcd stores, where one byte of text can take six.
import { truncate, type Finding } from '@deckhands/kit';
import { compareText } from '@deckhands/kit/internal';
import type { SourceSpec } from '../api/source.ts';

/** More than a source can have at once, so only those of rules that have gone are dropped. */
const MAX_PROBLEMS = 48;
const ALL_MESSAGES_BYTES = 32_768;

/** The problems to store for a source, when all sources together have `total`. */
export function storedProblems(
  { rules }: SourceSpec,
  problems: readonly Finding[],
  total: number,
): Finding[] {
  const kept = new Set(
    problems.toSorted((a, b) => compareText(lastSeen(b), lastSeen(a))).slice(0, MAX_PROBLEMS),
  );
  const maxBytes = Math.max(Math.floor(ALL_MESSAGES_BYTES / total), 16);
  return problems
    .filter((problem) => kept.has(problem))
    .map((problem) => {
      // A rollout's clock restarts when its message differs from the stored one.
      const isBuiltInClock = !rules && problem.for !== undefined;
      return isBuiltInClock
        ? problem
        : { ...problem, message: truncate(problem.message, maxBytes) };
    });
}

/** Text that sorts as times do, with the present last. */
function lastSeen({ state, since, clearedAt }: Finding): string {
  return clearedAt ?? (state === 'Dormant' ? since : 'now');
}
