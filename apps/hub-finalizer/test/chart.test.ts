import { healthOf, testChart } from '@deckhands/charts/vitest';
import { expect } from 'vitest';

const GRC = ['internalhubcomponent/grc', '--namespace=open-cluster-management'];

async function play({ cluster, apply, arrive, get }) {
  const health = async () => healthOf(await get('deletionguard/grc'));
  await apply('examples/demo/2-apply-guard.yaml');
  await expect.poll(health).toMatch(/^Degraded NotInstalled.*InternalHubComponent/);
  await arrive(
    'internalhubcomponents.operator.open-cluster-management.io',
    'managedclusteraddons.addon.open-cluster-management.io',
  );
  await apply('examples/demo/1-apply-hub.yaml');
  await expect.poll(async () => (await get(...GRC)).metadata.finalizers).toHaveLength(1);
  await expect.poll(health).toMatch(/^Healthy/);
  await cluster.kubectl(['delete', ...GRC, '--wait=false']);
  await expect.poll(() => get('deletionguard/grc')).toHaveCondition('Blocking', { status: true });
}

async function afterUninstall({ get }) {
  expect(await get(...GRC)).toBeUndefined();
  expect(
    await get('managedclusteraddon/config-policy-controller', '-n=cluster-east'),
  ).toBeDefined();
  const guard = await get('deletionguard/grc');
  expect([guard.metadata.finalizers, guard.status.held]).toEqual([undefined, 0]);
  expect(guard).toHaveCondition('Blocking', { status: false });
  expect(await get('validatingadmissionpolicybinding/hub-finalizer-deny')).toBeUndefined();
}

testChart('hub-finalizer', {
  values: { rbac: { presets: { 'open-cluster-management': true } } },
  rightsVaryWith: [{ watchNamespaces: ['hub'] }],
  play,
  afterUninstall,
});
