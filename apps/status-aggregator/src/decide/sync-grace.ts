// How long the stored status may stand while a source has yet to answer.
import { getCondition, type Conditions } from '@deckhands/kit';
import type { Decision } from './decision.ts';

/** Long enough that a restart or a reconnect does not turn every aggregate Unknown. */
export const SYNC_GRACE_MS = 10_000;

/** Whether to leave the stored conditions alone, in the hope of a whole answer. */
export function shouldWait(stored: Conditions, found: Decision, waitedMs: number): boolean {
  const was = getCondition(stored, 'Ready')?.status;
  if (was === undefined && found.pending.includes('not-synced')) return true;
  const hasFailed = was === 'True' && getCondition(found.conditions, 'Ready')?.status === 'False';
  return !hasFailed && waitedMs < SYNC_GRACE_MS;
}
