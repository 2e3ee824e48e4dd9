import { beforeAll, expect, test } from 'vitest';
import { startOperator } from '../src/programs.ts';
import { startAzureManagement } from '../src/rigs/azure.ts';

const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io';
const ASO = 'resources.azure.com/v1api20200601';
const POLICY = 'serviceoperator.azure.com/reconcile-policy';
const SAVED = 'sigs.k8s.io/cluster-api-provider-azure-pre-pause-reconcile-policy';
const ID = '00000000-0000-0000-0000-000000000000';

let stage, user, operator, capz;

beforeAll(async () => {
  stage = await startAzureManagement();
  ({ user } = stage);
  capz = stage.managers[1];
  const values = { rbac: { presets: { azure: true } } };
  operator = await startOperator(stage.cluster, 'pause-handler', values);
});

const now = (object) => () => user.get(object);
const annotationsOf = (object) => async () => (await user.get(object))?.metadata.annotations ?? {};
const setPaused = (object, paused) => user.patch(object, { spec: { paused } });
const groupIn = (namespace) => ({
  apiVersion: ASO,
  kind: 'ResourceGroup',
  metadata: { name: 'prod', namespace },
});

const clusterOf = (infrastructure: string, controlPlane: string) => `
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: { name: prod }
spec:
  infrastructureRef: { apiGroup: ${INFRASTRUCTURE}, kind: ${infrastructure}, name: prod }
  controlPlaneRef: { apiGroup: ${INFRASTRUCTURE}, kind: ${controlPlane}, name: prod }`;

async function createPolicy(namespace: string, spec: object) {
  const metadata = { name: 'prod', namespace };
  const manifest = { apiVersion: 'deckhands.dev/v1alpha1', kind: 'PausePolicy', metadata, spec };
  return (await user.apply([manifest]))[0];
}

/** An AKS cluster, as far as its resource group, which CAPZ has adopted. */
async function createManagedCluster() {
  const namespace = await stage.cluster.createNamespace();
  const [cluster] = await user.apply(
    `${clusterOf('AzureManagedCluster', 'AzureManagedControlPlane')}
---
{ apiVersion: v1, kind: Secret, metadata: { name: identity }, stringData: { clientSecret: dummy } }
---
apiVersion: ${INFRASTRUCTURE}/v1beta1
kind: AzureClusterIdentity
metadata: { name: identity }
spec:
  type: ServicePrincipal
  allowedNamespaces: {}
  tenantID: ${ID}
  clientID: ${ID}
  clientSecret: { name: identity, namespace: ${namespace} }
---
{ apiVersion: ${INFRASTRUCTURE}/v1beta1, kind: AzureManagedCluster, metadata: { name: prod } }
---
apiVersion: ${INFRASTRUCTURE}/v1beta1
kind: AzureManagedControlPlane
metadata: { name: prod }
spec:
  identityRef: { kind: AzureClusterIdentity, name: identity }
  location: westeurope
  resourceGroupName: prod
  subscriptionID: ${ID}
  sshPublicKey: ''
  version: v1.34.0`,
    namespace,
  );
  const group = groupIn(namespace);
  const playAso = (reason: string) => {
    const lastTransitionTime = '2026-01-01T00:00:00Z';
    const conditions = [{ type: 'Ready', status: 'False', reason, lastTransitionTime }];
    return user.patch(group, { status: { conditions } });
  };
  await expect.poll(annotationsOf(group)).toHaveProperty([POLICY], 'skip');
  await playAso('AzureResourceNotFound');
  await expect.poll(annotationsOf(group)).toHaveProperty([POLICY], 'manage');
  await playAso('Reconciling');
  return { namespace, cluster, group };
}

test.each(['CAPZ', 'pause-handler'])(
  "a control plane's resource group is paused and restored when %s acts first",
  async (first) => {
    const { namespace, cluster, group } = await createManagedCluster();
    const source = { kind: 'AzureManagedControlPlane', name: 'prod' };
    const policy = await createPolicy(namespace, { source });
    await expect.poll(now(policy)).toHaveCondition('Ready', { status: true });
    const before = await annotationsOf(group)();

    /** Makes a change, and keeps the other controller from it until the first has acted. */
    async function inTurn(paused: boolean, reconcilePolicy: string) {
      const second = first === 'CAPZ' ? operator.process : capz;
      second.signal('SIGSTOP');
      try {
        await setPaused(cluster, paused);
        await expect.poll(annotationsOf(group)).toHaveProperty([POLICY], reconcilePolicy);
      } finally {
        second.signal('SIGCONT');
      }
    }

    const logged = capz.output.length;
    await inTurn(true, 'skip');
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
    await expect.poll(() => capz.output.slice(logged)).toContain('failed to pause');
    expect(await annotationsOf(group)()).toMatchObject({ [POLICY]: 'skip', [SAVED]: 'manage' });

    await inTurn(false, 'manage');
    await expect.poll(now(policy)).toHaveCondition('Paused', { reason: 'NotPaused' });
    await expect.poll(annotationsOf(group)).toEqual(before);
  },
);

test('a manual hold, which a running CAPZ would undo, is refused', async () => {
  const { namespace, group } = await createManagedCluster();
  const targets = [{ apiVersion: ASO, kind: 'ResourceGroup', names: ['prod'] }];
  const policy = await createPolicy(namespace, { paused: true, targets });
  await expect
    .poll(now(policy))
    .toHaveCondition('Paused', { status: false, reason: 'SharedWithCAPZ' });
  expect(await annotationsOf(group)()).toHaveProperty([POLICY], 'manage');
});

test("an AzureASOManagedCluster's resources are left to CAPZ, and waited for", async () => {
  const namespace = await stage.cluster.createNamespace();
  const [cluster] = await user.apply(
    `${clusterOf('AzureASOManagedCluster', 'AzureASOManagedControlPlane')}
---
apiVersion: ${INFRASTRUCTURE}/v1beta1
kind: AzureASOManagedCluster
metadata: { name: prod }
spec:
  resources:
    - { apiVersion: ${ASO}, kind: ResourceGroup, metadata: { name: prod }, spec: { location: westeurope } }`,
    namespace,
  );
  const group = groupIn(namespace);
  await expect.poll(now(group)).toBeDefined();
  const policy = await createPolicy(namespace, {
    source: { kind: 'Cluster', name: 'prod' },
    targets: [{ apiVersion: ASO, kind: 'ResourceGroup', names: ['prod'] }],
  });

  capz.signal('SIGSTOP');
  try {
    await setPaused(cluster, true);
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: false, reason: 'Waiting' });
    expect(await annotationsOf(group)()).not.toHaveProperty([POLICY]);
  } finally {
    capz.signal('SIGCONT');
  }
  await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
  expect(await annotationsOf(group)()).toHaveProperty([POLICY], 'skip');
  expect((await user.get(policy)).status).toMatchObject({ held: 0, delegated: 1 });

  await setPaused(cluster, false);
  await expect.poll(annotationsOf(group)).not.toHaveProperty([POLICY]);
  await expect.poll(now(policy)).toHaveCondition('Paused', { reason: 'NotPaused' });
});
