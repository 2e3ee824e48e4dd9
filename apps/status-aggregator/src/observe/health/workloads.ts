// Kinds that keep a number of pods running. A rollout is progress; a missing pod is not.
import { textAt } from '@deckhands/kit';
import { conditionOf, fault, faultIf, numberAt, unreported, type Fault } from './fault.ts';

/** Judges a Deployment. Its own `Available` is False at 2 of 3, so the pods are counted instead. */
export function deployment(object: unknown): Fault[] {
  const wanted = replicas(object);
  const progress = conditionOf(object, 'Progressing');
  const failures = [
    ...faultIf(progress, 'False', 'Degraded'),
    ...faultIf(conditionOf(object, 'ReplicaFailure'), 'True', 'Degraded'),
  ];
  const updated = count(object, 'updatedReplicas');
  const hasOldPods = updated < count(object, 'replicas');
  // The controller keeps this reason through scaling and lost pods, until the next rollout.
  const isUnfinished = progress?.status === 'True' && progress.reason !== 'NewReplicaSetAvailable';
  if (progress?.status === 'False' || !(hasOldPods || isUnfinished)) {
    return pods(object, wanted, 'availableReplicas', failures);
  }
  const reason = progress?.reason === 'DeploymentPaused' ? 'RolloutPaused' : 'RollingOut';
  const rolling = fault('Progressing', reason, `${updated} of ${wanted} pods are updated`);
  return pods(object, wanted, 'availableReplicas', [rolling, ...failures]);
}

/** Judges a StatefulSet. */
export function statefulSet(object: unknown): Fault[] {
  const wanted = replicas(object);
  const updated = count(object, 'updatedReplicas');
  const partition = numberAt(object, 'spec', 'updateStrategy', 'rollingUpdate', 'partition') ?? 0;
  const hasTwoRevisions =
    textAt(object, ['status', 'currentRevision']) !== textAt(object, ['status', 'updateRevision']);
  // Under a partition the revisions never meet.
  const isRolling = hasTwoRevisions && (partition === 0 || updated < wanted - partition);
  const rolling = isRolling ? rollout(object, updated, wanted - partition) : [];
  return pods(object, wanted, 'availableReplicas', rolling);
}

/** Judges a DaemonSet. A node that joins raises the desired number, and is no rollout. */
export function daemonSet(object: unknown): Fault[] {
  const wanted = count(object, 'desiredNumberScheduled');
  const updated = count(object, 'updatedNumberScheduled');
  const isRolling = updated < count(object, 'currentNumberScheduled');
  return pods(object, wanted, 'numberAvailable', isRolling ? rollout(object, updated, wanted) : []);
}

/** Judges a ReplicaSet. */
export function replicaSet(object: unknown): Fault[] {
  const failures = faultIf(conditionOf(object, 'ReplicaFailure'), 'True', 'Degraded');
  return pods(object, replicas(object), 'availableReplicas', failures);
}

/** Whether a new number of replicas explains a new generation. Scaling is not progress. */
export function isBeingScaled(object: unknown): boolean {
  const wanted = numberAt(object, 'spec', 'replicas');
  return wanted !== undefined && wanted !== count(object, 'replicas');
}

/** A rollout that has no deadline of its own, so is degraded once it stops moving. */
function rollout(object: unknown, updated: number, wanted: number): Fault[] {
  if (textAt(object, ['spec', 'updateStrategy', 'type']) === 'OnDelete') return [];
  const message = `${updated} of ${wanted} pods are updated`;
  return [
    fault('Progressing', 'RollingOut', message),
    { ...fault('Degraded', 'RolloutStalled', message), for: 'degraded', restartsOnChange: true },
  ];
}

/** Adds what the pods show. Missing ones are a fault only if nothing in `causes` explains them. */
function pods(object: unknown, wanted: number, field: string, causes: Fault[]): Fault[] {
  if (numberAt(object, 'status', 'observedGeneration') === undefined) return unreported();
  const available = count(object, field);
  if (available >= wanted) return causes;
  const message = `${available} of ${wanted} pods are available`;
  if (available === 0) return [fault('Available', 'NoPodsAvailable', message), ...causes];
  return causes.length > 0 ? causes : [fault('Degraded', 'PodsUnavailable', message)];
}

function replicas(object: unknown): number {
  return numberAt(object, 'spec', 'replicas') ?? 1;
}

/** The server leaves out a count of zero. */
function count(object: unknown, field: string): number {
  return numberAt(object, 'status', field) ?? 0;
}
