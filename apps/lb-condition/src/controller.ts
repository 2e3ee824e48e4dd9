import { can, controller, NamespaceNames, type Controller, type KubeObject } from '@deckhands/kit';
import { Secret } from '@deckhands/kit/kinds';
import { act, failingForMs, trackOutage } from './act.ts';
import { Clusters, CONDITIONS, ControlPlaneMachines, FINALIZER, Identities } from './api/kinds.ts';
import type { AWSCluster } from './api/kinds.ts';
import { keepsCondition } from './decide/grace.ts';
import { decide, type Waits } from './decide/index.ts';
import type { Aws } from './observe/aws/sources.ts';
import { asGone, needsLastPoll } from './observe/gone.ts';
import { observe } from './observe/index.ts';
import { isOptedIn } from './observe/management.ts';
import { pauseOf } from './observe/owner.ts';
import { report, reportLeftovers, type Ctx } from './report/index.ts';

/** Publishes what AWS says about the load balancers of each AWSCluster, or AWSManagedControlPlane. */
export function clusterController(kind: typeof AWSCluster, aws: Aws, settings: Waits): Controller {
  const namespace = aws.secretsNamespace;

  async function run(draft: KubeObject, ctx: Ctx): Promise<'done' | 'waiting'> {
    const observed = observe(draft, ctx, aws, failingForMs(ctx));
    const decision = decide(observed, ctx.now, settings);
    const outcome = await act(draft, ctx, aws, decision);
    report(draft, ctx, decision, outcome);
    return outcome.finalizer;
  }

  return controller(kind, {
    conditions: CONDITIONS,
    keepsCondition,
    reads: [Clusters, ControlPlaneMachines, NamespaceNames, ...Object.values(Identities)],
    rights: namespace ? [can(Secret, ['list', 'watch'], { namespace })] : [],
    plannable: true,
    finalizer: FINALIZER,
    needsFinalizer: isOptedIn,
    reconcileTerminating: true,
    paused: pauseOf,
    async reconcile(draft, ctx) {
      await run(draft, ctx);
    },
    finalize: run,
    afterDeletion(last, ctx) {
      if (!needsLastPoll(last, ctx)) return 'done';
      const observed = observe(asGone(last, ctx.now), ctx, aws, failingForMs(ctx));
      const { outage, teardown } = decide(observed, ctx.now, settings);
      trackOutage(ctx, outage);
      reportLeftovers(ctx, teardown);
      return outage?.graceLeftMs ? 'waiting' : 'done';
    },
  });
}
