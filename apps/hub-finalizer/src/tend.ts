// Carries out the decision about one target. Nothing is written on the cache's word alone.
import { isForbidden, isTerminating, nameOf, Unavailable, withRuleToAdd } from '@deckhands/kit';
import { SETTLING_MS, type GuardContext, type Phase, type Problem } from './api.ts';
import { decide, type Decision, type Facts } from './decision.ts';
import { deleteDue } from './deleting.ts';
import { isAsJudged, type Evidence } from './evidence.ts';
import { holdsByFinalizer, holdsByLabel, isHeld, isMarked, mark, unmark } from './marks.ts';
import type { Survey } from './survey.ts';
import type { Observed } from './views.ts';

/** Where a target stands after a pass. */
export interface Standing {
  readonly object: Observed;
  /** Absent if it has gone, or is no longer a target. */
  readonly phase: Phase | undefined;
  readonly survey: Survey | undefined;
  readonly problem?: Problem | undefined;
  /** The step failed, and should be tried again. */
  readonly hasFailed?: boolean;
  readonly hasDeleted?: boolean;
}

const RECHECK_MS = 30_000;

/** Takes a target's next step. A failure is part of the answer, so it delays no other target. */
export async function tend(ctx: GuardContext, facts: Facts, evidence: Evidence): Promise<Standing> {
  const { object } = facts;
  let { survey } = facts;
  let decision = decide(facts);
  if (!decision.action) return reached(facts, decision);
  try {
    const [live, census] = await Promise.all([
      evidence.confirm(object),
      decision.needsLiveSurvey ? evidence.census() : undefined,
    ]);
    if (!live) return outOfDate(ctx, facts);
    if (census) survey = await census.survey(object);
    const confirmed = { ...facts, survey };
    decision = decide(confirmed);

    if (decision.action === 'deleteDue') {
      await deleteDue(ctx, confirmed, evidence.recheck(object));
      return { ...unchanged(confirmed), hasDeleted: true };
    }
    if (decision.action) return await remark(ctx, confirmed, decision, live);
    // The cache may never show what the server has just shown, so might wake nobody.
    ctx.requeueAfter(survey?.problem ? RECHECK_MS : SETTLING_MS);
    return reached(confirmed, decision);
  } catch (error) {
    ctx.signal.throwIfAborted();
    const problem = problemFrom(error, decision, object);
    return { ...unchanged({ ...facts, survey }), problem, hasFailed: true };
  }
}

/** Adds or removes a guard's marks, unless the target changes first. */
async function remark(
  ctx: GuardContext,
  facts: Facts,
  decision: Decision,
  live: Observed,
): Promise<Standing> {
  const { guard, object } = facts;
  const { action, because, override } = decision;
  const change = action === 'mark' ? mark : unmark;
  const { outcome, object: stored } = await ctx.edit(
    object,
    (draft) => isAsJudged(draft, object, guard) && change(draft, guard),
    { because, from: live, perishable: true },
  );
  if (outcome === 'unchanged') return outOfDate(ctx, facts);
  if (stored && (action === 'mark' ? !isHeld(stored, guard) : isMarked(stored, guard))) {
    throw new Error('the server accepted the change and undid it. Look for a mutating webhook');
  }
  if (isTerminating(object) && holdsByFinalizer(object, guard)) {
    ctx.event({
      about: object,
      type: override ? 'Warning' : 'Normal',
      reason: override ?? 'Released',
      message: `The guard ${guard.metadata.name} released ${nameOf(object)}: ${because}`,
    });
  }
  return reached(facts, outcome === 'gone' ? { ...decision, phase: undefined } : decision);
}

function reached({ object, survey }: Facts, { phase, problem }: Decision): Standing {
  return { object, survey, phase, problem };
}

function outOfDate(ctx: GuardContext, facts: Facts): Standing {
  ctx.requeueAfter(SETTLING_MS);
  return unchanged(facts);
}

function unchanged({ guard, object, survey }: Facts): Standing {
  const hasFinalizer = holdsByFinalizer(object, guard);
  if (hasFinalizer && isTerminating(object)) return { object, survey, phase: 'Draining' };
  const phase = hasFinalizer || holdsByLabel(object, guard) ? 'Guarded' : 'Pending';
  return { object, survey, phase };
}

function problemFrom(error: unknown, { action }: Decision, target: Observed): Problem {
  if (error instanceof Unavailable) return { reason: error.reason, message: error.message };
  const [doing, verbs] =
    action === 'deleteDue' ? ['delete the dependents of', ['delete']] : ['patch', ['get', 'patch']];
  return {
    reason: isForbidden(error) ? 'Forbidden' : 'WriteFailed',
    message: `Cannot ${doing} ${nameOf(target)}: ${withRuleToAdd(error, verbs)}`,
  };
}
