import { awsError, awsFaults, MOTO_ACCOUNT } from '@deckhands/testkit';
import { test } from 'vitest';
import { CAPA_FINALIZER, ESCAPE_ANNOTATION, FINALIZER, OPT_IN_LABEL } from '../src/api/kinds.ts';
import { capaTag, lag, rewrite } from './aws.ts';
import { createWorld, HEALTHY, KEEP, READY, RELEASED, type World } from './world.ts';

/** A labelled cluster that CAPA has begun to delete. */
async function deletingShop(w: World, shape: Parameters<World['create']>[1] = {}) {
  await w.create('shop', { labelled: true, ...shape });
  await w.until('shop', HEALTHY, 'NoHealthyTargets');
  await w.remove('shop');
  await w.capaSets('shop', READY, 'False', 'Deleting');
}

const finalizersOf = async (w: World, name: string) => (await w.get(name)).metadata.finalizers;

test.concurrent('an unlabelled cluster that CAPA left at Deleting reaches Deleted once AWS agrees, and stays', async (t) => {
  const w = await createWorld(t);
  const balancer = await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  await w.start({ 'grace-period': '0' });
  const endLag = w.intercept('Describe', lag());
  await deletingShop(w, { labelled: false });
  await w.until('shop', RELEASED, 'ResourcesRemain');

  await balancer.remove();
  await w.dropFinalizer('shop', CAPA_FINALIZER);
  await t.expect
    .poll(w.events)
    .toContainEqual(t.expect.stringMatching(/^Warning LoadBalancersLeft/));
  t.expect(await w.get('shop')).toHaveCondition(READY, { reason: 'Deleting' });
  endLag();
  const done = await w.until('shop', READY, 'Deleted');
  t.expect(done).toHaveCondition(RELEASED, { status: true });

  w.intercept('Describe', awsFaults.deny);
  await t.expect.poll(w.events).toContainEqual(t.expect.stringMatching(/^Warning AccessDenied/));
  await w.afterMore('DescribeTargetGroups', 2);
  t.expect(await w.get('shop')).toEqual(done);
});

test.concurrent("a Service's load balancers and target groups are named until each has gone", async (t) => {
  const w = await createWorld(t);
  const api = await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  const old = await w.aws.classic('svc-old', { tags: { 'kubernetes.io/cluster/shop': 'owned' } });
  const tags = { 'elbv2.k8s.aws/cluster': 'shop' };
  const nlb = await w.aws.v2('svc-nlb', { tags });
  const group = await nlb.listen('svc-group', { tags, port: 443 });
  await w.aws.classic('not-ours', { tags: { 'kubernetes.io/cluster/shop2': 'owned' } });
  await w.aws.classic('shared', { tags: { 'kubernetes.io/cluster/shop': 'shared' } });
  await w.start();
  await deletingShop(w);
  const says = (names: string) =>
    t.expect
      .poll(() => w.get('shop'))
      .toHaveCondition(RELEASED, {
        status: false,
        message: `Still in account ${MOTO_ACCOUNT}, region ${w.region}: ${names}`,
      });

  await api.remove();
  await says('load balancer svc-nlb, load balancer svc-old, target group svc-group');
  await Promise.all([old.remove(), nlb.remove(), w.dropFinalizer('shop', CAPA_FINALIZER)]);
  await says('target group svc-group');
  t.expect((await w.until('shop', READY, 'Deleted')).metadata.finalizers).toContain(FINALIZER);
  await group.remove();
  await t.expect.poll(() => finalizersOf(w, 'shop')).toEqual([KEEP]);
  t.expect(await w.get('shop')).toHaveCondition(RELEASED, { status: true, reason: 'AsExpected' });
});

test.concurrent("a cluster of the same name in another VPC does not hold this one's deletion", async (t) => {
  const w = await createWorld(t);
  await w.aws.v2('their-service', { tags: { 'kubernetes.io/cluster/shop': 'owned' } });
  await w.start();
  const spec = {
    network: { vpc: { id: 'vpc-0123' } },
    controlPlaneLoadBalancer: { loadBalancerType: 'disabled' },
  };
  await w.create('shop', { spec, finalizers: [KEEP] });
  await w.until('shop', HEALTHY, 'Disabled');
  await w.remove('shop');
  t.expect(await w.until('shop', READY, 'Deleted')).toHaveCondition(RELEASED, { status: true });
});

