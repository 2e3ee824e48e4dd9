import type { Context, DraftOf } from '@deckhands/kit';
import type { Outcome } from '../act/versions.ts';
import type { CONDITIONS, WithoutSpec } from '../api/kinds.ts';
import { reportCulprits } from './metrics.ts';

/** The context of a run for either kind of aggregate. */
export type AggregateContext = Context<(typeof CONDITIONS)[number]>;

/** Reports an aggregate's status. One with new versions is saved at once, on their premise. */
export async function report(
  ctx: AggregateContext,
  draft: DraftOf<WithoutSpec>,
  { decision, given }: Outcome,
): Promise<void> {
  const { conditions, sources, versions, relatedObjects, deadlines } = decision;
  Object.assign(draft.status, { sources, versions, relatedObjects });
  for (const { type, status, reason, message } of conditions) {
    ctx.conditions.set(type, status, reason, message);
  }
  for (const time of deadlines) ctx.requeueAt(time);
  reportCulprits(ctx, draft, decision);
  if (!given || ctx.planning) return;
  await ctx.save({ given, because: 'every source is well at the new versions' });
}
