// The live reads behind a new `Paused=True`.
import type { Context, Reads } from '@deckhands/kit';
import { choosesAlike, reachOf } from './choose.ts';
import { RECHECK_MS, sawAsItIs } from './confirm.ts';
import { areChosen } from './premises.ts';
import type { Findings } from './report.ts';
import { namespacesOf } from './sources.ts';
import { survey } from './survey.ts';
import type { Observed, Switch } from './switches.ts';

/** Leaves `Paused=True` on the draft only if the server bears it out, and says whether it does. */
export async function confirmAllClear(
  ctx: Context<'Paused'>,
  findings: Findings,
  switches: readonly Switch[],
): Promise<boolean> {
  const message = ctx.conditions.get('Paused')?.message;
  // A run that times out saves its conditions as they stand.
  ctx.conditions.set('Paused', false, 'Confirming', 'Targets have changed since they were read');
  const isSo = await sawAllTargets(ctx, findings, switches);
  if (isSo) ctx.conditions.set('Paused', true, 'Paused', message);
  else ctx.requeueAfter(RECHECK_MS);
  return isSo;
}

async function sawAllTargets(
  ctx: Reads,
  { policy, sources, kinds, outcomes }: Findings,
  switches: readonly Switch[],
): Promise<boolean> {
  const namespace = reachOf(policy);
  const wasSeen = sawAsItIs(outcomes);
  if (!(await areChosen(ctx, policy, namespacesOf(ctx, policy)))) return false;
  for (const { kind } of kinds.flatMap(({ searched }) => searched ?? [])) {
    // Other objects may never stand still, so of those only what could make them targets counts.
    const isKnown = (live: Observed): boolean =>
      wasSeen(live) ?? choosesAlike(live, ctx.get(kind, live.metadata));
    if (!(await ctx.live.list(kind, { namespace, metadataOnly: true })).every(isKnown))
      return false;
  }
  // The cache is current now, but it may not have been when the run began.
  const again = survey(ctx, policy, sources, switches);
  const problems = again.kinds.filter(({ isInSpec, problem }) => isInSpec && problem);
  return problems.length === 0 && again.targets.every(({ object }) => wasSeen(object));
}
