import { isTerminating, type Context, type KubeObject, type Premise } from '@deckhands/kit';
import type { StatusProblem } from '../api/policy.ts';
import { holdsOf } from '../api/record.ts';
import { addTouchedKinds } from '../api/touched-kinds.ts';
import type { Decision } from '../decide/index.ts';
import { newMemory } from '../observe/memory.ts';
import { sameTargets } from './all-clear.ts';
import { backoffsAfter } from './backoff.ts';
import { forgetKinds } from './forget.ts';
import { joinMove, leaveMove } from './move.ts';
import { writeTargets, type Outcome } from './targets.ts';

export interface Outcomes {
  readonly targets: readonly Outcome[];
  /** What stood in the way of changes to the policy itself, and what it leaves behind. */
  readonly problems: readonly StatusProblem[];
  /** What it would rest on to say that these are all the targets. */
  readonly allClear: readonly Premise[];
}

/** Carries out a decision, on the targets and on the policy's draft. */
export async function act(
  ctx: Context<string>,
  draft: KubeObject,
  decision: Decision,
): Promise<Outcomes> {
  // A move looks for block-move only before it pauses, so that is saved ahead of any restore.
  if (!decision.move) leaveMove(draft);
  const problems = decision.move ? await joinMove(ctx, draft, decision.move) : [];
  const written = decision.targets.flatMap(({ action, kind }) => (action ? kind.name : []));
  addTouchedKinds(draft, written);
  await ctx.save({ because: 'this must be on record before any target changes' });

  const targets = await writeTargets(ctx, decision);
  remember(ctx, decision, targets);
  problems.push(...(await forgetKinds(ctx, draft, decision)));
  return { targets, problems, allClear: sameTargets(ctx, decision.observed, targets) };
}

/** Leaves the next run what it cannot read, and has one start when a backoff ends. */
function remember(ctx: Context<string>, decision: Decision, outcomes: readonly Outcome[]): void {
  const memory = ctx.memory(newMemory);
  const now = performance.now();
  memory.backoffs = backoffsAfter(memory.backoffs, outcomes, now);
  for (const { object, isBackingOff } of outcomes) {
    const { until = 0 } = memory.backoffs.get(object.metadata.uid) ?? {};
    if (isBackingOff || until > now) ctx.requeueAfter(until - now);
  }
  memory.starts = new Map([...decision.starts].filter(([cause]) => decision.causes.has(cause)));
  memory.held = outcomes.filter(
    ({ object }) => !isTerminating(object) && holdsOf(object, decision.observed.id).length > 0,
  );
}
