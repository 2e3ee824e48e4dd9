import { healthOf, render, testChart } from '@deckhands/charts/vitest';
import { expect, test } from 'vitest';

const demo = (file) => `examples/demo/${file}.yaml`;
const REMEDIATION = ['selfnoderemediation/worker-2', '--namespace=self-node-remediation'];

const REMEDIATOR_ROLE = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: self-node-remediation
  labels: { rbac.ext-remediation/aggregate-to-ext-remediation: 'true' }
rules:
  - apiGroups: [self-node-remediation.medik8s.io]
    resources: [selfnoderemediations, selfnoderemediationtemplates]
    verbs: [get, list, watch, create, patch, delete]`;

async function play({ cluster, apply, arrive, get }) {
  const health = async () => healthOf(await get('nodehealthcheck/demo-workers'));
  await apply(demo('02-nodes'), demo('03-check'));
  await expect.poll(health).toMatch(/^Degraded .*SelfNodeRemediationTemplate/);
  await apply(REMEDIATOR_ROLE);
  await arrive(
    'self-node-remediation.medik8s.io_selfnoderemediations',
    'self-node-remediation.medik8s.io_selfnoderemediationtemplates',
  );
  await apply(demo('01-template'));
  await expect.poll(health).toMatch(/^Healthy/);

  const patch = ['patch', 'node/worker-2', '--type=merge', '--patch-file'];
  await cluster.kubectl([...patch, demo('04-node-fails.patch'), '--subresource=status']);
  await cluster.kubectl([...patch, demo('05-remove-label.patch')]);
  await expect.poll(() => get(...REMEDIATION)).toBeDefined();
}

async function afterUninstall({ get }) {
  const check = await get('nodehealthcheck/demo-workers');
  const { metadata } = await get(...REMEDIATION);
  expect(metadata.deletionTimestamp).toBeUndefined();
  expect(metadata.ownerReferences).toMatchObject([{ uid: check.metadata.uid }]);
  expect(await get('lease/node-worker-2', '--namespace=medik8s-leases')).toBeDefined();
}

testChart('remediation-watcher', {
  play,
  afterUninstall,
  rightsVaryWith: [{ leaseNamespace: 'leases' }],
});

test('the pods have the priority of NHC, and the Role follows LEASE_NAMESPACE', async () => {
  const extraEnv = [{ name: 'LEASE_NAMESPACE', value: 'leases' }];
  const objects = await render('remediation-watcher', { extraEnv });
  expect(objects).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        kind: 'Role',
        metadata: expect.objectContaining({ namespace: 'leases' }),
      }),
    ]),
  );
  expect(objects.find(({ kind }) => kind === 'Deployment')).toMatchObject({
    spec: { template: { spec: { priorityClassName: 'system-cluster-critical' } } },
  });
});
