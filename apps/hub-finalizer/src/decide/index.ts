import { hasFinalizer, isTerminating, nameOf } from '@deckhands/kit';
import { OPERATOR_NAME, type Guard, type Phase, type SeenObject } from '../api/guard.ts';
import type { Problem, Reason } from '../api/reasons.ts';
import { exemptionOf, holdsByFinalizer, isHeld, isMarked } from '../observe/marks.ts';
import { turnsOnDependents } from '../observe/index.ts';
import type { Observed, Target } from '../observe/observed.ts';
import { isOwnResource } from './own-resource.ts';
import { deadlineOf } from './stall.ts';
import { dueAmong, haveGone } from './waves.ts';

/** One thing to do to a target. */
export type Action = 'mark' | 'unmark' | 'deleteDue';

/** The phase that a target should be in, and the action that takes it there. */
interface Step {
  /** Absent for an object that is no longer a target. */
  readonly phase: Phase | undefined;
  readonly action?: Action | undefined;
  /** The action rests on the waves before this one having gone. Infinity means all of them. */
  readonly wave?: number | undefined;
  readonly because: string;
  /** The reason of the Warning for a release that does not wait for dependents. */
  readonly override?: 'TimedOut' | 'Exempt' | 'Deselected';
  readonly problem?: Problem | undefined;
}
export type TargetDecision = Target & Step & { readonly guard: Guard };
export type Decision = readonly TargetDecision[];

/** Decides what to do about each of a guard's targets. */
export function decide({ guard, targets }: Observed, now: Date, ownNamespace: string): Decision {
  return targets.map((target) => ({
    ...target,
    ...nextStep(guard, target, now, ownNamespace),
    guard,
  }));
}

/** The first rule that fits decides. Dependents that are not known count as present. */
export function nextStep(guard: Guard, target: Target, now: Date, ownNamespace: string): Step {
  const { object, isSelected, selectionProblem, dependents } = target;
  const letGo = (phase: Phase | undefined, because: string): Step => ({
    phase,
    because,
    action: isMarked(object, guard) ? 'unmark' : undefined,
  });
  const isUnused = dependents !== undefined && haveGone(dependents);

  if (!isSelected)
    return { ...letGo(undefined, 'it is no longer selected'), override: 'Deselected' };
  const exemption = exemptionOf(object);
  if (exemption) return { ...letGo('Exempt', `it is annotated ${exemption}`), override: 'Exempt' };
  if (isOwnResource(object, ownNamespace)) {
    const because = `${OPERATOR_NAME} needs it, and could not release it once it had gone`;
    return withProblem(letGo('Refused', because), 'OwnResource', object);
  }

  if (isTerminating(object)) {
    const { timeout } = guard.spec;
    if (timeout?.action === 'Release' && now.getTime() >= deadlineOf(guard, object)) {
      const because = `its timeout of ${timeout.after} is over`;
      return { ...letGo('Released', because), override: 'TimedOut' };
    }
    if (isUnused) return { ...letGo('Released', 'its dependents have gone'), wave: Infinity };
    if (!holdsByFinalizer(object, guard)) {
      const because = 'it is being deleted while in use, and a finalizer can no longer be added';
      return withProblem(letGo('TooLate', because), 'TooLate', object);
    }
    const draining: Step = { phase: 'Draining', because: 'it has been deleted' };
    if (dependents && dueAmong(dependents).length === 0) return draining;
    if (selectionProblem || !dependents) return { ...draining, problem: selectionProblem };
    return { ...draining, action: 'deleteDue', wave: dependents.wave };
  }

  if (guard.metadata.deletionTimestamp) return letGo(undefined, 'its guard has been deleted');
  if (isUnused && turnsOnDependents(guard, object)) {
    return { ...letGo('Unused', 'nothing depends on it'), wave: Infinity };
  }
  const guarded: Step = { phase: 'Guarded', because: 'it must outlive its dependents' };
  if (isHeld(object, guard)) return guarded;
  if (guard.spec.finalizer && hasFinalizer(object, guard.spec.finalizer)) {
    const because = `another controller has given it ${guard.spec.finalizer}`;
    return withProblem({ phase: 'Refused', because }, 'FinalizerTaken', object);
  }
  return { ...guarded, action: 'mark' };
}

function withProblem(step: Step, reason: Reason, target: SeenObject): Step {
  const message = `Cannot guard ${nameOf(target)}: ${step.because}`;
  return { ...step, problem: { reason, message } };
}
