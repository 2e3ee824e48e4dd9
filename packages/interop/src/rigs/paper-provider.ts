// An infrastructure and control-plane provider with nothing behind it, so that the real Cluster API
// has Clusters and Machines to look after. The management cluster doubles as the workload cluster.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { waitFor } from '@deckhands/testkit';
import * as z from 'zod';
import type { Stage } from '../cluster.ts';
import { defer } from '../lifetime.ts';
import { KubeObject, looseCrd } from '../objects.ts';
import type { User } from '../user.ts';
import { movable } from './cluster-api.ts';

const CAPI = 'cluster.x-k8s.io/v1beta2';
const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io';
const CONTROL_PLANE = 'controlplane.cluster.x-k8s.io';
const CONTRACT = { [CAPI]: 'v1' };

/** The provider's CRDs. With no status subresource, a status is applied and moved with the rest. */
export const PAPER_CRDS = [
  looseCrd(INFRASTRUCTURE, 'PaperCluster', CONTRACT),
  looseCrd(INFRASTRUCTURE, 'PaperMachine', CONTRACT),
  looseCrd(INFRASTRUCTURE, 'PaperMachineTemplate', CONTRACT),
  looseCrd(CONTROL_PLANE, 'PaperControlPlane', CONTRACT),
].map(movable);

const Unprovisioned = z.object({
  spec: z.object({ boots: z.literal(true), providerID: z.undefined().optional() }),
});
const Conditions = z.object({
  status: z.object({ conditions: z.array(z.object({ type: z.string(), status: z.string() })) }),
});

/** A Cluster with one worker. */
export interface Workload {
  readonly namespace: string;
  readonly cluster: KubeObject;
  readonly deployment: KubeObject;
  /** Its objects of one of Cluster API's kinds, such as Machine. */
  readonly all: (kind: string) => Promise<KubeObject[]>;
  /** Rolls the workers onto the template `boots`, or `hangs`, whose machines never come up. */
  readonly rollOut: (template: 'boots' | 'hangs') => Promise<unknown>;
}

/** Gives a Ready Node to each PaperMachine that boots, until the scenario's file ends. */
export function provisionMachines(user: User): void {
  let running = true;
  const loop = (async () => {
    while (running) {
      const machines = await user.list({
        apiVersion: `${INFRASTRUCTURE}/v1`,
        kind: 'PaperMachine',
      });
      for (const machine of machines.filter((each) => Unprovisioned.safeParse(each).success)) {
        // It may be deleted meanwhile. Any other failure is tried again.
        await provision(user, machine).catch(() => {});
      }
      await sleep(250);
    }
  })();
  defer(() => {
    running = false;
    return loop;
  });
}

async function provision(user: User, machine: KubeObject): Promise<void> {
  const { apiVersion, kind, metadata } = machine;
  const { name, namespace } = metadata;
  const spec = { providerID: `paper://${namespace}/${name}` };
  const node = { apiVersion: 'v1', kind: 'Node', metadata: { name }, spec };
  await user.apply([node]);
  const conditions = ['Ready', 'MemoryPressure', 'DiskPressure', 'PIDPressure'].map((type) => ({
    type,
    status: type === 'Ready' ? 'True' : 'False',
  }));
  await user.patch(node, { status: { conditions } });
  const status = { initialization: { provisioned: true } };
  await user.apply([{ apiVersion, kind, metadata: { name, namespace }, spec, status }]);
}

/** Creates a Cluster, by default in a new namespace, and waits until it and its worker are up. */
export async function createWorkload(
  { cluster: server, user }: Stage,
  name = 'prod',
  within?: string,
): Promise<Workload> {
  const namespace = within ?? (await server.createNamespace());
  const kubeconfig = readFileSync(server.kubeconfig).toString('base64');
  const objects = await user.apply(manifestsOf(name, kubeconfig), namespace);
  const [cluster, deployment] = z.tuple([KubeObject, KubeObject]).parse(objects.slice(-2));
  await waitFor(
    `the Cluster ${name} to be up`,
    async () => {
      const { conditions } = Conditions.parse(await user.get(cluster)).status;
      const unmet = ['Available', 'WorkersAvailable', 'WorkerMachinesReady'].filter(
        (type) => !conditions.some((each) => each.type === type && each.status === 'True'),
      );
      if (unmet.length > 0) throw new Error(`${unmet.join(', ')} not True`);
      return true;
    },
    { timeoutMs: 180_000 },
  );
  return {
    namespace,
    cluster,
    deployment,
    all: (kind) =>
      user.list({ apiVersion: CAPI, kind, namespace }, `cluster.x-k8s.io/cluster-name=${name}`),
    rollOut: (template) =>
      user.patch(deployment, {
        spec: { template: { spec: { infrastructureRef: { name: `${name}-${template}` } } } },
      }),
  };
}

/** A control plane that is up. One with no `replicas` has no Machines, like a cloud's own. */
export function paperControlPlane(name: string, replicas?: number): KubeObject {
  return {
    apiVersion: `${CONTROL_PLANE}/v1`,
    kind: 'PaperControlPlane',
    metadata: { name },
    spec: { replicas },
    status: {
      initialization: { controlPlaneInitialized: true },
      externalManagedControlPlane: replicas === undefined,
      replicas,
    },
  };
}

function manifestsOf(name: string, kubeconfig: string): string {
  return `
apiVersion: v1
kind: Secret
metadata: { name: ${name}-kubeconfig, labels: { cluster.x-k8s.io/cluster-name: ${name} } }
type: cluster.x-k8s.io/secret
data: { value: ${kubeconfig} }
---
apiVersion: ${INFRASTRUCTURE}/v1
kind: PaperCluster
metadata: { name: ${name} }
spec: { controlPlaneEndpoint: { host: 127.0.0.1, port: 6443 } }
status: { initialization: { provisioned: true } }
---
${JSON.stringify(paperControlPlane(name))}
---
apiVersion: ${INFRASTRUCTURE}/v1
kind: PaperMachineTemplate
metadata: { name: ${name}-boots }
spec: { template: { spec: { boots: true } } }
---
apiVersion: ${INFRASTRUCTURE}/v1
kind: PaperMachineTemplate
metadata: { name: ${name}-hangs }
spec: { template: { spec: { boots: false } } }
---
apiVersion: ${CAPI}
kind: MachineHealthCheck
metadata: { name: ${name} }
spec:
  clusterName: ${name}
  selector: { matchLabels: { cluster.x-k8s.io/deployment-name: ${name}-workers } }
---
apiVersion: ${CAPI}
kind: Cluster
metadata: { name: ${name} }
spec:
  infrastructureRef: { apiGroup: ${INFRASTRUCTURE}, kind: PaperCluster, name: ${name} }
  controlPlaneRef: { apiGroup: ${CONTROL_PLANE}, kind: PaperControlPlane, name: ${name} }
---
apiVersion: ${CAPI}
kind: MachineDeployment
metadata: { name: ${name}-workers }
spec:
  clusterName: ${name}
  replicas: 1
  selector: { matchLabels: { cluster.x-k8s.io/cluster-name: ${name} } }
  template:
    metadata: { labels: { cluster.x-k8s.io/cluster-name: ${name} } }
    spec:
      clusterName: ${name}
      bootstrap: { dataSecretName: none }
      infrastructureRef: { apiGroup: ${INFRASTRUCTURE}, kind: PaperMachineTemplate, name: ${name}-boots }
`;
}
