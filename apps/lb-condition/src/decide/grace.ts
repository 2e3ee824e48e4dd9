// What a condition says while polls or runs fail.
import { isTerminating } from '@deckhands/kit';
import { conditionOn, HEALTHY, isEks, READY, RELEASED } from '../api/kinds.ts';
import type { AWSCluster, ConditionType } from '../api/kinds.ts';
import type { Problem } from '../api/reasons.ts';
import { ownsReady } from '../observe/management.ts';
import { unknown, type ConditionToSet } from './condition.ts';
import { DELETING, saysGone } from './teardown.ts';

/** Polls that have failed in a row. */
export interface Outage {
  readonly problem: Problem;
  readonly graceLeftMs: number;
}

/** The conditions that must change while polls fail. */
export function outageConditions(awsCluster: AWSCluster, outage: Outage): ConditionToSet[] {
  const isDeleting = isTerminating(awsCluster);
  const types: ConditionType[] = isEks(awsCluster) ? [] : [HEALTHY];
  if (isDeleting) types.push(RELEASED);
  if (ownsReady(awsCluster)) types.push(READY);
  return types.flatMap((type) => {
    const current = conditionOn(awsCluster, type);
    const unconfirmed = { type, ...unknown(outage.problem) };
    // A confirmed deletion stays confirmed when the identity goes next. On a live cluster it is a relic.
    if (saysGone(current)) return isDeleting ? [] : unconfirmed;
    if (!current || current.status === 'Unknown' || outage.graceLeftMs === 0) return unconfirmed;
    const hasBegunDeleting = isDeleting && type !== RELEASED && current.reason !== DELETING.reason;
    return hasBegunDeleting ? { type, ...DELETING } : [];
  });
}

/** Whether a condition stays as it is when a run fails. */
export function keepsCondition(type: ConditionType, awsCluster: AWSCluster): boolean {
  // Those who wait on CAPA's condition take an Unknown for the end of the deletion.
  if (type === READY && !ownsReady(awsCluster)) return true;
  // A failed run says nothing about how far a deletion has come, so it withdraws only health.
  const claimsHealth = type !== RELEASED && conditionOn(awsCluster, type)?.status === 'True';
  return isTerminating(awsCluster) && !claimsHealth;
}
