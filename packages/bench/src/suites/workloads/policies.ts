import { kindOf, mapEach, valueAt, type AnyObject } from '@deckhands/kit';
import { CLUSTER_NAME_LABEL } from '@deckhands/kit/kinds';
import type { Stage } from '../stage.ts';
import { mirror } from './mirror.ts';
import { DECKHANDS, names, statusOf, type Workload } from './workload.ts';

const POLICY = { apiVersion: DECKHANDS, kind: 'PausePolicy' };
/** The kind that is paused. */
export const KUSTOMIZATION = {
  apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
  kind: 'Kustomization',
};

/** The stand-ins that {@link pausePolicy} needs. */
export const POLICY_CRDS = [
  'cluster.x-k8s.io_clusters',
  'kustomize.toolkit.fluxcd.io_kustomizations',
];

/** Creates a Kustomization that belongs to a Cluster. */
export function kustomization(
  { client }: Stage,
  namespace: string,
  name: string,
  owner = 'prod',
): Promise<AnyObject> {
  return client.create({
    ...KUSTOMIZATION,
    metadata: { namespace, name, labels: { [CLUSTER_NAME_LABEL]: owner } },
    spec: { interval: '5m', prune: true, sourceRef: { kind: 'GitRepository', name: 'fleet' } },
  });
}

/** One policy over a Cluster's Kustomizations. `change` pauses that Cluster, or resumes it. */
export async function pausePolicy(
  stage: Stage,
  targets: number,
): Promise<Workload & { namespace: string }> {
  const { client, cluster } = stage;
  const namespace = await cluster.createNamespace();
  const until = await mirror(stage, kindOf(POLICY), { namespace });
  const holds = (name: string, count: number, isPaused: boolean): Promise<unknown> =>
    until(`${name} to say that Paused is ${isPaused}`, (policies) => {
      const policy = policies.get(name);
      return (
        valueAt(policy, ['status', 'targets']) === count &&
        valueAt(policy, ['status', 'held']) === (isPaused ? count : 0) &&
        statusOf(policy, 'Paused') === (isPaused ? 'True' : 'False')
      );
    });
  const createCluster = (name: string, paused: boolean): Promise<AnyObject> =>
    client.create({
      apiVersion: 'cluster.x-k8s.io/v1beta2',
      kind: 'Cluster',
      metadata: { namespace, name },
      spec: { paused },
    });
  const createPolicy = (name: string): Promise<AnyObject> =>
    client.create({
      ...POLICY,
      metadata: { namespace, name },
      spec: { source: { kind: 'Cluster', name }, targets: [KUSTOMIZATION] },
    });

  await mapEach(names('addon', targets), (name) => kustomization(stage, namespace, name));
  const source = await createCluster('prod', false);
  await createPolicy('prod');
  let paused = false;

  return {
    app: 'pause-handler',
    namespace,
    settled: () => holds('prod', targets, paused),
    async change() {
      paused = !paused;
      await client.patch(source, { merge: { spec: { paused } } });
      await holds('prod', targets, paused);
    },
    async visit(name) {
      const others = [
        await createCluster(name, true),
        await kustomization(stage, namespace, name, name),
      ];
      const policy = await createPolicy(name);
      await holds(name, 1, true);
      await client.delete(policy);
      await until(`${name} to go`, (policies) => !policies.has(name));
      await mapEach(others, (object) => client.delete(object));
    },
  };
}
