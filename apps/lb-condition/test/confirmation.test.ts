// What may be written on an answer that has aged, and what a failed run may take back.
import { pause } from '@deckhands/kit/internal';
import { startProxy, type AwsHandler } from '@deckhands/testkit';
import { test, type TestContext } from 'vitest';
import { CAPA_FINALIZER, FINALIZER, OPT_IN_LABEL } from '../src/api/kinds.ts';
import { capaTag } from './aws.ts';
import { createWorld, HEALTHY, KEEP, kubeconfig, READY, RELEASED, type World } from './world.ts';

/** With the tests' poll interval, an answer falls overdue 2.5 s after it was asked for. */
const IMPATIENT = { 'aws-timeout': '2s' };
/** Each call is in time. But a teardown takes three in turn: lists, tags, and a describe by name. */
const slow: AwsHandler = async (_, forward) => (await Promise.all([forward(), pause(1400)]))[0];
const ONE_POLL = { 'poll-interval': '168h', 'transition-interval': '168h' };
const THROTTLED = { status: 429, headers: { 'retry-after': '1' } };
const TOO_OLD = /^Warning Timeout: .* too old/;

type Request = { method: string; body: string };
const writes = {
  'the report': ({ method, body }: Request) => method === 'PATCH' && body.includes('"Deleted"'),
  "the finalizer's removal": ({ method, body }: Request) =>
    method === 'PATCH' && body.includes('"finalizers"') && !body.includes(FINALIZER),
};

async function proxiedWorld(t: TestContext) {
  const w = await createWorld(t);
  const kubernetes = await startProxy(kubeconfig);
  t.onTestFinished(() => kubernetes.stop());
  await w.aws.classic('bystander');
  return { w, kubernetes };
}

/** An externally managed cluster that is Ready, and how to delete it with its load balancer. */
async function readyEdge(w: World) {
  const balancer = await w.aws.classic('edge-apiserver');
  await w.create('edge', { external: true, labelled: true });
  const ready = await w.until('edge', READY, 'True');
  return { ready, remove: () => balancer.remove().then(() => w.remove('edge')) };
}

const finalizersOf = (w: World, name: string) => async () =>
  (await w.get(name)).metadata.finalizers;

test.concurrent('while AWS is slow, nothing is reported gone and no finalizer goes', async (t) => {
  const { w } = await proxiedWorld(t);
  await w.start({ ...IMPATIENT, 'grace-period': '0' });
  const edge = await readyEdge(w);
  // This one's release is on record, so only its finalizer and CAPA's condition are left to write.
  const balancer = await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  await w.create('shop', { labelled: true });
  await w.until('shop', HEALTHY, 'NoHealthyTargets');
  await w.capaSets('shop', READY, 'False', 'Deleting');
  await Promise.all([w.remove('shop'), balancer.remove()]);
  await w.until('shop', RELEASED, 'True');

  const recover = w.intercept('Describe', slow);
  await Promise.all([edge.remove(), w.dropFinalizer('shop', CAPA_FINALIZER)]);
  await t.expect
    .poll(async () => (await w.events()).filter((line) => TOO_OLD.test(line)).length)
    .toBeGreaterThanOrEqual(2);
  await w.until('edge', RELEASED, 'Timeout');
  t.expect(await w.history(edge.ready, READY)).not.toContain('Deleted');
  t.expect(await w.get('shop')).toHaveCondition(READY, { reason: 'Deleting' });
  for (const name of ['edge', 'shop']) t.expect(await finalizersOf(w, name)()).toContain(FINALIZER);

  recover();
  for (const name of ['edge', 'shop']) {
    await t.expect.poll(finalizersOf(w, name)).toEqual([KEEP]);
    t.expect(await w.get(name)).toHaveCondition(READY, { reason: 'Deleted' });
  }
});

test.concurrent.for(Object.entries(writes))(
  '%s is not sent once throttling has outlasted its answer',
  async ([, write], t) => {
    const { w, kubernetes } = await proxiedWorld(t);
    await w.start(IMPATIENT, kubernetes.kubeconfig);
    const edge = await readyEdge(w);
    const throttle = kubernetes.answer(write, THROTTLED);
    const accepted = () => kubernetes.matching(write).filter(({ status }) => status === 200).length;
    const before = accepted();
    await edge.remove();
    await t.expect.poll(() => throttle.hits).not.toEqual([]);

    const recover = w.intercept('Describe', slow);
    // On a busy machine the Event may be an earlier round's, so a whole slow one must pass first.
    await w.afterMore('DescribeTargetGroups', 2);
    await t.expect.poll(w.events).toContainEqual(t.expect.stringMatching(TOO_OLD));
    throttle.clear();
    // A whole slow poll is longer than the wait after a 429.
    await w.afterMore('DescribeTargetGroups', 2);
    t.expect(accepted()).toBe(before);

    recover();
    await t.expect.poll(finalizersOf(w, 'edge')).toEqual([KEEP]);
  },
);

