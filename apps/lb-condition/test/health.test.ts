import { conditionsOf } from '@deckhands/kit';
import { MOTO_ACCOUNT } from '@deckhands/testkit';
import { test } from 'vitest';
import { FINALIZER, OPT_IN_LABEL, RECORD_ANNOTATION } from '../src/api/kinds.ts';
import { generatedName } from '../src/observe/names.ts';
import { rewrite } from './aws.ts';
import { client, createCluster, createWorld, HEALTHY, KEEP, READY, RELEASED } from './world.ts';

const typesOn = (object: unknown) => conditionsOf(object).map(({ type }) => type);

test.concurrent('health follows a classic load balancer through its life, and nothing else is written', async (t) => {
  const w = await createWorld(t);
  await w.start();
  const owner = await createCluster(w.namespace, 'shop');
  await w.create('shop');
  t.expect(await w.until('shop', HEALTHY, 'Provisioning')).toHaveCondition(HEALTHY, {
    status: false,
  });

  const balancer = await w.aws.classic('shop-apiserver');
  const empty = await w.until('shop', HEALTHY, 'NoHealthyTargets');
  t.expect(conditionsOf(empty)[0]?.severity).toBe('Info');
  t.expect(JSON.parse(empty.metadata.annotations![RECORD_ANNOTATION]!)).toEqual({
    account: MOTO_ACCOUNT,
    region: w.region,
    cluster: 'shop',
    primary: { api: 'classic', name: 'shop-apiserver' },
  });
  const status = { initialization: { controlPlaneInitialized: true } };
  await client.patch(owner, { merge: { status } }, { subresource: 'status' });
  await t.expect.poll(async () => conditionsOf(await w.get('shop'))[0]?.severity).toBe('Error');

  await balancer.register();
  await w.until('shop', HEALTHY, 'True');
  await balancer.remove();
  const lost = await w.until('shop', HEALTHY, 'NotFound');
  t.expect(typesOn(lost)).toEqual([HEALTHY]);
  t.expect(lost.metadata.finalizers).not.toContain(FINALIZER);
});

test.concurrent('an NLB with a hashed name is healthy only by its API targets, and so is the secondary', async (t) => {
  const w = await createWorld(t);
  const name = 'org-acme-production-eu-west-1';
  const primary = await w.aws.v2(generatedName('v2', w.namespace, name));
  const api = await primary.listen('apiserver-target-a');
  await (await primary.listen('additional-listener-a', { port: 22_623 })).register();
  const secondary = await w.aws.v2('inner', { scheme: 'internal' });
  const inner = await secondary.listen('apiserver-target-b');
  await w.start();
  await w.create(name, {
    spec: {
      controlPlaneLoadBalancer: { loadBalancerType: 'nlb' },
      secondaryControlPlaneLoadBalancer: {
        name: 'inner',
        loadBalancerType: 'nlb',
        scheme: 'internal',
      },
    },
  });

  await t.expect
    .poll(() => w.get(name))
    .toHaveCondition(HEALTHY, { message: /-k8s has no healthy API/ });
  await api.register();
  await t.expect
    .poll(() => w.get(name))
    .toHaveCondition(HEALTHY, { message: /inner has no healthy API/ });
  await inner.register();
  t.expect(await w.until(name, HEALTHY, 'True')).toHaveCondition(HEALTHY, { reason: 'AsExpected' });
});

test.concurrent("another manager's ALB is found by the endpoint, and returns to True after a failure", async (t) => {
  const w = await createWorld(t);
  const balancer = await w.aws.v2('made-elsewhere', { type: 'application', scheme: 'internal' });
  await (await balancer.listen('any', { port: 443 })).register();
  let state = 'provisioning';
  w.intercept(
    'DescribeLoadBalancers',
    rewrite((body) => body.replace(/<Code>(active|provisioning)</, `<Code>${state}<`)),
  );
  await w.start();
  const controlPlaneEndpoint = { host: balancer.dnsName.toUpperCase(), port: 443 };
  await w.create('edge', { external: true, labelled: true, spec: { controlPlaneEndpoint } });

  t.expect(await w.until('edge', READY, 'WaitForDNSName')).toHaveCondition(HEALTHY, {
    reason: 'Provisioning',
  });
  state = 'failed';
  t.expect(await w.until('edge', READY, 'LoadBalancerFailed')).toHaveCondition(HEALTHY, {
    reason: 'Failed',
  });
  state = 'active_impaired';
  t.expect(await w.until('edge', READY, 'True')).toHaveCondition(HEALTHY, { reason: 'Impaired' });
  state = 'active';
  t.expect(typesOn(await w.until('edge', HEALTHY, 'True'))).toEqual([HEALTHY, READY]);
});

