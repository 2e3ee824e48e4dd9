// A Cluster API management cluster: the real core manager, and any real providers beside it.
import type { Env, TestProcess } from '@deckhands/testkit';
import { startCluster, type Stage } from '../cluster.ts';
import type { KubeObject } from '../objects.ts';
import { startReal } from '../programs.ts';
import { supplied, suppliedObjects } from '../supplied.ts';
import { webhooksOf } from '../webhooks.ts';

/** A project whose program is `manager`, as Cluster API and its providers name theirs. */
export interface Provider {
  readonly project: string;
  readonly manifests: string;
  readonly args?: readonly string[];
  readonly env?: Env;
}

/** A management cluster. */
export interface Management extends Stage {
  /** The managers' processes: Cluster API's own, and then the providers'. */
  readonly managers: readonly TestProcess[];
}

const CORE: Provider = { project: 'cluster-api', manifests: 'core-components.yaml' };

/** Starts Cluster API and `providers`, with their CRDs and webhooks, and with `crds` beside them. */
export async function startManagement({
  providers = [],
  crds = [],
}: { providers?: readonly Provider[]; crds?: readonly KubeObject[] } = {}): Promise<Management> {
  const all = await Promise.all(
    [CORE, ...providers].map(async (provider) => {
      supplied(provider.project, 'manager');
      const hooks = await webhooksOf(suppliedObjects(provider.project, provider.manifests));
      return { ...provider, hooks };
    }),
  );
  const stage = await startCluster({
    crds: [...all.flatMap(({ hooks }) => hooks.crds).map(movable), ...crds],
  });
  const managers = all.map(async ({ project, hooks, args = [], env }) => {
    await stage.user.apply(hooks.configurations);
    const flags = [
      '--health-addr=0',
      '--diagnostics-address=0',
      `--webhook-port=${hooks.port}`,
      `--webhook-cert-dir=${hooks.certDir}`,
    ];
    const manager = startReal(project, 'manager', [...flags, ...args], {
      env: { KUBECONFIG: stage.cluster.kubeconfig, ...env },
    });
    await hooks.servedBy(manager);
    return manager;
  });
  return { ...stage, managers: await Promise.all(managers) };
}

/** Labels a CRD as `clusterctl init` does. `clusterctl move` sees no other. */
export function movable(crd: KubeObject): KubeObject {
  const labels = { ...crd.metadata.labels, 'clusterctl.cluster.x-k8s.io': '' };
  return { ...crd, metadata: { ...crd.metadata, labels } };
}
