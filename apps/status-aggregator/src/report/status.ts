import type { Context, DraftOf } from '@deckhands/kit';
import type { Outcome } from '../act/versions.ts';
import type { CONDITIONS, WithoutSpec } from '../api/kinds.ts';
import { reportCulprits } from './metrics.ts';
import { transitionOf } from './transitions.ts';

/** The context of a run for either kind of aggregate. */
export type AggregateContext = Context<(typeof CONDITIONS)[number]>;

/** Reports an aggregate's status. One with new versions is saved at once, on their premise. */
export async function report(
  ctx: AggregateContext,
  draft: DraftOf<WithoutSpec>,
  { decision, given }: Outcome,
): Promise<void> {
  const { conditions, sources, versions, relatedObjects, deadlines } = decision;
  const transition = transitionOf(draft.status.conditions, conditions);
  Object.assign(draft.status, { sources, versions, relatedObjects });
  for (const { type, status, reason, message } of conditions) {
    ctx.conditions.set(type, status, reason, message);
  }
  for (const time of deadlines) ctx.requeueAt(time);
  reportCulprits(ctx, draft, decision);
  if (ctx.planning) return;
  if (given) await ctx.save({ given, because: 'every source is well at the new versions' });
  if (transition) ctx.event(transition);
}
