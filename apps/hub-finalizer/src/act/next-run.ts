import type { GuardContext } from '../api/guard.ts';
import { deadlineOf } from '../decide/stall.ts';
import { isRecreated } from '../decide/waves.ts';
import type { Outcome } from './outcome.ts';

// A run costs time in proportion to what remains, so resting likewise keeps a drain's CPU linear.
// No server deletes this fast, so the rest is over before the last dependent goes.
const DEPENDENTS_PER_MS = 5;
// Any change starts a run, which would send every refused request again.
const MS_PER_FAILURE = 10;
// Another controller could otherwise create and this one delete as fast as the server allows.
const MS_AFTER_RECREATED = 1000;
const LONGEST_REST_MS = 10_000;

/** Asks for the runs that no change would start, and keeps off those that would come too soon. */
export function scheduleNextRun(ctx: GuardContext, outcomes: readonly Outcome[]): void {
  for (const { guard, object, phase, needsRetry } of outcomes) {
    if (needsRetry) ctx.retry();
    const deadline = deadlineOf(guard, object);
    if (phase === 'Draining' && deadline > ctx.now.getTime()) ctx.requeueAt(deadline);
  }
  ctx.rest(restAfter(outcomes));
}

/** How long a guard keeps its next run off. */
export function restAfter(outcomes: readonly Outcome[]): number {
  const failures = outcomes.filter(({ hasFailed }) => hasFailed).length;
  const awaited = outcomes.some(({ deleted, hasFailed }) => deleted?.length && !hasFailed)
    ? 0
    : outcomes.reduce((most, each) => Math.max(most, each.dependents?.remaining.length ?? 0), 0);
  const rest = Math.floor(awaited / DEPENDENTS_PER_MS) + failures * MS_PER_FAILURE;
  const isContested = outcomes.some(({ object, deleted }) =>
    deleted?.some((each) => isRecreated(each, object)),
  );
  return Math.min(Math.max(rest, isContested ? MS_AFTER_RECREATED : 0), LONGEST_REST_MS);
}
