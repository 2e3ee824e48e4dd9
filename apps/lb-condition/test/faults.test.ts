import { conditionsOf } from '@deckhands/kit';
import { awsError, awsFaults, startProxy, type AwsHandler } from '@deckhands/testkit';
import { test } from 'vitest';
import { CAPA_FINALIZER, FINALIZER, OPT_IN_LABEL, RECORD_ANNOTATION } from '../src/api/kinds.ts';
import { capaTag, rewrite } from './aws.ts';
import { createWorld, HEALTHY, KEEP, kubeconfig, READY, RELEASED } from './world.ts';

const { deny, drop, empty, silence, throttle, unavailable } = awsFaults;
const faults: [name: string, handler: AwsHandler, reason: string][] = [
  ['throttling', throttle, 'Throttled'],
  ['denial', deny, 'AccessDenied'],
  ['a server error', unavailable, 'RequestFailed'],
  ['a dropped connection', drop, 'RequestFailed'],
  ['an empty HTTP 200', empty, 'RequestFailed'],
];

test.concurrent.for(faults)(
  '%s gives Unknown and never Deleted, even when the load balancer has gone',
  async ([, handler, reason], t) => {
    const w = await createWorld(t);
    const balancers = [
      await w.aws.classic('edge-apiserver'),
      await w.aws.classic('shop-apiserver', { tags: capaTag('shop') }),
    ];
    await w.start({ 'grace-period': '300ms' });
    await w.create('edge', { external: true, labelled: true });
    await w.create('shop', { labelled: true });
    await w.until('edge', READY, 'True');
    await w.until('shop', HEALTHY, 'NoHealthyTargets');

    const recover = w.intercept('Describe', handler);
    await w.capaSets('shop', READY, 'False', 'Deleting');
    await Promise.all([
      w.remove('edge'),
      w.remove('shop'),
      ...balancers.map((each) => each.remove()),
    ]);
    await w.dropFinalizer('shop', CAPA_FINALIZER);
    for (const name of ['edge', 'shop']) {
      await w.until(name, RELEASED, reason);
      const unknown = await w.until(name, HEALTHY, reason);
      t.expect(unknown).toHaveCondition(
        READY,
        name === 'edge' ? { status: 'Unknown' } : { reason: 'Deleting' },
      );
      t.expect(unknown.metadata.finalizers).toContain(FINALIZER);
      t.expect(JSON.stringify(conditionsOf(unknown))).not.toMatch(/testing|Request \w+-/);
    }

    recover();
    for (const name of ['edge', 'shop']) await w.until(name, READY, 'Deleted');
  },
);

test.concurrent('an answer that leaves something out proves nothing', async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  await w.start({ 'grace-period': '0' });
  await w.create('shop');
  const emptied = (list: string) =>
    rewrite((body) => body.replace(new RegExp(`<${list}>.*</${list}>`, 's'), `<${list}/>`));
  const isUnknown = async (action: string, handler: AwsHandler, message: RegExp) => {
    const recover = w.intercept(action, handler);
    await t.expect
      .poll(() => w.get('shop'))
      .toHaveCondition(HEALTHY, { status: 'Unknown', message });
    recover();
  };

  await isUnknown('DescribeInstanceHealth', empty, /without a list/);
  await isUnknown('DescribeLoadBalancers', emptied('LoadBalancerDescriptions'), /nor said/);
  await w.remove('shop');
  await isUnknown('DescribeTags', emptied('TagDescriptions'), /left a resource out/);
});

test.concurrent('a load balancer that goes between the list and its health call is not Ready', async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('edge-apiserver');
  await w.start();
  await w.create('edge', { external: true, labelled: true });
  await w.until('edge', READY, 'True');
  w.intercept('DescribeInstanceHealth', awsError(400, 'LoadBalancerNotFound'));
  t.expect(await w.until('edge', HEALTHY, 'NotFound')).toHaveCondition(READY, { status: false });
});

test.concurrent('conditions stay true to AWS while the record is refused, and it is saved later', async (t) => {
  const w = await createWorld(t);
  const balancer = await w.aws.classic('shop-apiserver');
  await w.start();
  await w.create('shop', { annotations: { 'example.com/big': 'x'.repeat(256 * 1024 - 50) } });
  await w.until('shop', HEALTHY, 'NoHealthyTargets');
  await balancer.register();
  await w.until('shop', HEALTHY, 'True');
  await t.expect.poll(w.events).toEqual([t.expect.stringMatching(/^Warning RecordNotSaved.*long/)]);

  await w.patch('shop', { metadata: { annotations: { 'example.com/big': null } } });
  await t.expect
    .poll(async () => (await w.get('shop')).metadata.annotations?.[RECORD_ANNOTATION])
    .toContain('shop-apiserver');
});

test.concurrent('within the grace period, twenty throttled clusters keep their conditions and cost no write', async (t) => {
  const w = await createWorld(t);
  const names = Array.from({ length: 20 }, (_, index) => `c${index}`);
  for (const name of names) await Promise.all([w.aws.classic(`${name}-apiserver`), w.create(name)]);
  await w.start({ 'grace-period': '1h' });
  const before = await Promise.all(names.map((name) => w.until(name, HEALTHY, 'NoHealthyTargets')));

  w.intercept('Describe', throttle);
  const warned = async () =>
    (await w.events()).filter((line) => line.startsWith('Warning Throttled'));
  await t.expect.poll(warned).toHaveLength(20);
  await w.afterMore('DescribeLoadBalancers', 4);
  t.expect(await Promise.all(names.map(w.get))).toEqual(before);
});

