import { render } from '@deckhands/charts/vitest';
import { reference } from '@deckhands/kit';
import { pause } from '@deckhands/kit/internal';
import { CustomResourceDefinition } from '@deckhands/kit/kinds';
import { waitFor } from '@deckhands/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { asText, METAL3, standIn } from './crds.ts';
import { CONTROL_PLANE_NODE, leasing, newPool, SLOW_STEP_MS, THROTTLED } from './pool.ts';
import { client, cluster, startOperator, useOperator, withEachCrd } from './rig.ts';

const CONFIG = 'config.openshift.io/v1';
const MACHINES = 'machine.openshift.io/v1beta1';
const MACHINE_API = 'openshift-machine-api';
const ETCD = 'openshift-etcd';
const crds = [
  standIn(CONFIG, 'ClusterVersion', 'Cluster'),
  standIn(CONFIG, 'Infrastructure', 'Cluster'),
  standIn(MACHINES, 'Machine'),
  standIn(MACHINES, 'MachineHealthCheck'),
];

beforeAll(async () => {
  await cluster.installCrds(crds.map(asText));
  for (const name of [MACHINE_API, ETCD]) {
    await client.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
  }
  const objects = await render('remediation-watcher', { rbac: { presets: { openshift: true } } });
  for (const each of objects.filter(({ metadata }) => metadata.namespace === ETCD))
    await client.apply(each);
});

afterAll(async () => {
  const keys = crds.map(({ metadata }) => metadata);
  await Promise.all(keys.map((key) => client.delete(reference(CustomResourceDefinition, key))));
  for (const key of keys) {
    await waitFor(
      `${key.name} to go`,
      async () => !(await client.get(CustomResourceDefinition, key)),
    );
  }
});

const machineHealthCheck = (pool, type) =>
  pool.create({
    apiVersion: MACHINES,
    kind: 'MachineHealthCheck',
    metadata: { name: type.toLowerCase(), namespace: MACHINE_API },
    spec: { unhealthyConditions: [{ type, status: 'True' }] },
  });

/** Gives node a an etcd guard pod, whose budget allows no disruption, and returns what sets its Ready. */
async function etcdGuard(pool) {
  const labels = { guard: pool.id };
  const metadata = { name: pool.id, namespace: ETCD, labels };
  const spec = { minAvailable: 2, selector: { matchLabels: labels } };
  await pool.create({ apiVersion: 'policy/v1', kind: 'PodDisruptionBudget', metadata, spec });
  const guard = await pool.create({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata,
    spec: { nodeName: pool.node('a'), containers: [{ name: 'guard', image: 'guard' }] },
  });
  return (status) =>
    client.patch(
      guard,
      { merge: { status: { conditions: [{ type: 'Ready', status }] } } },
      { subresource: 'status' },
    );
}

