// The remediator that is built in. No kubelet runs here, so an evicted pod stays until a test ends it.
import { ownerReference, reference, timestamp } from '@deckhands/kit';
import { Node, Pod } from '@deckhands/kit/kinds';
import { describe, expect, test } from 'vitest';
import { TIMED_OUT } from '../src/api/names.ts';
import { CORDONED_AT, NodeAction, TERMINATION } from '../src/api/node-action.ts';
import { remediationWatcher } from '../src/operator.ts';
import { ACTION } from './crds.ts';
import { newPool, steps, THROTTLED } from './pool.ts';
import { client, cluster, kubeconfig, startOperator, useOperator } from './rig.ts';

const CONTAINERS = [{ name: 'app', image: 'app' }];

/** A pool with ways to put pods on its node a, and to look at that node. */
async function newSite(t) {
  const pool = await newPool(t);
  const namespace = pool.id;
  await client.apply({
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: { namespace, name: 'default' },
  });
  const labels = { app: 'any' };
  const spec = {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: CONTAINERS } },
  };
  const owners = {};
  for (const kind of ['ReplicaSet', 'DaemonSet']) {
    const owner = await client.create({
      apiVersion: 'apps/v1',
      kind,
      metadata: { namespace, name: 'owner' },
      spec,
    });
    owners[kind] = [{ ...ownerReference(owner), controller: true }];
  }
  const pods = async () => (await client.list(Pod, { namespace })).items;
  const stop = (name) =>
    client.delete(reference(Pod, { namespace, name }), { gracePeriodSeconds: 0 });
  t.onTestFinished(async () => {
    for (const { metadata } of await pods()) await stop(metadata.name);
  });
  return {
    pool,
    stop,
    using: (action, more = {}) =>
      pool.template(ACTION, action.toLowerCase(), {
        spec: { template: { spec: { action, ...more } } },
      }),
    node: () => client.get(Node, { name: pool.node('a') }),
    action: async () => (await pool.objects()).find(({ kind }) => kind === ACTION.kind),
    evicted: async () =>
      (await pods()).flatMap(({ metadata }) => (metadata.deletionTimestamp ? metadata.name : [])),
    async addPod(name, owner = 'ReplicaSet', more = {}) {
      const pod = await client.create({
        apiVersion: 'v1',
        kind: 'Pod',
        metadata: { namespace, name, labels: { pod: name }, ownerReferences: owners[owner] },
        spec: { nodeName: pool.node('a'), containers: CONTAINERS, ...more },
      });
      const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
      await client.patch(pod, { merge: { status } }, { subresource: 'status' });
    },
    /** Gives a pod a budget that allows this many disruptions, as the disruption controller would. */
    async budget(name, disruptionsAllowed) {
      const budget = await client.apply({
        apiVersion: 'policy/v1',
        kind: 'PodDisruptionBudget',
        metadata: { namespace, name },
        spec: { minAvailable: 1, selector: { matchLabels: { pod: name } } },
      });
      const status = {
        observedGeneration: 1,
        disruptionsAllowed,
        desiredHealthy: 1,
        currentHealthy: 1 + disruptionsAllowed,
        expectedPods: 2,
      };
      await client.patch(budget, { merge: { status } }, { subresource: 'status' });
    },
  };
}

const result = (site) => expect.poll(site.action);
const cordonOf = async (site) => {
  const { spec, metadata } = await site.node();
  return [spec.unschedulable ?? false, CORDONED_AT in (metadata.annotations ?? {})];
};