test.concurrent("a namesake's live API load balancer is no leftover, and does not hold the finalizer", async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  await w.start();
  await w.create('shop', { labelled: true, spec: { network: { vpc: { id: 'vpc-0123' } } } });
  await w.until('shop', HEALTHY, 'Mismatch');
  await w.remove('shop');
  await w.dropFinalizer('shop', CAPA_FINALIZER);
  await t.expect.poll(() => finalizersOf(w, 'shop')).toEqual([KEEP]);
  t.expect(await w.get('shop')).toHaveCondition(RELEASED, { status: true, reason: 'AsExpected' });
  t.expect((await w.events()).join()).not.toContain('shop-apiserver');
  t.expect(await w.leftoverSeries()).toEqual([]);
});

test.concurrent('a namesake that only its scheme tells apart is not named, and nor is its target group', async (t) => {
  const w = await createWorld(t);
  const tags = capaTag('shop');
  await (await w.aws.v2('api', { tags, scheme: 'internal' })).listen('theirs', { tags });
  await w.start();
  const controlPlaneLoadBalancer = { name: 'api', loadBalancerType: 'nlb' };
  await w.create('shop', { spec: { controlPlaneLoadBalancer } });
  await w.until('shop', HEALTHY, 'Mismatch');
  await w.remove('shop');
  await w.until('shop', RELEASED, 'NeverSeen');
  t.expect(await w.leftoverSeries()).toEqual([]);
});

test.concurrent('a load balancer that the user brought is retained, and never called Deleted', async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('brought');
  await w.start();
  await deletingShop(w, { spec: { controlPlaneLoadBalancer: { name: 'brought' } } });
  await w.dropFinalizer('shop', CAPA_FINALIZER);
  await t.expect.poll(() => finalizersOf(w, 'shop')).toEqual([KEEP]);
  const done = await w.get('shop');
  t.expect(done).toHaveCondition(RELEASED, {
    status: true,
    reason: 'Retained',
    message: /brought/,
  });
  t.expect(done).toHaveCondition(READY, { reason: 'Deleting' });
});

test.concurrent('the release is saved before the last finalizer goes, and only after the secondary has', async (t) => {
  const w = await createWorld(t);
  const primary = await w.aws.v2('outer');
  const secondary = await w.aws.v2('inner', { scheme: 'internal' });
  await w.start();
  const spec = {
    controlPlaneLoadBalancer: { name: 'outer', loadBalancerType: 'nlb' },
    secondaryControlPlaneLoadBalancer: {
      name: 'inner',
      loadBalancerType: 'nlb',
      scheme: 'internal',
    },
  };
  await w.create('edge', { external: true, labelled: true, finalizers: [], spec });
  await w.until('edge', READY, 'True');
  await w.remove('edge');
  await primary.remove();
  await t.expect
    .poll(() => w.get('edge'))
    .toHaveCondition(RELEASED, { message: /: load balancer inner$/ });
  const held = await w.get('edge');
  t.expect(held).toHaveCondition(READY, { reason: 'Deleting' });

  await secondary.remove();
  t.expect(await w.lastStateOf(held)).toHaveCondition(READY, { reason: 'Deleted' });
  await t.expect
    .poll(w.events)
    .toContainEqual(t.expect.stringMatching(/^Normal LoadBalancersReleased/));
  t.expect(w.logs.filter((line) => /"level":(50|"error")/.test(line))).toEqual([]);
});

test.concurrent('not-found proves nothing for a name never seen, and the escape annotation ends the wait', async (t) => {
  const w = await createWorld(t);
  await w.start();
  await w.create('edge', { external: true, labelled: true });
  await w.until('edge', READY, 'WaitForDNSName');
  await w.remove('edge');
  const unproven = await w.until('edge', RELEASED, 'NeverSeen');
  t.expect(unproven).toHaveCondition(READY, { status: 'Unknown', reason: 'NeverSeen' });
  await w.afterMore('DescribeTargetGroups', 2);
  t.expect(await finalizersOf(w, 'edge')).toContain(FINALIZER);

  await w.patch('edge', { metadata: { annotations: { [ESCAPE_ANNOTATION]: 'true' } } });
  await t.expect.poll(() => finalizersOf(w, 'edge')).toEqual([KEEP]);
  t.expect(await w.get('edge')).toHaveCondition(RELEASED, { status: 'Unknown' });
});

