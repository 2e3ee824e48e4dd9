// What a condition says while looks fail.
import type { Condition } from '@deckhands/kit';
import { RELEASED } from './api.ts';
import { DELETED, DELETING } from './teardown.ts';
import type { Verdict } from './verdict.ts';

/** A run of failed looks. */
interface Outage {
  readonly doubt: Verdict;
  readonly isPastGrace: boolean;
  readonly isDeleting: boolean;
}

/** The verdict for a condition, or `undefined` to leave it as it is. */
export function duringOutage(
  current: Readonly<Condition> | undefined,
  { doubt, isPastGrace, isDeleting }: Outage,
): Verdict | undefined {
  if (!current || current.status === 'Unknown') return doubt;
  const isRelease = current.type === RELEASED;
  const isFinal = isRelease ? current.status === 'True' : current.reason === DELETED.reason;
  // A confirmed deletion stays confirmed when the identity goes next. On a live cluster it is a relic.
  if (isFinal) return isDeleting ? undefined : doubt;
  if (isPastGrace) return doubt;
  return isDeleting && !isRelease && current.reason !== DELETING.reason ? DELETING : undefined;
}
