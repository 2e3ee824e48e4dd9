// When the next run comes, if this one could not finish or was costly.
import { Unavailable, type Conditions, type Context } from '@deckhands/kit';
import type { Decision } from '../decide/decision.ts';
import { shouldWait, SYNC_GRACE_MS } from '../decide/sync-grace.ts';

const LONG_WORK_MS = 100;
const BETWEEN_LATE_RUNS_MS = 1000;

function newWait(): { since?: number | undefined } {
  return {};
}

/** Ends the run with nothing written while a source is worth the wait, and arranges the next. */
export function waitForSources(ctx: Context, stored: Conditions, decision: Decision): void {
  const wait = ctx.memory(newWait);
  const now = performance.now();
  wait.since = decision.pending.length > 0 ? (wait.since ?? now) : undefined;
  if (wait.since === undefined) return;

  const waitedMs = now - wait.since;
  const isLate = waitedMs >= SYNC_GRACE_MS;
  if (!isLate) ctx.requeueAfter(SYNC_GRACE_MS - waitedMs);
  if (decision.pending.includes('unfinished')) {
    ctx.requeueAfter(0);
    if (isLate) ctx.rest(BETWEEN_LATE_RUNS_MS);
  }
  if (ctx.planning || shouldWait(stored, decision, waitedMs)) {
    throw new Unavailable('NotSynced', 'A source has yet to answer');
  }
}

/** Does work that cannot be split. If it is long, others get as long before the next run. */
export function restAfter<T>(ctx: Context, work: () => T): T {
  const began = performance.now();
  const result = work();
  const tookMs = performance.now() - began;
  if (tookMs > LONG_WORK_MS) ctx.rest(tookMs);
  return result;
}