test.concurrent('an opt-out and a deletion that are seen together leave no True behind', async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('edge-apiserver');
  const operator = await w.start();
  await w.create('edge', { external: true, labelled: true });
  await w.until('edge', READY, 'True');
  await operator.stop();
  await w.patch('edge', { metadata: { labels: { [OPT_IN_LABEL]: null } } });
  await w.remove('edge');
  await w.start();
  await t.expect.poll(() => finalizersOf(w, 'edge')).toEqual([KEEP]);
  t.expect(await w.get('edge')).toHaveCondition(READY, { reason: 'Deleting' });
});

test.concurrent('at the deadline the AWSCluster goes, and its Event and metric stay until the leftovers do not', async (t) => {
  const w = await createWorld(t);
  const balancer = await w.aws.classic('edge-apiserver');
  await w.start({ 'finalizer-deadline': '2s' });
  await w.create('edge', { external: true, labelled: true, finalizers: [] });
  await w.until('edge', READY, 'True');
  await w.remove('edge');

  await t.expect.poll(() => w.get('edge')).toBeUndefined();
  await t.expect
    .poll(w.events)
    .toContainEqual(
      t.expect.stringMatching(
        /^Warning WaitAbandoned: .* deadline .* load balancer edge-apiserver$/,
      ),
    );
  await w.afterMore('DescribeTags', 2);
  t.expect(await w.leftoverSeries()).toEqual([
    `deckhands_load_balancer_leftovers{namespace="${w.namespace}",name="edge",account="${MOTO_ACCOUNT}",region="${w.region}"} 1`,
  ]);
  await balancer.remove();
  await t.expect.poll(w.leftoverSeries).toEqual([]);
});

test.concurrent('a load balancer that a list leaves out is not taken for deleted', async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  await w.start();
  const emptied = rewrite((body) =>
    body.replace(/(<LoadBalancerDescriptions>).*(<\/LoadBalancerDescriptions>)/s, '$1$2'),
  );
  w.intercept('DescribeLoadBalancers', emptied, ({ params }) => params.has('PageSize'));
  await deletingShop(w, { finalizers: [KEEP] });
  const seen = await w.until('shop', RELEASED, 'ResourcesRemain');
  t.expect(seen).toHaveCondition(READY, { reason: 'Deleting' });
});

test.concurrent("a resource that goes between the list and its tags does not hide its batch's others", async (t) => {
  const w = await createWorld(t);
  const tags = { 'kubernetes.io/cluster/shop': 'owned' };
  for (const name of ['shop-apiserver', 'going', 'staying']) await w.aws.classic(name, { tags });
  w.intercept('DescribeTags', awsError(400, 'LoadBalancerNotFound'), ({ params }) =>
    [...params.values()].includes('going'),
  );
  await w.start();
  await deletingShop(w);
  t.expect(await w.until('shop', RELEASED, 'ResourcesRemain')).toHaveCondition(RELEASED, {
    message: /: load balancer shop-apiserver, load balancer staying$/,
  });
});

test.concurrent("a deletion, and the end of CAPA's part, are each polled at once", async (t) => {
  const w = await createWorld(t);
  const balancer = await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  await w.start({ 'poll-interval': '168h', 'transition-interval': '168h' });
  await w.create('shop', { labelled: true });
  await w.until('shop', HEALTHY, 'NoHealthyTargets');
  await balancer.remove();
  await w.remove('shop');
  await w.capaSets('shop', READY, 'False', 'Deleting');
  await w.until('shop', RELEASED, 'True');

  // The last poll said "gone", and that must not be what decides.
  await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  await w.dropFinalizer('shop', CAPA_FINALIZER);
  const seen = await w.until('shop', RELEASED, 'ResourcesRemain');
  t.expect(seen).toHaveCondition(READY, { reason: 'Deleting' });
  t.expect(seen.metadata.finalizers).toContain(FINALIZER);
});
