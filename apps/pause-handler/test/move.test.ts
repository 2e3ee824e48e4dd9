import { installChart } from '@deckhands/charts/vitest';
import { connect } from '@deckhands/kit';
import { startControlPlane } from '@deckhands/testkit';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { crds, inPackage } from './crds.ts';
import {
  annotation,
  BLOCK_MOVE,
  CLUSTER_NAME,
  condition,
  ownedBy,
  POLICY,
  prod,
  rule,
  sandbox,
  setUp,
  start,
} from './support.ts';
import { values } from './values.ts';

const shared = setUp();
const KEDA = 'autoscaling.keda.sh/paused';
const V1BETA1 = 'cluster.x-k8s.io/v1beta1';

// The second management cluster serves only v1beta1, so that version is tested too.
const second = {};
beforeAll(async () => {
  second.cluster = await startControlPlane({
    crds: await crds(inPackage('test/crds/cluster-v1beta1.yaml')),
    controllerManager: true,
  });
  second.client = await connect({ kubeconfig: second.cluster.kubeconfig });
  const { kubeconfig } = await installChart(second.cluster, 'pause-handler', values);
  second.operator = await start(kubeconfig);
});
afterAll(async () => {
  await second.operator?.stop();
  second.client?.close();
  await second.cluster?.stop();
});

test.concurrent('a move waits for the pause, leaves the originals held, and restores the copies', async () => {
  const from = await shared.sandbox();
  await second.client.create({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: from.namespace },
  });
  const to = await sandbox(second.cluster, second.client, from.namespace);
  const cluster = await from.make('Cluster', 'prod');
  const labels = { [CLUSTER_NAME]: 'prod' };
  const owned = { labels, ownerReferences: ownedBy(cluster, false) };
  const other = await from.make('ScaledObject', 'other', {
    ...owned,
    annotations: { [KEDA]: 'false' },
  });
  const scaler = await from.make('ScaledObject', 'scaler', owned);
  const leftBehind = await from.make('ResourceGroup', 'left', { labels });
  const policy = await from.policy({
    source: prod,
    blockMove: true,
    targets: [rule('ResourceGroup'), rule('ScaledObject')],
  });

  // clusterctl finds the policy by its CRD's label and its owner, and notes block-move before it pauses.
  const crd = await shared.client.get(
    { group: 'apiextensions.k8s.io', kind: 'CustomResourceDefinition' },
    { name: 'pausepolicies.deckhands.dev' },
  );
  expect(crd.metadata.labels).toHaveProperty(['clusterctl.cluster.x-k8s.io']);
  const armed = await from.until(policy, (latest) =>
    expect(annotation(latest, BLOCK_MOVE)).toBeDefined(),
  );
  expect(armed.metadata.ownerReferences).toMatchObject([{ uid: cluster.metadata.uid }]);
  const warning = { object: 'ResourceGroup.resources.azure.com', reason: 'NotMovable' };
  await from.until(policy, ({ status }) =>
    expect(status.problems).toContainEqual(expect.objectContaining(warning)),
  );

  // kubernetes-sigs/cluster-api#8473: a slow pause holds the move back.
  await from.setPaused(cluster, true);
  await from.expectCondition(policy, 'Paused', false, 'Waiting');
  await from.until(policy, ({ status }) => expect(status.held).toBe(3));
  await from.make('ResourceGroup', 'witness', { labels });
  const waiting = await from.until(policy, ({ status }) => expect(status.held).toBe(4));
  expect(annotation(waiting, BLOCK_MOVE)).toBeDefined();
  for (const each of [other, scaler]) await from.setStatus(each, condition('Paused', 'True'));
  await from.until(policy, (latest) => expect(annotation(latest, BLOCK_MOVE)).toBeUndefined());

  // Copies are made owners first, with new uids and no status.
  const copy = async (original, changes = {}, owner) => {
    const { status: _, metadata, ...rest } = await from.get(original);
    const ownerReferences = owner && ownedBy(owner, false);
    const fresh = { ...metadata, uid: undefined, resourceVersion: undefined, ownerReferences };
    return to.client.create({ ...rest, ...changes, metadata: fresh });
  };
  const newCluster = await copy(cluster, { apiVersion: V1BETA1 });
  const newPolicy = await copy(policy, {}, newCluster);
  const copies = [await copy(other, {}, newCluster), await copy(scaler, {}, newCluster)];
  await to.until(newPolicy, ({ status }) => expect(status.held).toBe(2));

  // Originals go children first, each with its annotations replaced.
  const value = { 'clusterctl.cluster.x-k8s.io/delete-for-move': '' };
  for (const original of [other, scaler, policy, cluster]) {
    await from.client.patch(original, {
      json: [{ op: 'add', path: '/metadata/annotations', value }],
    });
    await from.client.delete(original);
    await from.expectGone(original);
  }
  expect(annotation(await from.get(leftBehind), POLICY)).toBe('skip');

  await to.setPaused(newCluster, null);
  await to.expectResumed(newPolicy);
  const [newOther, newScaler] = await Promise.all(copies.map(to.get));
  expect(newOther.metadata.annotations).toEqual({ [KEDA]: 'false' });
  expect(newScaler.metadata.annotations).toBeUndefined();
  await to.until(newPolicy, (latest) => expect(annotation(latest, BLOCK_MOVE)).toBeDefined());
});

