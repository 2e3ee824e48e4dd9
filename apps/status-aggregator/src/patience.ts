// How long a stored verdict may stand while a source has yet to answer.
import {
  abortable,
  formatDuration,
  getCondition,
  Unavailable,
  type Conditions,
  type Context,
} from '@deckhands/kit';
import type { Assessment } from './assessment.ts';

/** Long enough that a restart or a reconnect does not turn every aggregate Unknown. */
const PATIENCE_MS = 10_000;
const BETWEEN_LATE_TURNS_MS = 1000;

type Found = Pick<Assessment, 'awaited' | 'conditions'>;

/** Whether to leave the stored conditions alone, in the hope of a whole answer. */
export function shouldWait(stored: Conditions, found: Found, waitedMs: number): boolean {
  const was = getCondition(stored, 'Ready')?.status;
  if (was === undefined && found.awaited.includes('not-synced')) return true;
  const hasFailed = was === 'True' && getCondition(found.conditions, 'Ready')?.status === 'False';
  return !hasFailed && waitedMs < PATIENCE_MS;
}

function newWait(): { since?: number | undefined } {
  return {};
}

/** Ends the run with nothing written while a source is worth the wait, and arranges the next. */
export function waitForSources(ctx: Context, stored: Conditions, found: Found): void {
  const wait = ctx.memory(newWait);
  const now = Date.now();
  wait.since = found.awaited.length > 0 ? (wait.since ?? now) : undefined;
  if (wait.since === undefined) return;

  const waitedMs = now - wait.since;
  const isLate = waitedMs >= PATIENCE_MS;
  if (!isLate) ctx.requeueAt(wait.since + PATIENCE_MS);
  if (found.awaited.includes('unfinished')) {
    ctx.requeueAfter(0);
    if (isLate) ctx.rest(BETWEEN_LATE_TURNS_MS);
  }
  if (ctx.planning || shouldWait(stored, found, waitedMs)) {
    throw new Unavailable('NotSynced', 'A source has yet to answer');
  }
}

/** Gives up on a live read, however many requests it takes, since the old verdict stands meanwhile. */
export async function inTime<T>(read: Promise<T>): Promise<T> {
  const deadline = AbortSignal.timeout(PATIENCE_MS);
  try {
    return await abortable(read, deadline);
  } catch (error) {
    if (!deadline.aborted) throw error;
    const message = `the server did not list its objects within ${formatDuration(PATIENCE_MS)}`;
    throw new Unavailable('Disconnected', message);
  }
}
