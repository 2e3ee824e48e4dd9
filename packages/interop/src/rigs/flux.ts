import { freePort, type TestProcess } from '@deckhands/testkit';
import { startCluster, type Stage } from '../cluster.ts';
import type { KubeObject } from '../objects.ts';
import { scratchFolder, startReal } from '../programs.ts';
import { supplied, suppliedObjects } from '../supplied.ts';

const CONTROLLERS = ['source', 'kustomize', 'helm'] as const;
type Controller = (typeof CONTROLLERS)[number];

const FLAGS = [
  '--metrics-addr=0',
  '--health-addr=0',
  '--requeue-dependency=1s',
  '--min-retry-delay=100ms',
  '--max-retry-delay=2s',
];

/** A cluster with Flux in it. */
export interface FluxStage extends Stage {
  /** The latest process of each controller. */
  readonly controllers: Record<Controller, TestProcess>;
  /** Starts a controller again, once it has been stopped. */
  restart(controller: Controller): void;
}

/** Starts a control plane, and Flux's source, kustomize and helm controllers. */
export async function startFlux(): Promise<FluxStage> {
  for (const name of CONTROLLERS) supplied('flux', `${name}-controller`);
  const stage = await startCluster({ crds: suppliedObjects('flux', 'manifests') });
  await stage.cluster.kubectl(['create', 'namespace', 'flux-system']);

  const storage = `127.0.0.1:${await freePort()}`;
  const flags = {
    source: [
      `--storage-path=${scratchFolder()}`,
      `--storage-addr=${storage}`,
      `--storage-adv-addr=${storage}`,
    ],
    kustomize: ['--no-remote-bases'],
    helm: [],
  };
  const env = { KUBECONFIG: stage.cluster.kubeconfig, RUNTIME_NAMESPACE: 'flux-system' };
  const start = (name: Controller): TestProcess =>
    startReal('flux', `${name}-controller`, [...FLAGS, ...flags[name]], { env });
  const controllers = {
    source: start('source'),
    kustomize: start('kustomize'),
    helm: start('helm'),
  };
  for (const each of Object.values(controllers)) {
    await each.waitForOutput('Starting workers', { timeoutMs: 180_000 });
  }
  return { ...stage, controllers, restart: (name) => void (controllers[name] = start(name)) };
}

/** The patch with which `flux reconcile` asks for a reconcile now. */
export function reconcileRequest(): Pick<KubeObject['metadata'], 'annotations'> {
  return { annotations: { 'reconcile.fluxcd.io/requestedAt': new Date().toISOString() } };
}
