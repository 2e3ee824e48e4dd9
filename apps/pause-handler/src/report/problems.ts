// What is wrong, or not done yet, once a run has written what it could.
import { isTerminating, kindOf, nameOf } from '@deckhands/kit';
import { keyText } from '@deckhands/kit/internal';
import type { Outcome } from '../act/targets.ts';
import { capzOwnerOf } from '../api/capz.ts';
import type { StatusProblem } from '../api/policy.ts';
import type { Problem, Reason } from '../api/reasons.ts';
import { holdsIn, recordOf } from '../api/record.ts';
import { isClusterApi, isCluster } from '../api/source.ts';
import { isOn, switchOfRecord } from '../api/switches.ts';
import { misfitOf, usableRecord } from '../decide/action.ts';
import type { Decision } from '../decide/index.ts';
import type { Observed } from '../observe/index.ts';
import { isUnknown, type ObservedSource } from '../observe/sources.ts';
import { holdsOn, recordFor, type Target } from '../observe/targets.ts';
import { isWait } from './conditions.ts';

export function problemsOf(decision: Decision, targets: readonly Outcome[]): StatusProblem[] {
  const { policy, sources, kinds, missing, missingNamespaces, rights, moveWarnings } =
    decision.observed;
  return [
    ...sources.filter(isUnknown).map((source): StatusProblem => {
      const object = `${source.kind.kind} ${keyText(source)}`;
      const message = `${source.why}, so nothing is released`;
      return { object, reason: whyUnknown(source), message, impact: 'PausedUnknown' };
    }),
    ...kinds
      .filter(({ name }) => !isTerminating(policy) || decision.kinds.touched.includes(name))
      .flatMap(({ name, problem }) => (problem ? { ...problem, object: name } : [])),
    ...missing,
    ...missingNamespaces,
    ...rights.problems,
    ...emptiness(decision, targets),
    ...targets.flatMap((target) => {
      const problem = problemOf(target, decision);
      return problem ? { ...problem, object: nameOf(target.object) } : [];
    }),
    ...moveWarnings,
    ...(decision.move?.isRefused ? [MOVE_REFUSED] : []),
  ];
}

export function countedAs(target: Outcome, policy: string): 'held' | 'delegated' | undefined {
  const { object, kind, isAsked } = target;
  if (isAsked && capzOwnerOf(object, kind.how)?.isClassic === false) return 'delegated';
  const record = recordFor(target);
  const how = record && switchOfRecord(kind.how, record);
  return how && isOn(object, how) && holdsIn(record, policy).length > 0 ? 'held' : undefined;
}

function problemOf(
  target: Outcome,
  { observed, timetable }: Decision,
): Omit<StatusProblem, 'object'> | undefined {
  const { id, obstacles } = observed;
  const { object, problem, isAsked, owner, unknownSources } = target;
  const { how } = target.kind;
  const isPaused = how !== undefined && isOn(object, how);
  const isHeld = holdsOn(target, id).length > 0;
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
      timetable.ends.size > 0 || [...target.selfLocks].some((each) => each?.state === 'Paused');
    return {
      reason: 'SelfLock',
      message:
        'It delivers this policy or its source, so a resume in Git would never arrive. To pause it anyway, set allowSelfLock',
      impact: isRefused ? 'PausedFalse' : 'ReadyFalse',
    };
  }

  const obstacle = obstacles.get(object.metadata.uid);
  if (obstacle) return { ...obstacle, impact };

  if (!isAsked) {
    const [unknown] = unknownSources;
    if (unknown) {
      const message = `It stays held, because ${unknown.why}`;
      return { reason: whyUnknown(unknown), message, impact };
    }
    if (!isHeld) return foreseen(target, observed);
    if (!owner || (!owner.isStopped && owner.state !== 'Unreadable')) return undefined;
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
  if (misfit && !(isPaused && isHeld)) return badField(misfit);
  if (!isPaused) {
    return {
      reason: 'Overridden',
      message: `Another writer changed ${how?.path.join('.')}. If Git declares it, remove it there`,
    };
  }
  if (!isHeld) return { reason: 'Overridden', message: 'Another writer removed its record' };
  const awaited = how?.awaited?.(object);
  if (awaited)
    return { reason: 'Waiting', message: `Its controller has yet to acknowledge with ${awaited}` };
  return observed.atWork.get(object.metadata.uid) ?? (recordOf(object) ? undefined : RECORD_LOST);
}

const MOVE_REFUSED: StatusProblem = {
  object: 'spec.blockMove',
  reason: 'NotMovable',
  message:
    'A move that began with this pause would delete a target, so is held until the Cluster has been resumed. Then move it again',
  impact: 'ReadyFalse',
};

const RECORD_LOST = {
  reason: 'RecordLost',
  message: 'Another writer removed its record, so it will be restored from status.backups',
  impact: 'None',
} as const;

/** What would leave a target's next pause incomplete. */
function foreseen(
  { object, kind: { how }, chosenFor }: Target,
  { policy, kinds, atWork }: Observed,
): Omit<StatusProblem, 'object'> | undefined {
  const misfit = how && chosenFor.size > 0 && misfitOf(object, how);
  if (misfit) return { ...badField(misfit), impact: 'ReadyFalse' };
  const problem = atWork.get(object.metadata.uid);
  if (!problem || isWait(problem.reason)) return undefined;
  const { source, windows } = policy.spec;
  const pausesCluster =
    (source && !windows) || kinds.some(({ searched }) => searched && isCluster(searched));
  // A Cluster's pause reaches all its Machines.
  return pausesCluster && isClusterApi(kindOf(object))
    ? undefined
    : { ...problem, impact: 'ReadyFalse' };
}

function whyUnknown({ state }: ObservedSource): Reason {
  return state === 'NotFound' ? 'SourceNotFound' : 'SourceUnreadable';
}

function badField(misfit: string): Problem {
  return { reason: 'BadField', message: `${misfit}, so is left alone` };
}

/** A source may have nothing to pause. A manual or timed pause of nothing is a mistake. */
function emptiness(
  { observed, timetable }: Decision,
  targets: readonly Outcome[],
): StatusProblem[] {
  const { policy, namespaces, sources, kinds, missing, missingNamespaces } = observed;
  const { source, windows, namespaceSelector } = policy.spec;
  const isDue = timetable.ends.size > 0;
  const isExplained =
    missing.length + missingNamespaces.length > 0 ||
    kinds.some(({ problem }) => problem) ||
    sources.some(isUnknown);
  if (isTerminating(policy) || isExplained || (source && !windows && !isDue)) return [];

  const none = { reason: 'NoTargets', impact: isDue ? 'PausedFalse' : 'ReadyFalse' } as const;
  if (namespaceSelector && Array.isArray(namespaces) && namespaces.length === 0) {
    return [{ ...none, object: 'spec.namespaceSelector', message: 'It matches no namespace' }];
  }
  const matched = targets.filter(({ chosenFor, selfLocks }) => chosenFor.size + selfLocks.size > 0);
  if (matched.every(({ object }) => isTerminating(object))) {
    return [{ ...none, object: 'spec.targets', message: 'It matches no object' }];
  }
  const found = new Set(matched.map(({ kind }) => kind));
  return kinds
    .filter((kind) => !found.has(kind) && kind.rules.some(({ isImplied }) => !isImplied))
    .map(({ name }) => ({ ...none, object: name, message: 'No object matches', impact: 'None' }));
}

export function deletionWarning({ kind }: Target): string {
  const consequence = kind.how?.ifDeleted;
  return `It was deleted while paused${consequence ? `: ${consequence}` : ''}`;
}
