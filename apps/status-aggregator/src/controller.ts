import type { Context, DraftOf } from '@deckhands/kit';
import { publish } from './act/publish.ts';
import { restAfter, waitForSources } from './act/pace.ts';
import { confirmVersions } from './act/versions.ts';
import type { Aggregate, WithoutSpec } from './api/kinds.ts';
import { decidePublishing } from './decide/publishing.ts';
import { decide, decideUnknown } from './decide/decision.ts';
import type { Access } from './observe/access.ts';
import { observeClusterOperators } from './observe/cluster-operators.ts';
import { Evaluator, newProgress } from './observe/evaluator.ts';
import { observe } from './observe/sources.ts';
import { reportPublished } from './report/published.ts';
import { report, type AggregateContext } from './report/status.ts';
import { tree } from './report/tree.ts';

/** Brings an aggregate's status in line with its sources. */
export async function reconcile(
  draft: DraftOf<Aggregate>,
  ctx: AggregateContext,
  access: Access,
): Promise<void> {
  const cel = new Evaluator(ctx.memory(newProgress), draft.metadata.generation, ctx);
  const observed = await observe(ctx, draft, { cel, access });
  const decision = restAfter(ctx, () => decide(observed, ctx.now));
  const outcome = await confirmVersions(ctx, observed, decision, { cel, access });
  waitForSources(ctx, draft.status.conditions, outcome.decision);
  await report(ctx, draft, outcome);
  if (ctx.planning) for (const line of tree(draft.spec, outcome.decision)) ctx.explain(line);
}

/** Takes its place when the stored spec does not fit the schema. */
export function refuse(
  draft: DraftOf<WithoutSpec>,
  ctx: AggregateContext,
  message: string,
): Promise<void> {
  const decision = decideUnknown(draft, { reason: 'InvalidSpec', message }, 'False');
  return report(ctx, draft, { decision });
}

/** Then brings the ClusterOperator in line with that status. An invalid `spec` is left out. */
export async function reconcileClusterOperator(
  draft: WithoutSpec,
  ctx: Context<'Published'>,
  spec?: Aggregate['spec'],
): Promise<void> {
  const observed = observeClusterOperators(ctx, draft, spec?.clusterOperator?.name);
  const decision = decidePublishing(draft, spec, observed);
  const outcome = await publish(ctx, draft, decision);
  reportPublished(ctx, outcome);
}