test.concurrent("a namesake left by an earlier cluster is a Mismatch, and is not recorded as this one's", async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('shop-apiserver', { scheme: 'internal' });
  await w.start();
  await w.create('shop');
  const seen = await w.until('shop', HEALTHY, 'Mismatch');
  t.expect(seen).toHaveCondition(HEALTHY, { message: /scheme internal, not internet-facing/ });
  t.expect(seen.metadata.annotations?.[RECORD_ANNOTATION]).toBeUndefined();
});

test.concurrent('the label brings LoadBalancerReady and the finalizer, and takes them away again', async (t) => {
  const w = await createWorld(t);
  await w.start();
  const spec = { controlPlaneLoadBalancer: { loadBalancerType: 'disabled' } };
  await w.create('edge', { external: true, spec });
  t.expect(typesOn(await w.until('edge', HEALTHY, 'Disabled'))).toEqual([HEALTHY]);

  await w.patch('edge', { metadata: { labels: { [OPT_IN_LABEL]: 'true' } } });
  const waiting = await w.until('edge', READY, 'WaitForExternalControlPlaneEndpoint');
  t.expect(waiting.metadata.finalizers).toContain(FINALIZER);
  await w.patch('edge', { spec: { controlPlaneEndpoint: { host: 'api.example.com', port: 443 } } });
  await w.until('edge', READY, 'True');

  await w.patch('edge', { metadata: { labels: { [OPT_IN_LABEL]: null } } });
  await t.expect.poll(async () => (await w.get('edge')).metadata.finalizers).toEqual([KEEP]);
  t.expect(typesOn(await w.get('edge'))).toEqual([HEALTHY]);
});

test.concurrent('both kinds of pause stop every write, the finalizer too, until they end', async (t) => {
  const w = await createWorld(t);
  const owner = await createCluster(w.namespace, 'by-cluster', true);
  const paused = [
    await w.create('by-cluster', { labelled: true }),
    await w.create('by-annotation', {
      labelled: true,
      annotations: { 'cluster.x-k8s.io/paused': '' },
    }),
  ];
  await w.start();
  await t.expect.poll(() => w.logs.join()).toMatch(/Its Cluster is paused/);
  await w.create('running');
  await w.until('running', HEALTHY, 'Provisioning');
  for (const before of paused) t.expect(await w.get(before.metadata.name)).toEqual(before);

  await client.patch(owner, { merge: { spec: { paused: false } } });
  await w.patch('by-annotation', {
    metadata: { annotations: { 'cluster.x-k8s.io/paused': null } },
  });
  for (const { metadata } of paused) {
    const resumed = await w.until(metadata.name, HEALTHY, 'Provisioning');
    t.expect(resumed.metadata.finalizers).toContain(FINALIZER);
  }
});

test.concurrent('a malformed AWSCluster names its field, and a restored one loses its release', async (t) => {
  const w = await createWorld(t);
  await w.start();
  await w.create('region', { spec: { region: 'Not a region' } });
  await w.create('record', { annotations: { [RECORD_ANNOTATION]: '{' } });
  const relic = { type: RELEASED, status: 'True', lastTransitionTime: '2026-01-01T00:00:00Z' };
  await w.create('restored', { status: { conditions: [relic] } });
  t.expect(await w.until('region', HEALTHY, 'InvalidSpec')).toHaveCondition(HEALTHY, {
    status: 'Unknown',
    message: 'AWSCluster.spec.region: not an AWS region',
  });
  const kept = await w.until('record', HEALTHY, 'InvalidRecord');
  t.expect(kept.metadata.annotations?.[RECORD_ANNOTATION]).toBe('{');
  t.expect(typesOn(await w.until('restored', HEALTHY, 'Provisioning'))).toEqual([HEALTHY]);
});

test.concurrent('beside a writer that patches as CAPA does, no condition is lost and the writes end', async (t) => {
  const w = await createWorld(t);
  const balancer = await w.aws.classic('shop-apiserver');
  await w.start();
  await w.create('shop', { labelled: true });
  const theirs = Array.from({ length: 12 }, (_, index) => `Step${index}Ready`);
  for (const [index, type] of theirs.entries()) {
    const isUp = index % 4 >= 2;
    await Promise.all([
      w.capaSets('shop', type, 'True'),
      isUp ? balancer.register() : balancer.deregister(),
    ]);
    await w.capaSets('shop', READY, 'False', type);
    if (index % 2 === 1) await w.until('shop', HEALTHY, isUp ? 'True' : 'False');
  }
  await w.capaSets('shop', READY, 'True');

  const settled = await w.get('shop');
  t.expect(typesOn(settled).toSorted()).toEqual([HEALTHY, READY, ...theirs].toSorted());
  await w.afterMore('DescribeInstanceHealth', 3);
  t.expect(await w.get('shop')).toEqual(settled);
});