// kubernetes-sigs/cluster-api-provider-azure#6658
test.concurrent('a move that would delete a target is held, until it is mended and begun again', async () => {
  const box = await shared.sandbox();
  const cluster = await box.make('Cluster', 'prod');
  const labels = { [CLUSTER_NAME]: 'prod' };
  const scaler = await box.make('ScaledObject', 'owner', { ownerReferences: ownedBy(cluster) });
  const job = await box.make('CronJob', 'job', { labels, ownerReferences: ownedBy(scaler) });
  const policy = await box.policy({ source: prod, blockMove: true, targets: [rule('CronJob')] });
  await box.expectCondition(policy, 'Ready', false, 'NotMovable');
  await box.expectProblem(policy, 'NotMovable', /would delete CronJob .*job/);
  await box.setPaused(cluster, true);
  await box.expectPaused(policy);

  await box.patch(job, { metadata: { ownerReferences: null } });
  const mended = await box.expectProblem(policy, 'NotMovable', /leave CronJob .*job behind/);
  expect(annotation(mended, BLOCK_MOVE)).toBe('until-resumed');
  await box.setPaused(cluster, false);
  await box.expectCondition(policy, 'Ready', true);
  await box.setPaused(cluster, true);
  await box.until(policy, (latest) => expect(annotation(latest, BLOCK_MOVE)).toBeUndefined());
});

test.concurrent('a policy that is deleted for a move releases nothing', async () => {
  const box = await shared.sandbox();
  await box.make('Cluster', 'prod', { spec: { paused: true } });
  const job = await box.make('CronJob', 'job', { labels: { [CLUSTER_NAME]: 'prod' } });
  const policy = await box.policy({ source: prod, targets: [rule('CronJob')] });
  await box.expectPaused(policy);
  await box.annotate(policy, { 'clusterctl.cluster.x-k8s.io/delete-for-move': '' });
  await box.client.delete(policy);
  await box.expectGone(policy);
  expect(await box.suspendOf(job)).toBe(true);
});

test.concurrent('turning blockMove off removes the annotation and the owner', async () => {
  const box = await shared.sandbox();
  await box.make('Cluster', 'prod');
  const policy = await box.policy({ source: prod, blockMove: true, targets: [rule('CronJob')] });
  await box.until(policy, ({ metadata }) => expect(metadata.ownerReferences).toHaveLength(1));
  await box.patch(policy, { spec: { blockMove: false } });
  const { metadata } = await box.until(policy, (latest) =>
    expect(latest.metadata.annotations).toBeUndefined(),
  );
  expect(metadata.ownerReferences).toBeUndefined();
});

test.concurrent('a Cluster that is no longer followed is no longer the owner', async () => {
  const box = await shared.sandbox();
  await box.make('Cluster', 'prod');
  const policy = await box.policy({ source: prod, blockMove: true, targets: [rule('CronJob')] });
  await box.until(policy, ({ metadata }) => expect(metadata.ownerReferences).toHaveLength(1));
  await box.patch(policy, { spec: { source: { name: 'next' } } });
  await box.until(policy, ({ metadata }) => expect(metadata.ownerReferences).toBeUndefined());
});

test.concurrent('a v1beta1 Cluster pauses and resumes its targets', async () => {
  const box = await sandbox(second.cluster, second.client);
  const metadata = { name: 'prod', namespace: box.namespace };
  const cluster = await box.client.create({ apiVersion: V1BETA1, kind: 'Cluster', metadata });
  const job = await box.make('CronJob', 'job', { labels: { [CLUSTER_NAME]: 'prod' } });
  const policy = await box.policy({ source: prod, targets: [rule('CronJob')] });
  await box.setPaused(cluster, true);
  await box.expectPaused(policy);
  expect(await box.suspendOf(job)).toBe(true);
  await box.setPaused(cluster, null);
  await box.expectResumed(policy);
  await box.expectUntouched(job);
});
