import {
  can,
  conditionsOf,
  controller,
  getCondition,
  hasAnnotation,
  hasFinalizer,
  isTerminating,
  NamespaceNames,
  thaw,
  timestamp,
  type Controller,
  type Frozen,
  type KubeObject,
  type Reads,
} from '@deckhands/kit';
import { DELETE_FOR_MOVE_ANNOTATION, Secret } from '@deckhands/kit/kinds';
import { AWSCluster, Clusters, FINALIZER, HEALTHY, Identities, READY, RELEASED } from './api.ts';
import { awsSources } from './aws/sources.ts';
import { judgeHold } from './hold.ts';
import { observe } from './observe.ts';
import {
  reportHealth,
  reportOutage,
  reportTeardown,
  saveRecord,
  warn,
  type Ctx,
} from './report.ts';
import type { Settings } from './settings.ts';
import { isOptedIn, ownsReady, pauseOf } from './standing.ts';
import { judgeTeardown } from './teardown.ts';

/** Publishes what AWS says about each AWSCluster's load balancers. */
export function awsClusterController(settings: Settings): Controller {
  const { secretsNamespace: namespace, gracePeriodMs, finalizerDeadlineMs } = settings;
  const aws = awsSources(settings);

  /** Sets the conditions, and answers whether this look found everything released. */
  async function witness(awsCluster: AWSCluster, ctx: Ctx): Promise<boolean> {
    const evidence = observe(awsCluster, ctx, aws, namespace);
    if ('doubt' in evidence) {
      reportOutage(awsCluster, ctx, evidence.doubt, !waitOutGrace(ctx, gracePeriodMs));
      return false;
    }
    ctx.memory(outage).since = undefined;
    await saveRecord(awsCluster, ctx, evidence);
    if (isTerminating(awsCluster)) return reportTeardown(awsCluster, ctx, evidence);
    reportHealth(awsCluster, ctx, evidence);
    return false;
  }

  return controller(AWSCluster, {
    conditions: [HEALTHY, READY, RELEASED],
    reads: [Clusters, NamespaceNames, ...Object.values(Identities)],
    rights: namespace ? [can(Secret, ['list', 'watch'], { namespace })] : [],
    finalizer: FINALIZER,
    needsFinalizer: isOptedIn,
    reconcileTerminating: true,
    paused: pauseOf,

    async reconcile(awsCluster, ctx) {
      await witness(awsCluster, ctx);
      if (isTerminating(awsCluster)) return;
      // A restored backup can bring one, which a later deletion would take for confirmed.
      ctx.conditions.remove(RELEASED);
      // The label has just gone, and nobody would keep our last verdict true.
      if (ownsReady(awsCluster) && !isOptedIn(awsCluster)) ctx.conditions.remove(READY);
    },

    async finalize(awsCluster, ctx) {
      const isReleased = await witness(awsCluster, ctx);
      const hold = judgeHold(awsCluster, isReleased, finalizerDeadlineMs, ctx.now);
      ctx.explain(`The finalizer ${hold.action === 'wait' ? 'stays' : 'goes'}: ${hold.why}`);
      if (hold.action === 'wait') {
        ctx.requeueAt(hold.until);
        return 'waiting';
      }
      if (hold.action === 'abandon') {
        const lastKnown = ctx.conditions.get(RELEASED)?.message ?? 'AWS is not answering';
        warn(ctx, 'WaitAbandoned', `Stopped waiting because ${hold.why}. ${lastKnown}`);
      }
      return 'done';
    },

    // Without our finalizer, an AWSCluster goes before the look that would find what it has left.
    afterDeletion(last, ctx) {
      if (!needsLastLook(last, ctx)) return 'done';
      const metadata = { deletionTimestamp: timestamp(ctx.now), ...last.metadata, finalizers: [] };
      const evidence = observe(thaw<AWSCluster>({ ...last, metadata }), ctx, aws, namespace);
      if ('doubt' in evidence) return waitOutGrace(ctx, gracePeriodMs) ? 'waiting' : 'done';
      const { released } = judgeTeardown(evidence);
      if (released.status === 'False') warn(ctx, 'LoadBalancersLeft', released.message);
      return 'done';
    },
  });
}

function needsLastLook(last: Frozen<KubeObject>, reads: Reads): boolean {
  const isReleased = getCondition(conditionsOf(last), RELEASED)?.status === 'True';
  // A moved cluster's load balancers are meant to stay.
  const isMoved =
    hasAnnotation(last, DELETE_FOR_MOVE_ANNOTATION) || pauseOf(last, reads) !== undefined;
  return !isReleased && !isMoved && !hasFinalizer(last, FINALIZER);
}

/** Notes a failed look, and answers whether the grace period lasts. If so, its end is a wake-up. */
function waitOutGrace(ctx: Pick<Ctx, 'memory' | 'now' | 'requeueAt'>, graceMs: number): boolean {
  const now = ctx.now.getTime();
  const endsAt = (ctx.memory(outage).since ??= now) + graceMs;
  if (now < endsAt) ctx.requeueAt(endsAt);
  return now < endsAt;
}

function outage(): { since?: number | undefined } {
  return {};
}
