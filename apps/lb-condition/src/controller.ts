import { can, controller, NamespaceNames, type Controller, type KubeObject } from '@deckhands/kit';
import { Secret } from '@deckhands/kit/kinds';
import { act, failingForMs, trackOutage } from './act.ts';
import { AWSCluster, Clusters, CONDITIONS, FINALIZER, Identities } from './api.ts';
import { keepsCondition } from './decide/grace.ts';
import { decide, type Waits } from './decide/index.ts';
import type { AwsSettings } from './observe/aws/model.ts';
import { awsSources } from './observe/aws/sources.ts';
import { asGone, needsLastPoll } from './observe/gone.ts';
import { observe } from './observe/index.ts';
import { isOptedIn } from './observe/management.ts';
import { pauseOf } from './observe/owner.ts';
import { report, reportLeftovers, type Ctx } from './report.ts';

/** Publishes what AWS says about each AWSCluster's load balancers. */
export function awsClusterController(settings: AwsSettings & Waits): Controller {
  const aws = awsSources(settings);
  const namespace = settings['identity-secrets-namespace'];

  async function run(draft: KubeObject, ctx: Ctx): Promise<'done' | 'waiting'> {
    const observed = observe(draft, ctx, aws, failingForMs(ctx));
    const decision = decide(observed, ctx.now, settings);
    const outcome = await act(draft, ctx, aws, decision);
    report(draft, ctx, decision, outcome);
    return outcome.finalizer;
  }

  return controller(AWSCluster, {
    conditions: CONDITIONS,
    keepsCondition,
    reads: [Clusters, NamespaceNames, ...Object.values(Identities)],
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