test.concurrent.for(Object.entries(writes))(
  '%s is not sent if the load balancer returns while it is throttled',
  async ([, write], t) => {
    const { w, kubernetes } = await proxiedWorld(t);
    await w.start({}, kubernetes.kubeconfig);
    const edge = await readyEdge(w);
    const throttle = kubernetes.answer(write, THROTTLED);
    await edge.remove();
    await t.expect.poll(() => throttle.hits).not.toEqual([]);

    await w.aws.classic('edge-apiserver');
    await w.afterMore('DescribeTargetGroups', 3);
    throttle.clear();
    const held = await w.until('edge', RELEASED, 'ResourcesRemain');
    t.expect(held.metadata.finalizers).toContain(FINALIZER);
    const isReported = (await w.history(edge.ready, READY)).includes('Deleted');
    t.expect(isReported).toBe(write !== writes['the report']);
  },
);

test.concurrent('no release follows a slow save of the record, if a leftover appears meanwhile', async (t) => {
  const { w, kubernetes } = await proxiedWorld(t);
  await w.aws.classic('shop-apiserver');
  const created = await w.create('shop');
  await w.remove('shop');
  const hold = kubernetes.holdReply({ method: 'PATCH' }, { times: 1 });
  await w.start({}, kubernetes.kubeconfig);
  await t.expect.poll(() => hold.hits).toHaveLength(1);

  await w.aws.classic('service', { tags: capaTag('shop') });
  await w.afterMore('DescribeTargetGroups', 3);
  hold.clear();
  await w.until('shop', RELEASED, 'ResourcesRemain');
  t.expect(await w.history(created, RELEASED)).toEqual(['ResourcesRemain']);
});

test.concurrent('confirming a throttled write again and again costs no call to AWS', async (t) => {
  const { w, kubernetes } = await proxiedWorld(t);
  await w.start(ONE_POLL, kubernetes.kubeconfig);
  const edge = await readyEdge(w);
  const throttle = kubernetes.answer(writes['the report'], THROTTLED, { times: 4 });
  await edge.remove();
  await t.expect.poll(() => throttle.hits).not.toEqual([]);
  const calls = w.calls().length;

  await t.expect.poll(finalizersOf(w, 'edge')).toEqual([KEEP]);
  t.expect(w.calls()).toHaveLength(calls);
});

test.concurrent('a run that cannot remove the finalizer leaves the deletion confirmed', async (t) => {
  const { w, kubernetes } = await proxiedWorld(t);
  await w.start(ONE_POLL, kubernetes.kubeconfig);
  const edge = await readyEdge(w);
  const refusal = kubernetes.answer(
    writes["the finalizer's removal"],
    { status: 403 },
    { times: 2 },
  );
  await edge.remove();

  await t.expect.poll(finalizersOf(w, 'edge')).toEqual([KEEP]);
  t.expect(refusal.hits).toHaveLength(2);
  t.expect(await w.history(edge.ready, RELEASED)).toEqual(['AsExpected']);
  t.expect(await w.history(edge.ready, READY)).toEqual(['True', 'Deleted']);
});

test.concurrent("a failed run withdraws our True, and leaves CAPA's alone", async (t) => {
  const { w, kubernetes } = await proxiedWorld(t);
  await w.start({}, kubernetes.kubeconfig);
  await w.create('shop', { spec: { controlPlaneLoadBalancer: { loadBalancerType: 'disabled' } } });
  await w.until('shop', HEALTHY, 'True');
  await w.capaSets('shop', READY, 'True');

  kubernetes.answer(({ method, body }) => method === 'PATCH' && body.includes(FINALIZER), {
    status: 403,
  });
  await w.patch('shop', { metadata: { labels: { [OPT_IN_LABEL]: 'true' } } });
  t.expect(await w.until('shop', HEALTHY, 'ReconcileFailed')).toHaveCondition(READY, {
    status: true,
  });
});
