import { isTerminating, type Context, type Premise } from '@deckhands/kit';
import type { Policy, StatusProblem } from '../api/policy.ts';
import { addTouchedKinds } from '../api/touched-kinds.ts';
import type { Decision } from '../decide/index.ts';
import { newMemory } from '../observe/memory.ts';
import { holdsOn } from '../observe/targets.ts';
import { sameTargets } from './all-clear.ts';
import { backoffsAfter } from './backoff.ts';
import { backUp } from './backups.ts';
import { forgetKinds } from './forget.ts';
import { joinMove, leaveMove } from './move.ts';
import { sameTime } from './premises.ts';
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
  draft: Policy,
  decision: Decision,
): Promise<Outcomes> {
  // A move looks for block-move only before it pauses, so that is saved ahead of any restore.
  if (!decision.move) leaveMove(draft);
  const problems = decision.move ? await joinMove(ctx, draft, decision.move) : [];
  const written = decision.targets.flatMap(({ action, kind }) => (action ? kind.name : []));
  addTouchedKinds(draft, written);
  if (written.length > 0) backUp(draft, decision.observed, decision.targets);
  await ctx.save({ because: 'this must be on record before any target changes' });

  const targets = await writeTargets(ctx, decision);
  remember(ctx, decision, targets);
  const settled = targets.map((each) => (each.problem ? each : { ...each, action: undefined }));
  problems.push(
    ...backUp(
      draft,
      decision.observed,
      settled.filter(({ isGone }) => !isGone),
    ),
  );
  problems.push(...(await forgetKinds(ctx, draft, decision)));
  const allClear = [...sameTime(ctx, decision), ...sameTargets(ctx, decision.observed, targets)];
  return { targets, problems, allClear };
}

/** Leaves the next run what it cannot read, and has one start when a backoff or a window ends, or a window opens. */
function remember(ctx: Context<string>, decision: Decision, outcomes: readonly Outcome[]): void {
  const memory = ctx.memory(newMemory);
  const now = performance.now();
  memory.backoffs = backoffsAfter(memory.backoffs, outcomes, now);
  for (const { object, isBackingOff } of outcomes) {
    const { until = 0 } = memory.backoffs.get(object.metadata.uid) ?? {};
    if (isBackingOff || until > now) ctx.requeueAfter(until - now);
  }
  if (decision.timetable.changesAt < Infinity) ctx.requeueAt(decision.timetable.changesAt);
  memory.starts = new Map([...decision.starts].filter(([cause]) => decision.causes.has(cause)));
  memory.held = outcomes.filter(
    (each) => !isTerminating(each.object) && holdsOn(each, decision.observed.id).length > 0,
  );
}
