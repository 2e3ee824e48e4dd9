import { timestamp } from '@deckhands/kit';
import { ensure } from '@deckhands/kit/internal';
import { startTime, type Holder } from '../api/record.ts';

/**
 * When each pause began: as its oldest hold says, or else as the last run found, or else now.
 * `reported` is the oldest start in the policy's status, which is all that a new process has.
 */
export function startsOf(
  holds: readonly Holder[],
  causes: Iterable<string>,
  remembered: ReadonlyMap<string, string> | undefined,
  reported: string | undefined,
  now: Date,
): Map<string, string> {
  const starts = new Map<string, string>();
  for (const { cause, since } of holds) {
    if (since < ensure(starts, cause, () => since)) starts.set(cause, since);
  }
  const oldest = remembered ? undefined : startTime.safeParse(reported).data;
  // If no hold is that old, it was a pause with no targets.
  const isInherited = oldest !== undefined && holds.every(({ since }) => since > oldest);
  const fallback = isInherited ? oldest : timestamp(now);
  for (const cause of causes) ensure(starts, cause, () => remembered?.get(cause) ?? fallback);
  return starts;
}
