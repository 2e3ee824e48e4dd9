import { kindOf, type Reference } from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import type { Fault, Rule } from './fault.ts';
import { claim, definition, ingress, node, service } from './infrastructure.ts';
import { lifecycle, withLifecycle } from './lifecycle.ts';
import { cronJob, job, pod } from './pods-and-jobs.ts';
import { STANDARD_TYPES, standardConditions } from './standard-conditions.ts';
import { daemonSet, deployment, isBeingScaled, replicaSet, statefulSet } from './workloads.ts';

const exists: Rule = () => [];

// An APIService has a standard Available condition, so needs no rule of its own.
const RULES = new Map<string, Rule>([
  ['Deployment.apps', deployment],
  ['StatefulSet.apps', statefulSet],
  ['DaemonSet.apps', daemonSet],
  ['ReplicaSet.apps', replicaSet],
  ['Pod', pod],
  ['Job.batch', job],
  ['CronJob.batch', cronJob],
  ['PersistentVolumeClaim', claim],
  ['Service', service],
  ['Ingress.networking.k8s.io', ingress],
  ['Node', node],
  ['CustomResourceDefinition.apiextensions.k8s.io', definition],
  ['Secret', exists],
  ['ConfigMap', exists],
]);

/** Judges an object for which no rules were written. */
export function builtIn(object: Reference): Fault[] {
  const rule = RULES.get(kindText(kindOf(object)));
  const isRead = (type: string): boolean => !rule && STANDARD_TYPES.includes(type);
  // Scaling drops only Progressing. The pending SourceStale stays, and keeps Ready False.
  const stage = lifecycle(object, isRead).filter(
    ({ reason }) => !(reason === 'GenerationNotObserved' && rule && isBeingScaled(object)),
  );
  return withLifecycle((rule ?? standardConditions)(object), stage);
}