withEachCrd(() => {
  const operator = useOperator();

  test('a cluster upgrade postpones remediation until it ends', async (t) => {
    const pool = await newPool(t);
    const version = await pool.create({
      apiVersion: CONFIG,
      kind: 'ClusterVersion',
      metadata: { name: 'version' },
    });
    await pool.report(version, { Progressing: 'True' });
    await pool.watch();
    await expect.poll(async () => (await pool.status()).reason).toContain('being upgraded');
    await pool.fail('a');
    await pool.expectEvent('RemediationSkipped', 'the cluster is being upgraded');
    expect(await pool.remediated()).toEqual([]);
    await pool.report(version, { Progressing: 'False' });
    await pool.expectRemediated('a');
  });

  test("a node's own upgrade postpones remediation until it ends", async (t) => {
    const pool = await newPool(t);
    const configure = (which, value) =>
      pool.patchNode('a', {
        metadata: { annotations: { [`machineconfiguration.openshift.io/${which}Config`]: value } },
      });
    await configure('desired', 'new');
    await pool.watch();
    await pool.fail('a');
    await pool.expectEvent('RemediationSkipped', `node ${pool.node('a')} is being upgraded`);
    await configure('current', 'new');
    await pool.expectRemediated('a');
  });

  test('a MachineHealthCheck disables every check, unless it is alone and for Terminating', async (t) => {
    const pool = await newPool(t);
    await machineHealthCheck(pool, 'Terminating');
    await pool.watch();
    const rival = await machineHealthCheck(pool, 'Ready');
    const reason = 'ConflictingMachineHealthCheckDetected';
    await expect.poll(pool.check).toHaveCondition('Disabled', { status: true, reason });
    await pool.fail('a');
    await pool.expectEvent('RemediationSkipped', reason);
    await client.delete(rival);
    await pool.expectRemediated('a');
  });

  test('an unsupported topology disables a check', async (t) => {
    const pool = await newPool(t);
    await pool.watch();
    const status = { controlPlaneTopology: 'DualReplica' };
    await pool.create({
      apiVersion: CONFIG,
      kind: 'Infrastructure',
      metadata: { name: 'cluster' },
      status,
    });
    await expect
      .poll(pool.check)
      .toHaveCondition('Disabled', { status: true, reason: 'UnsupportedTopology' });
  });

  test("a node's Machine owns its remediation, if it is well named and they share a namespace", async (t) => {
    const pool = await newPool(t);
    const machineIn = async (namespace, short) => {
      const metadata = { name: pool.node(short), namespace };
      const annotations = { 'machine.openshift.io/machine': `${namespace}/${metadata.name}` };
      await pool.patchNode(short, { metadata: { annotations } });
      return pool.create({ apiVersion: MACHINES, kind: 'Machine', metadata });
    };
    const machine = await machineIn(MACHINE_API, 'a');
    await machineIn(pool.id, 'b');
    const annotations = { 'machine.openshift.io/machine': `${MACHINE_API}/..` };
    await pool.patchNode('c', { metadata: { annotations } });
    await pool.watch({
      minHealthy: 0,
      remediationTemplate: await pool.template(METAL3, pool.id, { namespace: MACHINE_API }),
    });
    await Promise.all(['a', 'b', 'c'].map(pool.fail));
    await pool.expectRemediated('a', 'b', 'c');
    expect((await pool.objects()).map(({ metadata }) => metadata.ownerReferences.slice(1))).toEqual(
      [
        [
          {
            apiVersion: MACHINES,
            kind: 'Machine',
            name: pool.node('a'),
            uid: machine.metadata.uid,
            controller: false,
          },
        ],
        [],
        [],
      ],
    );
  });

  test('a control-plane node waits while the quorum is unknown or at risk', async (t) => {
    const pool = await newPool(t);
    const setReady = await etcdGuard(pool);
    await setReady('True');
    await pool.label('a', CONTROL_PLANE_NODE);
    await pool.watch();

    const outage = operator.proxy.answer({ path: '/poddisruptionbudgets' }, { status: 403 });
    await pool.fail('a');
    await pool.expectEvent('RemediationSkipped', 'Cannot read PodDisruptionBudget');
    outage.clear();
    await pool.expectEvent('RemediationSkipped', 'etcd would lose its quorum');
    expect(await pool.remediated()).toEqual([]);
    await setReady('False');
    await pool.expectRemediated('a');
  });
});

test('nothing starts while it cannot be told whether an upgrade is running', async (t) => {
  const { proxy, stop } = await startOperator();
  t.onTestFinished(stop);
  const pool = await newPool(t);
  await pool.watch();
  proxy.answer({ path: '/clusterversions' }, { status: 403 });
  proxy.resetConnections({ path: '/clusterversions', watch: true });
  await expect
    .poll(pool.check)
    .toHaveCondition('Ready', { status: false, reason: 'SafetyCheckUnanswered' });
  await pool.fail('a');
  await pool.expectEvent('RemediationSkipped', 'Cannot read ClusterVersion');
  expect(await pool.remediated()).toEqual([]);
});

test.for([
  ['throttled', (proxy, request) => proxy.answer(request, THROTTLED)],
  ['slow to answer', (proxy, request) => proxy.holdReply(request)],
])('a quorum that is lost while the lease is %s stops the start', async ([, holdUp], t) => {
  const { proxy, stop } = await startOperator();
  t.onTestFinished(stop);
  const pool = await newPool(t);
  const setReady = await etcdGuard(pool);
  await setReady('False');
  await pool.label('a', CONTROL_PLANE_NODE);
  await pool.watch();
  const fault = holdUp(proxy, leasing(pool, 'a'));
  await pool.fail('a');
  await expect.poll(() => fault.hits).not.toHaveLength(0);
  await setReady('True');
  await pause(SLOW_STEP_MS);
  fault.clear();
  await pool.expectEvent('RemediationSkipped', 'etcd would lose its quorum');
  expect(await pool.remediated()).toEqual([]);
});