test.concurrent('silence gives Timeout, and the deadline still ends the hold', async (t) => {
  const w = await createWorld(t);
  w.intercept('', silence);
  await w.start({ 'aws-timeout': '200ms', 'finalizer-deadline': '1s' });
  await w.create('edge', { external: true, labelled: true });
  await w.until('edge', READY, 'Timeout');
  await w.remove('edge');
  await t.expect.poll(async () => (await w.get('edge')).metadata.finalizers).toEqual([KEEP]);
  t.expect(await w.get('edge')).toHaveCondition(RELEASED, { status: 'Unknown', reason: 'Timeout' });
});

test.concurrent('a silent account delays no other, even with more clusters than workers', async (t) => {
  const w = await createWorld(t);
  const identityRef = await w.role('slow', '111111111111');
  w.intercept('Describe', silence, ({ accessKeyId }) => accessKeyId !== 'testing');
  for (let index = 0; index < 10; index++)
    await w.create(`slow${index}`, { spec: { identityRef } });
  await w.start({ 'aws-timeout': '1h' });
  await t.expect.poll(() => w.calls('Describe').length).toBeGreaterThan(0);

  await w.create('quick');
  await w.until('quick', HEALTHY, 'Provisioning');
  await w.aws.classic('quick-apiserver');
  await w.until('quick', HEALTHY, 'NoHealthyTargets');
  t.expect(conditionsOf(await w.get('slow0'))).toEqual([]);
});

test.concurrent('when several calls are refused, the message does not depend on which is first', async (t) => {
  const w = await createWorld(t);
  await w.create('shop');
  await w.remove('shop');
  w.intercept('DescribeTargetGroups', deny);
  w.intercept('DescribeLoadBalancers', async (call, forward) => {
    await forward();
    return deny(call, forward);
  });
  await w.start();
  t.expect(await w.until('shop', RELEASED, 'AccessDenied')).toHaveCondition(RELEASED, {
    message: /DescribeLoadBalancers/,
  });
});

test.concurrent("one cluster's refused call leaves the others in its round answered", async (t) => {
  const w = await createWorld(t);
  for (const name of ['a', 'b', 'c'])
    await Promise.all([w.aws.classic(`${name}-apiserver`), w.create(name)]);
  w.intercept(
    'DescribeInstanceHealth',
    deny,
    ({ params }) => params.get('LoadBalancerName') === 'b-apiserver',
  );
  await w.start();
  t.expect(await w.until('b', HEALTHY, 'AccessDenied')).toHaveCondition(HEALTHY, {
    message: 'AWS refused elasticloadbalancing:DescribeInstanceHealth (AccessDenied)',
  });
  for (const name of ['a', 'c']) await w.until(name, HEALTHY, 'NoHealthyTargets');
});

test.concurrent('while Clusters cannot be read, no True stands, and no finalizer is added or lifted', async (t) => {
  const w = await createWorld(t);
  const kubernetes = await startProxy(kubeconfig);
  t.onTestFinished(() => kubernetes.stop());
  await w.start({ 'finalizer-deadline': '0', 'grace-period': '0' }, kubernetes.kubeconfig);
  const spec = { controlPlaneLoadBalancer: { loadBalancerType: 'disabled' } };
  const names = ['joining', 'leaving', 'deleted'];
  for (const name of names) await w.create(name, { spec, labelled: name !== 'joining' });
  for (const name of names) await w.until(name, HEALTHY, 'True');
  const held = async () =>
    (await Promise.all(names.map(w.get))).map(({ metadata }) =>
      metadata.finalizers?.includes(FINALIZER),
    );

  const refused = kubernetes.answer({ path: '/clusters' }, { status: 403 });
  kubernetes.resetConnections({ path: '/clusters' });
  for (const name of names) await w.until(name, HEALTHY, 'ClusterUnreadable');
  await w.patch('joining', { metadata: { labels: { [OPT_IN_LABEL]: 'true' } } });
  await w.patch('leaving', { metadata: { labels: { [OPT_IN_LABEL]: null } } });
  await w.remove('deleted');
  // Changes are handled in order, so the three have had their runs when this one has.
  const relic = { type: HEALTHY, status: 'True', lastTransitionTime: '2026-01-01T00:00:00Z' };
  await w.create('later', { spec, status: { conditions: [relic] } });
  await w.until('later', HEALTHY, 'ClusterUnreadable');
  t.expect(await held()).toEqual([false, true, true]);

  refused.clear();
  await t.expect.poll(held).toEqual([true, false, false]);
  await w.until('joining', HEALTHY, 'True');
});

// Alone, because its 100 pages come one after another, and each would queue behind other tests.
test('a list that never ends proves nothing', async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  await w.start({ 'grace-period': '0' });
  await w.create('shop');
  await w.until('shop', HEALTHY, 'NoHealthyTargets');
  const result =
    '<DescribeTargetGroupsResult><TargetGroups/><NextMarker>again</NextMarker></DescribeTargetGroupsResult>';
  w.intercept('DescribeTargetGroups', () => ({
    status: 200,
    body: `<Response>${result}</Response>`,
  }));
  await w.remove('shop');
  await t.expect
    .poll(() => w.get('shop'))
    .toHaveCondition(HEALTHY, { status: 'Unknown', message: /more than 100 pages/ });
});
