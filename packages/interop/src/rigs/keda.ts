import type { TestProcess } from '@deckhands/testkit';
import { startCluster, type Stage } from '../cluster.ts';
import { startReal } from '../programs.ts';
import { supplied, suppliedObjects } from '../supplied.ts';
import { webhooksOf } from '../webhooks.ts';

/** Starts a control plane, and KEDA's operator. */
export async function startKeda(): Promise<Stage & { readonly keda: TestProcess }> {
  supplied('keda', 'keda');
  const manifests = suppliedObjects('keda', 'manifests');
  // It has no webhook, but its gRPC server needs the same files.
  const { crds, certDir } = await webhooksOf(manifests);
  const stage = await startCluster({ crds });
  const flags = [
    `--cert-dir=${certDir}`,
    '--metrics-bind-address=0',
    '--health-probe-bind-address=0',
    '--metrics-service-bind-address=127.0.0.1:0',
  ];
  const env = {
    KUBECONFIG: stage.cluster.kubeconfig,
    WATCH_NAMESPACE: '',
    POD_NAMESPACE: 'default',
    KEDA_CLUSTER_OBJECT_NAMESPACE: 'default',
  };
  const keda = startReal('keda', 'keda', flags, { env });
  await keda.waitForOutput('Starting workers', { timeoutMs: 180_000 });
  return { ...stage, keda };
}
