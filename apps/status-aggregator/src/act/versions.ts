// A version is a promise that others act on, and the cache may not show a rollout yet.
import { Unavailable, type Context, type Premise } from '@deckhands/kit';
import { decide, decideUnknown, type Decision } from '../decide/decision.ts';
import type { Observed } from '../observe/observed.ts';
import { observeAgain, type Tools } from '../observe/sources.ts';

/** The status to report, and what its new versions rest on, if it has any. */
export interface Outcome {
  readonly decision: Decision;
  readonly given?: readonly Premise[];
}

/** Asks the server before versions advance. Its answer then takes the place of the cache's. */
export async function confirmVersions(
  ctx: Context,
  observed: Observed,
  cached: Decision,
  tools: Tools,
): Promise<Outcome> {
  if (!cached.hasNewVersions) return { decision: cached };
  const question = ctx.question((live) => observeAgain(live, observed, tools));
  const answer = await ctx.attempt(() => question.answer());
  if (answer instanceof Unavailable) {
    return { decision: { ...decideUnknown(observed.aggregate, answer), sources: cached.sources } };
  }
  const decision = decide(answer, ctx.now);
  const areWell = question.premise('every source is well', (latest) =>
    Boolean((latest === answer ? decision : decide(latest, ctx.now)).hasNewVersions),
  );
  if (decision.hasNewVersions) return { decision, given: [areWell] };
  // The cache may never show what the server has shown.
  ctx.retry();
  return { decision };
}
