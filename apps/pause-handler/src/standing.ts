// How one target stands once a run has written what it could.
import { isTerminating, nameOf } from '@deckhands/kit';
import { capzOwnerOf } from './capz.ts';
import { isOn, misfitOf, usableRecord } from './hold.ts';
import type { Decision } from './intent.ts';
import { holdsOf } from './record.ts';
import { isUnknown } from './sources.ts';
import type { Problem } from './status.ts';
import type { Observed } from './switches.ts';

/** A target after a run's writes. */
export interface Outcome {
  readonly decision: Decision;
  readonly object: Observed;
  /** Why a write that it needs was not made. */
  readonly obstacle?: Obstacle | undefined;
}

/** What stood in the way of a write. */
export type Obstacle = Pick<Problem, 'reason' | 'message'>;

/** What a target adds to its policy's status. */
interface Standing {
  readonly counted: 'held' | 'delegated' | undefined;
  readonly problem: Problem | undefined;
}

/** Judges a target for the policy with this id. */
export function standingOf(outcome: Outcome, policy: string): Standing {
  const { object, decision } = outcome;
  const { how } = decision.target.kind;
  const isPaused = how !== undefined && isOn(object, how);
  const isHeld = holdsOf(object, policy).length > 0;
  const isDelegated = decision.isAsked && capzOwnerOf(object, how)?.isClassic === false;
  const found = problemOf(outcome, { isPaused, isHeld, isDelegated });
  return {
    counted: isDelegated ? 'delegated' : isHeld && isPaused ? 'held' : undefined,
    problem: found && { object: nameOf(object), ...found },
  };
}

function problemOf(
  { object, decision, obstacle }: Outcome,
  { isPaused, isHeld, isDelegated }: Record<'isPaused' | 'isHeld' | 'isDelegated', boolean>,
): Omit<Problem, 'object'> | undefined {
  const { target, isAsked, owner, stranders } = decision;
  const { how } = target.kind;
  const effect = isAsked ? 'gap' : 'ready';

  const record = usableRecord(object, how);
  if (record instanceof Error) return { reason: 'BadRecord', message: record.message, effect };
  if (obstacle) return { ...obstacle, effect };
  if (isTerminating(object)) {
    if (!isHeld && !isAsked) return undefined;
    const message = isHeld ? deletionWarning(decision) : 'It is being deleted, so is not paused';
    return { reason: 'Terminating', message, effect: 'warning' };
  }
  if (!isAsked && [...target.locks].some((source) => !target.choosers.has(source))) {
    return {
      reason: 'SelfLock',
      message:
        'It delivers this policy or its source, so a resume in Git would never arrive. To suspend it anyway, set allowSelfLock',
      effect: decision.isRefused ? 'gap' : 'ready',
    };
  }

  if (!isAsked) {
    const [strander] = stranders;
    if (strander) {
      const message = `It stays held, because ${strander.why}`;
      return { reason: `Source${strander.state}`, message, effect };
    }
    if (!isHeld || !owner || (!owner.isStopped && owner.state !== 'Unreadable')) return undefined;
    const message = `It stays held until its owner is known to have resumed: ${owner.why}`;
    return { reason: 'SharedWithCAPZ', message, effect };
  }
  if (isDelegated) {
    if (isPaused) return undefined;
    return { reason: 'Waiting', message: 'Only CAPZ may pause it, once its owner is paused' };
  }
  if (owner && !owner.isStopped) {
    const advice = isUnknown(owner) ? '' : ', so CAPZ would undo a hold. Pause that or its Cluster';
    return { reason: 'SharedWithCAPZ', message: `${owner.why}${advice}` };
  }
  const misfit = how && misfitOf(object, how);
  if (misfit && !(isPaused && isHeld)) {
    return { reason: 'BadField', message: `${misfit}, so is left alone` };
  }
  if (!isPaused) {
    return {
      reason: 'Overridden',
      message: `Another writer changed ${how?.path.join('.')}. If Git declares it, remove it there`,
    };
  }
  if (!isHeld) return { reason: 'Overridden', message: 'Another writer removed its record' };
  const awaited = how?.awaited?.(object);
  if (!awaited) return undefined;
  return { reason: 'Waiting', message: `Its controller has yet to acknowledge with ${awaited}` };
}

/** What to say of a target that is deleted while it is held. */
export function deletionWarning({ target }: Decision): string {
  const consequence = target.kind.how?.ifDeleted;
  return `It was deleted while paused${consequence ? `: ${consequence}` : ''}`;
}
