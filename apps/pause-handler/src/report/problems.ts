// What is wrong, or not done yet, once a run has written what it could.
import { isTerminating, nameOf } from '@deckhands/kit';
import { keyText } from '@deckhands/kit/internal';
import type { Outcome } from '../act/targets.ts';
import { capzOwnerOf } from '../api/capz.ts';
import type { StatusProblem } from '../api/policy.ts';
import { holdsOf } from '../api/record.ts';
import { isOn, misfitOf, usableRecord } from '../decide/action.ts';
import type { Decision } from '../decide/index.ts';
import type { Observed } from '../observe/index.ts';
import { isUnknown } from '../observe/sources.ts';
import type { Target } from '../observe/targets.ts';

export function problemsOf(decision: Decision, targets: readonly Outcome[]): StatusProblem[] {
  const { policy, sources, kinds, missing, moveWarnings } = decision.observed;
  return [
    ...sources.filter(isUnknown).map((source): StatusProblem => {
      const object = `${source.kind.kind} ${keyText(source)}`;
      const message = `${source.why}, so nothing is released`;
      return { object, reason: `Source${source.state}`, message, impact: 'PausedUnknown' };
    }),
    ...kinds
      .filter(({ name }) => !isTerminating(policy) || decision.kinds.touched.includes(name))
      .flatMap(({ name, problem }) => (problem ? { ...problem, object: name } : [])),
    ...missing,
    ...targets.flatMap((target) => {
      const problem = problemOf(target, decision.observed);
      return problem ? { ...problem, object: nameOf(target.object) } : [];
    }),
    ...moveWarnings,
  ];
}

export function countedAs(
  { object, kind: { how }, isAsked }: Outcome,
  policy: string,
): 'held' | 'delegated' | undefined {
  if (isAsked && capzOwnerOf(object, how)?.isClassic === false) return 'delegated';
  return how && isOn(object, how) && holdsOf(object, policy).length > 0 ? 'held' : undefined;
}

function problemOf(
  target: Outcome,
  { id, policy }: Observed,
): Omit<StatusProblem, 'object'> | undefined {
  const { object, problem, isAsked, owner, unknownSources } = target;
  const { how } = target.kind;
  const isPaused = how !== undefined && isOn(object, how);
  const isHeld = holdsOf(object, id).length > 0;
  const impact = isAsked ? 'PausedFalse' : 'ReadyFalse';

  const record = usableRecord(object, how);
  if (record instanceof Error) return { reason: 'BadRecord', message: record.message, impact };
  if (problem) return { ...problem, impact };
  if (isTerminating(object)) {
    if (!isHeld && !isAsked) return undefined;
    const message = isHeld ? deletionWarning(target) : 'It is being deleted, so is not paused';
    return { reason: 'Terminating', message, impact: 'None' };
  }
  if (!isAsked && [...target.selfLocks].some((source) => !target.chosenFor.has(source))) {
    const isRefused =
      policy.spec.paused || [...target.selfLocks].some((each) => each?.state === 'Paused');
    return {
      reason: 'SelfLock',
      message:
        'It delivers this policy or its source, so a resume in Git would never arrive. To suspend it anyway, set allowSelfLock',
      impact: isRefused ? 'PausedFalse' : 'ReadyFalse',
    };
  }

  if (!isAsked) {
    const [unknown] = unknownSources;
    if (unknown) {
      const message = `It stays held, because ${unknown.why}`;
      return { reason: `Source${unknown.state}`, message, impact };
    }
    if (!isHeld || !owner || (!owner.isStopped && owner.state !== 'Unreadable')) return undefined;
    const message = `It stays held until its owner is known to have resumed: ${owner.why}`;
    return { reason: 'SharedWithCAPZ', message, impact };
  }
  if (countedAs(target, id) === 'delegated') {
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

export function deletionWarning({ kind }: Target): string {
  const consequence = kind.how?.ifDeleted;
  return `It was deleted while paused${consequence ? `: ${consequence}` : ''}`;
}
