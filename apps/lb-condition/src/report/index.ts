// Puts a decision on an AWSCluster, as conditions and Events.
import { isTerminating, type Context } from '@deckhands/kit';
import type { Outcome } from '../act.ts';
import {
  READY,
  RECORD_ANNOTATION,
  RELEASED,
  type AWSCluster,
  type ConditionType,
} from '../api/kinds.ts';
import type { EventReason, UnknownReason } from '../api/reasons.ts';
import type { Decision } from '../decide/index.ts';
import type { Teardown } from '../decide/teardown.ts';
import { isLeftByCapa, isOptedIn, ownsReady } from '../observe/management.ts';
import { reportTargets } from './metrics.ts';

/** The context of a run on an AWSCluster. */
export type Ctx = Context<ConditionType>;

export function report(
  awsCluster: AWSCluster,
  ctx: Ctx,
  decision: Decision,
  { recordRefusal }: Outcome,
): void {
  const { conditions, outage, teardown, finalizer, blindSpots = [] } = decision;
  reportTargets(awsCluster, ctx, decision);
  for (const { type, status, reason, message, severity } of conditions) {
    ctx.conditions.set(type, status, reason, message, severity);
  }
  if (!isTerminating(awsCluster)) {
    // A restored backup can bring one, which a later deletion would take for confirmed.
    ctx.conditions.remove(RELEASED);
    // The label has just gone, and nobody would keep our last word true.
    if (ownsReady(awsCluster) && !isOptedIn(awsCluster)) ctx.conditions.remove(READY);
  }

  if (outage) warn(ctx, outage.problem.reason, outage.problem.message);
  for (const blindSpot of blindSpots) warn(ctx, 'AccessDenied', blindSpot);
  if (recordRefusal)
    warn(ctx, 'RecordNotSaved', `Cannot save ${RECORD_ANNOTATION}: ${recordRefusal}`);
  if (teardown?.released.status === 'True') {
    const message = teardown.released.message || `Nothing is left in ${teardown.place}`;
    ctx.event({ reason: RELEASED, message, standing: true });
  }
  if (teardown?.hasOtherLeftovers || isLeftByCapa(awsCluster)) reportLeftovers(ctx, teardown);

  if (!finalizer) return;
  ctx.explain(`The finalizer ${finalizer.type === 'wait' ? 'stays' : 'goes'}: ${finalizer.why}`);
  if (finalizer.type === 'abandon') {
    const lastKnown = ctx.conditions.get(RELEASED)?.message ?? 'AWS is not answering';
    warn(ctx, 'WaitAbandoned', `Stopped waiting because ${finalizer.why}. ${lastKnown}`);
  }
}

/** Warns of what a deletion has left in AWS, if anything. */
export function reportLeftovers(ctx: Pick<Context, 'event'>, teardown: Teardown | undefined): void {
  if (teardown?.released.status === 'False')
    warn(ctx, 'LoadBalancersLeft', teardown.released.message);
}

/** Sends a Warning, unless the last run sent the same. */
function warn(
  ctx: Pick<Context, 'event'>,
  reason: EventReason | UnknownReason,
  message: string,
): void {
  ctx.event({ type: 'Warning', reason, message, standing: true });
}
