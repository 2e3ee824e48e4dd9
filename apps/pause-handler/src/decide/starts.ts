import { timestamp } from '@deckhands/kit';
import { ensure } from '@deckhands/kit/internal';
import { startTime, type Holder } from '../api/record.ts';

/**
 * When each pause began: as its oldest hold says, or else as the last run found, or else now.
 * A new process has only the oldest start in the policy's `status`. What was due to end does not count.
 */
export function startsOf(
  allHolds: readonly Holder[],
  causes: Iterable<string>,
  remembered: ReadonlyMap<string, string> | undefined,
  status:
    | { readonly pausedSince?: string | undefined; readonly nextEnd?: string | undefined }
    | undefined,
  now: Date,
): Map<string, string> {
  const isPast = (time: string | undefined): boolean => Date.parse(time ?? '') <= +now;
  const holds = allHolds.filter(({ until }) => !isPast(until));
  const starts = new Map<string, string>();
  for (const { cause, since } of holds) {
    if (since < ensure(starts, cause, () => since)) starts.set(cause, since);
  }
  const oldest =
    remembered || isPast(status?.nextEnd)
      ? undefined
      : startTime.safeParse(status?.pausedSince).data;
  // If no hold is that old, it was a pause with no targets.
  const isInherited = oldest !== undefined && holds.every(({ since }) => since > oldest);
  const fallback = isInherited ? oldest : timestamp(now);
  const expired = new Set(allHolds.flatMap(({ cause, until }) => (isPast(until) ? cause : [])));
  for (const cause of causes) {
    ensure(starts, cause, () =>
      expired.has(cause) ? timestamp(now) : (remembered?.get(cause) ?? fallback),
    );
  }
  for (const { cause, since } of allHolds) ensure(starts, cause, () => since);
  return starts;
}
