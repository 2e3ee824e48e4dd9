import { ASPECTS, can, controller, jsonEqual, NamespaceNames, type Context } from '@deckhands/kit';
import {
  ClusterOperator,
  ClusterStatusAggregate,
  StatusAggregate,
  type Aggregate,
  type WithoutSpec,
} from './api.ts';
import { assess, type Assessment } from './assessment.ts';
import { ClusterDependents, LocalDependents } from './cycles.ts';
import { Turn } from './judging.ts';
import { reportAllUnknown, reportCulprits } from './metrics.ts';
import { observe, type Freshness } from './observe.ts';
import { waitForSources } from './patience.ts';
import { asBefore, publish } from './publish.ts';
import { tree } from './tree.ts';

const CONDITIONS = ['Ready', ...ASPECTS] as const;
type AggregateContext = Context<(typeof CONDITIONS)[number]>;

const RECONFIRM_MS = 5000;

/** The controller of StatusAggregates. */
export const statusAggregates = controller(StatusAggregate, {
  conditions: CONDITIONS,
  reads: [LocalDependents],
  // Somebody else's finalizer can keep an aggregate, and its last verdict, for any length of time.
  reconcileTerminating: true,
  reconcile: updateStatus,
  reconcileInvalid: refuse,
});

/** The controller of ClusterStatusAggregates. */
export const clusterStatusAggregates = controller(ClusterStatusAggregate, {
  conditions: [...CONDITIONS, 'Published'],
  reads: [ClusterDependents, NamespaceNames],
  owns: [ClusterOperator],
  rights: [can(ClusterOperator, ['patch'], { subresource: 'status' })],
  reconcileTerminating: true,
  async reconcile(draft, ctx) {
    await updateStatus(draft, ctx);
    await publish(draft, ctx, draft.spec.clusterOperator);
  },
  async reconcileInvalid(draft, ctx, problem) {
    refuse(draft, ctx, problem);
    await publish(draft, ctx, asBefore);
  },
});

async function updateStatus(draft: Aggregate, ctx: AggregateContext): Promise<void> {
  const stored = { ...draft, status: { ...draft.status } };
  const status = (draft.status ??= {});
  if (draft.spec.suspend) {
    status.sources = undefined;
    ctx.explain('Suspended, so no source is read.');
    return setUnknown(ctx, 'Suspended', 'spec.suspend is set');
  }
  // This is what the kit saves if the run fails, in place of a verdict that may no longer hold.
  setUnknown(ctx, 'NotJudged', 'The last run did not complete');

  const turn = new Turn(ctx, draft.metadata.generation);
  const look = async (freshness: Freshness): Promise<Assessment> => {
    const observations = await observe(ctx, stored, turn, freshness);
    return turn.restAfter(() => assess(stored, observations, ctx.now));
  };
  let assessment = await look('cached');
  // A version is a promise that others act on, and the cache may not show a rollout yet.
  const isNew = ({ versions }: Assessment): boolean =>
    versions !== undefined && !jsonEqual(versions, stored.status.versions);
  if (isNew(assessment)) {
    assessment = await look('live');
    if (!isNew(assessment)) ctx.requeueAfter(RECONFIRM_MS);
  }
  waitForSources(ctx, stored.status.conditions, assessment);

  for (const { type, status: said, reason, message } of assessment.conditions) {
    ctx.conditions.set(type, said, reason, message);
  }
  status.sources = assessment.sources;
  status.versions = assessment.versions;
  status.relatedObjects = assessment.relatedObjects;
  for (const time of assessment.deadlines) ctx.requeueAt(time);
  reportCulprits(ctx, draft, assessment.sources);
  if (ctx.planning) {
    for (const line of tree(draft.spec.sources, assessment)) ctx.explain(line);
  } else if (isNew(assessment)) {
    await ctx.save({ perishable: true, because: 'every source is well at the new versions' });
  }
}

function refuse(draft: WithoutSpec, ctx: AggregateContext, problem: string): void {
  (draft.status ??= {}).sources = undefined;
  setUnknown(ctx, 'InvalidSpec', problem);
  ctx.conditions.set('Ready', false, 'InvalidSpec', problem);
  reportAllUnknown(ctx, draft);
}

function setUnknown(ctx: AggregateContext, reason: string, message: string): void {
  for (const type of CONDITIONS) ctx.conditions.set(type, 'Unknown', reason, message);
}
