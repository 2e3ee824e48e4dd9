// Kinds that keep a number of pods running. A rollout is progress; a missing pod is not.
import { degraded, fault, unreported, type Fault } from '../fault.ts';
import type { Subject } from '../subject.ts';
import { faultIf } from '../vocabulary.ts';

/** Judges a Deployment. Its own `Available` is False at 2 of 3, so the pods are counted instead. */
export function deployment(it: Subject): Fault[] {
  const wanted = replicas(it);
  const progress = it.condition('Progressing');
  const failures = [
    ...faultIf(progress, 'False', degraded),
    ...faultIf(it.condition('ReplicaFailure'), 'True', degraded),
  ];
  const updated = it.count('updatedReplicas');
  const hasOldPods = updated < it.count('replicas');
  // The controller keeps this reason through scaling and lost pods, until the next rollout.
  const isUnfinished = progress?.status === 'True' && progress.reason !== 'NewReplicaSetAvailable';
  if (progress?.status === 'False' || !(hasOldPods || isUnfinished)) {
    return pods(it, wanted, 'availableReplicas', failures);
  }
  const reason = progress?.reason === 'DeploymentPaused' ? 'RolloutPaused' : 'RollingOut';
  const rolling = fault('Progressing', reason, `${updated} of ${wanted} pods are updated`);
  return pods(it, wanted, 'availableReplicas', [rolling, ...failures]);
}

/** Judges a StatefulSet. */
export function statefulSet(it: Subject): Fault[] {
  const wanted = replicas(it);
  const updated = it.count('updatedReplicas');
  const partition = it.number('spec.updateStrategy.rollingUpdate.partition') ?? 0;
  const hasTwoRevisions = it.text('status.currentRevision') !== it.text('status.updateRevision');
  // Under a partition the revisions never meet.
  const isRolling = hasTwoRevisions && (partition === 0 || updated < wanted - partition);
  const rolling = isRolling ? rollout(it, updated, wanted - partition) : [];
  return pods(it, wanted, 'availableReplicas', rolling);
}

/** Judges a DaemonSet. A node that joins raises the desired number, and is no rollout. */
export function daemonSet(it: Subject): Fault[] {
  const wanted = it.count('desiredNumberScheduled');
  const updated = it.count('updatedNumberScheduled');
  const isRolling = updated < it.count('currentNumberScheduled');
  return pods(it, wanted, 'numberAvailable', isRolling ? rollout(it, updated, wanted) : []);
}

/** Judges a ReplicaSet. */
export function replicaSet(it: Subject): Fault[] {
  const failures = faultIf(it.condition('ReplicaFailure'), 'True', degraded);
  return pods(it, replicas(it), 'availableReplicas', failures);
}

/** Whether a new number of replicas explains a new generation. Scaling is not progress. */
export function isBeingScaled(it: Subject): boolean {
  const wanted = it.number('spec.replicas');
  return it.group === 'apps' && wanted !== undefined && wanted !== it.count('replicas');
}

/** A rollout that has no deadline of its own, so is degraded once it stops moving. */
function rollout(it: Subject, updated: number, wanted: number): Fault[] {
  if (it.text('spec.updateStrategy.type') === 'OnDelete') return [];
  const message = `${updated} of ${wanted} pods are updated`;
  return [
    fault('Progressing', 'RollingOut', message),
    { ...fault('Degraded', 'RolloutStalled', message), ifItLasts: true, restartsOnChange: true },
  ];
}

/** Adds what the pods show. Missing ones are a fault only if nothing in `causes` explains them. */
function pods(it: Subject, wanted: number, field: string, causes: Fault[]): Fault[] {
  if (it.number('status.observedGeneration') === undefined) return unreported();
  const available = it.count(field);
  if (available >= wanted) return causes;
  const message = `${available} of ${wanted} pods are available`;
  if (available === 0) return [fault('Available', 'NoPodsAvailable', message), ...causes];
  return causes.length > 0 ? causes : degraded('PodsUnavailable', message);
}

function replicas(it: Subject): number {
  return it.number('spec.replicas') ?? 1;
}
