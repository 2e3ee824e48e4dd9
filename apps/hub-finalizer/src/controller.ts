import { can, controller, mapEach, NamespaceNames, Unavailable } from '@deckhands/kit';
import { CustomResourceDefinition } from '@deckhands/kit/kinds';
import {
  CONDITIONS,
  DeletionGuard,
  MAX_LISTED_TARGETS,
  SETTLING_MS,
  type GuardContext,
} from './api.ts';
import { turnsOnDependents, type Facts } from './decision.ts';
import { Census } from './dependents.ts';
import { evidenceFor } from './evidence.ts';
import { DenyPolicy, missingPolicy, weaknessOf } from './protection.ts';
import { report } from './report.ts';
import { restAfter } from './rest.ts';
import { findTargets, markedLive } from './targets.ts';
import { tend, type Standing } from './tend.ts';
import { Guards } from './views.ts';

/** Looks after each guard's targets. */
export const guards = controller(DeletionGuard, {
  conditions: CONDITIONS,
  reads: [Guards, NamespaceNames, ...DenyPolicy],
  rights: [can(CustomResourceDefinition, ['get', 'list', 'watch'])],

  async reconcile(guard, ctx) {
    const weakness = weaknessOf(guard);
    if (weakness) ctx.event(weakness);
    await pass(guard, ctx);
  },

  async finalize(guard, ctx) {
    const standings = await pass(guard, ctx);
    // That list is saved before the first mark, so this guard has never had the right to leave one.
    if (!standings && !guard.status?.targets) return 'done';
    if (standings?.some(({ phase, hasFailed }) => phase === 'Draining' || hasFailed))
      return 'waiting';
    if (ctx.planning || (await markedLive(ctx, guard)).length === 0) return 'done';
    if (standings) ctx.requeueAfter(SETTLING_MS);
    return 'waiting';
  },
});

/** Reads, takes each target's next step, and reports. `undefined` means targets cannot be read. */
async function pass(guard: DeletionGuard, ctx: GuardContext): Promise<Standing[] | undefined> {
  const found = await findTargets(ctx, guard);
  if (found instanceof Unavailable) {
    const message = `spec.target: ${found.message}`;
    ctx.conditions.set('Ready', false, found.reason, message);
    ctx.conditions.set('Blocking', 'Unknown', found.reason, message);
    ctx.conditions.set('Stalled', 'Unknown', found.reason, message);
    return undefined;
  }
  const { targets } = found;
  // Where the count decides nothing it is only for show, and a long list is not shown.
  const countsAll = ctx.planning || targets.length <= MAX_LISTED_TARGETS;
  const counted = new Set(
    targets.filter(({ object }) => countsAll || turnsOnDependents(guard, object)),
  );
  const census = await Census.cached(ctx, guard, counted.size);
  const problems = [found.problem ?? [], missingPolicy(ctx, guard) ?? [], census.problems].flat();
  const { now, operatorNamespace } = ctx;
  const facts: Facts[] = [];
  for (const target of targets) {
    const survey = counted.has(target) ? await census.survey(target.object) : undefined;
    facts.push({ ...target, guard, survey, now, operatorNamespace });
  }

  if (targets.length > 0 && !guard.status?.targets) {
    guard.status = { ...guard.status, targets: [] };
    await ctx.save({ because: 'its targets are about to be marked' });
  }
  const evidence = evidenceFor(ctx, guard, census);
  const standings = await mapEach(facts, (each) => tend(ctx, each, evidence));
  await report(ctx, guard, standings, problems);

  if (standings.some(({ hasFailed }) => hasFailed)) ctx.retry();
  ctx.rest(restAfter(standings));
  return standings;
}