describe('with the preset', () => {
  const operator = useOperator();

  test('Drain evicts what it may, names the rest, and lifts its cordon on recovery', async (t) => {
    const site = await newSite(t);
    const { pool } = site;
    await Promise.all([
      site.addPod('web'),
      site.addPod('agent', 'DaemonSet'),
      site.addPod('db'),
      site.addPod('bare', 'none'),
      site.addPod('scratch', 'ReplicaSet', { volumes: [{ name: 'tmp', emptyDir: {} }] }),
      site.addPod('elsewhere', 'ReplicaSet', { nodeName: pool.node('b') }),
      site.budget('db', 0),
    ]);
    await pool.watch({ remediationTemplate: await site.using('Drain') });
    expect(operator.proxy.matching({ path: '/pods' })).toEqual([]);
    await pool.fail('a');
    await result(site).toHaveCondition('Succeeded', { status: 'Unknown', reason: 'DrainBlocked' });
    expect((await site.action()).status.blockingPods).toMatchObject([
      { name: 'bare', reason: expect.stringContaining('no controller') },
      { name: 'db', reason: expect.stringContaining('disruption budget db needs 1 healthy') },
      { name: 'scratch', reason: expect.stringContaining('emptyDir') },
      { name: 'web', reason: 'it is terminating' },
    ]);
    await pool.expectEvent('DrainBlocked', `${pool.id}/db`, pool.node('a'));
    expect([await site.evicted(), await cordonOf(site)]).toEqual([['web'], [true, true]]);

    await site.budget('db', 1);
    await client.patch(await site.action(), {
      merge: { spec: { deleteEmptyDirData: true, evictUnmanagedPods: true } },
    });
    await expect.poll(site.evicted).toEqual(['bare', 'db', 'scratch', 'web']);
    await Promise.all((await site.evicted()).map(site.stop));
    await result(site).toHaveCondition('Succeeded', { status: true, reason: 'Drained' });

    await pool.recover('a');
    await pool.expectRemediated();
    expect(await cordonOf(site)).toEqual([false, false]);
    const ofPods = operator.proxy.matching({ path: '/pods' });
    expect(ofPods.filter(({ method, watch }) => method === 'DELETE' || watch)).toEqual([]);
  });

  test("another's cordon stays, whether it came before ours or took its place", async (t) => {
    const site = await newSite(t);
    const { pool } = site;
    const kubectl = (verb, short) => cluster.kubectl([verb, pool.node(short)]);
    await kubectl('cordon', 'b');
    await Promise.all([pool.fail('a'), pool.fail('b')]);
    await pool.watch({ remediationTemplate: await site.using('Drain') });
    await result(site).toHaveCondition('Succeeded', { status: true });
    await kubectl('uncordon', 'a');
    await kubectl('cordon', 'a');
    await Promise.all([pool.recover('a'), pool.recover('b')]);
    await pool.expectRemediated();
    expect(await cordonOf(site)).toEqual([true, false]);
    expect((await client.get(Node, { name: pool.node('b') })).spec.unschedulable).toBe(true);
  });

  test('Delete refuses a Node whose machine would live on, and the next step starts', async (t) => {
    const site = await newSite(t);
    const { pool } = site;
    await site.addPod('web');
    await pool.watch(steps(await site.using('Delete'), pool.reboot));
    await pool.fail('a');
    await pool.expectRemediated('a', 'a');
    expect(await site.action()).toHaveCondition('Succeeded', {
      status: false,
      reason: 'MachineWouldSurvive',
    });
    expect([await site.evicted(), await cordonOf(site)]).toEqual([[], [false, false]]);
  });

  test('a Drain that a dead kubelet holds up times out, and Delete then hands the Node to Karpenter', async (t) => {
    const site = await newSite(t);
    const { pool } = site;
    const finalizers = (list) => pool.patchNode('a', { metadata: { finalizers: list } });
    await finalizers([TERMINATION]);
    await site.addPod('web', 'ReplicaSet', { terminationGracePeriodSeconds: 1 });
    await pool.watch(steps(await site.using('Drain'), await site.using('Delete')));
    await pool.fail('a');
    await result(site).toHaveCondition('Succeeded', { message: /web \(it is terminating/ });
    const drain = await site.action();
    await client.patch(drain, {
      merge: { metadata: { annotations: { [TIMED_OUT]: timestamp(Date.now()) } } },
    });
    await expect
      .poll(() => client.get(NodeAction, drain.metadata))
      .toHaveCondition('Succeeded', { status: false, reason: 'TimedOut', message: /web/ });
    await expect.poll(async () => (await site.node()).metadata.deletionTimestamp).toBeDefined();
    expect(await site.evicted()).toEqual(['web']);
    await pool.expectEvent('NodeDeleted', 'has been deleted', pool.node('a'));

    await finalizers(null);
    await pool.expectRemediated();
    await expect
      .poll(() => pool.records())
      .toMatchObject([
        {
          outcome: 'NodeDeleted',
          steps: [{ message: expect.stringContaining('web') }, { result: 'Succeeded' }],
        },
      ]);
  });

  test('a pod is not evicted from a node that recovers while the eviction is throttled', async (t) => {
    const site = await newSite(t);
    const { pool } = site;
    await site.addPod('web');
    await pool.watch({ remediationTemplate: await site.using('Drain'), healthyDelay: '1h' });
    const throttle = operator.proxy.answer({ path: '/eviction' }, THROTTLED);
    await pool.fail('a');
    await expect.poll(() => throttle.hits.length).toBeGreaterThan(0);
    await pool.recover('a');
    throttle.clear();
    await result(site).toHaveCondition('Succeeded', { reason: 'Held', message: /healthy/ });
    expect(await site.evicted()).toEqual([]);
  });
});

test('without the preset, a check says so before any node fails', async (t) => {
  const site = await newSite(t);
  const { pool } = site;
  const ownRightsOnly = await cluster.kubeconfigWith(await remediationWatcher.rbac());
  t.onTestFinished((await startOperator({ kubeconfig: ownRightsOnly })).stop);
  await pool.create(pool.manifest({ remediationTemplate: await site.using('Drain') }));
  await expect
    .poll(pool.check)
    .toHaveCondition('Disabled', { status: true, message: /rbac.presets.nodeActions=true/ });
});

test('release lifts our cordon, frees the action, and takes our conditions off the check', async (t) => {
  const site = await newSite(t);
  const { pool } = site;
  const operator = await startOperator();
  await pool.fail('a');
  await pool.watch({
    remediationTemplate: { ...(await site.using('Drain')), namespace: 'ignored' },
  });
  await result(site).toHaveCondition('Succeeded', { status: true });
  await operator.stop();

  expect((await remediationWatcher.release({ kubeconfig })).error).toBeUndefined();
  expect(await cordonOf(site)).toEqual([false, false]);
  expect((await site.action()).metadata.finalizers).toBeUndefined();
  expect((await pool.status()).conditions.map(({ type }) => type)).toEqual(['Disabled']);
});
