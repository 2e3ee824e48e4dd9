// The objects that several cases make.
import { listAt, valueAt, type AnyObject, type Reference } from '@deckhands/kit';
import type { Stage } from '../stage.ts';
import { DECKHANDS, statusOf } from '../workloads/workload.ts';

/** The kind that policies pause. */
export const CRON_JOB = { apiVersion: 'batch/v1', kind: 'CronJob' };

/** The spec of an ordinary Pod. */
export const POD_SPEC = {
  restartPolicy: 'Never',
  containers: [
    {
      name: 'main',
      image: 'registry.example.com/report:1.0.0',
      resources: { requests: { cpu: '100m', memory: '64Mi' } },
    },
  ],
};

/** Creates a CronJob that is not suspended. */
export function cronJob({ client }: Stage, namespace: string, name: string): Promise<AnyObject> {
  const spec = { schedule: '0 3 * * *', jobTemplate: { spec: { template: { spec: POD_SPEC } } } };
  return client.create({ ...CRON_JOB, metadata: { namespace, name }, spec });
}

/** Creates a policy that pauses one CronJob. */
export function policyOver({ client }: Stage, { metadata }: Reference): Promise<AnyObject> {
  const { namespace, name } = metadata;
  return client.create({
    apiVersion: DECKHANDS,
    kind: 'PausePolicy',
    metadata: { namespace, name: `${namespace}-${name}` },
    spec: { paused: true, targets: [{ ...CRON_JOB, names: [name] }] },
  });
}

/** Whether such a policy says that it has done so. */
export function hasPaused(policy: unknown): boolean {
  return statusOf(policy, 'Paused') === 'True' && valueAt(policy, ['status', 'held']) === 1;
}

/** Creates a ConfigMap, and a guard that keeps it while a CronJob called `nightly` is beside it. */
export async function guardedSettings(
  { client }: Stage,
  namespace: string,
  name: string,
): Promise<AnyObject> {
  const target = { apiVersion: 'v1', kind: 'ConfigMap' };
  await client.create({ ...target, metadata: { namespace, name } });
  return client.create({
    apiVersion: DECKHANDS,
    kind: 'DeletionGuard',
    metadata: { name: `${namespace}-${name}` },
    spec: {
      finalizer: `example.com/${namespace}-${name}`,
      target: { ...target, namespace, name },
      dependents: [{ name: 'jobs', ...CRON_JOB, namespaces: [namespace], names: ['nightly'] }],
    },
  });
}

/** Whether such a guard holds its target, and has counted so many dependents. */
export function isGuarding(guard: unknown, remaining: number): boolean {
  const [target] = listAt(guard, ['status', 'targets']);
  return valueAt(target, ['phase']) === 'Guarded' && valueAt(target, ['remaining']) === remaining;
}
