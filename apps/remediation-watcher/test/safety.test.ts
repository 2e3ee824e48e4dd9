import { startProxy } from '@deckhands/testkit';
import { afterEach, describe, expect, test } from 'vitest';
import { EXCLUDE, MAX_IN_FLIGHT, TIMED_OUT } from '../src/api/names.ts';
import { FENCE, SNR } from './crds.ts';
import { CONTROL_PLANE_NODE, creating, newPool, steps } from './pool.ts';
import {
  client,
  cluster,
  kubeconfig,
  shiftWallClock,
  startBundle,
  startOperator,
  useOperator,
  withEachCrd,
} from './rig.ts';

const NODE_WATCH = { path: '/api/v1/nodes', watch: true };

/** Two checks with different kinds, each over one control-plane node. */
async function twoControlPlanes(t) {
  const pool = await newPool(t, { generatesNames: true });
  const templates = { a: pool.reboot, b: await pool.template(FENCE, 'ipmi') };
  for (const [short, remediationTemplate] of Object.entries(templates)) {
    const name = pool.node(short);
    await pool.label(short, { ...CONTROL_PLANE_NODE, only: name });
    await pool.watch(
      { minHealthy: 0, remediationTemplate, selector: { matchLabels: { only: name } } },
      { name },
    );
  }
  return pool;
}

withEachCrd(() => {
  describe('one control-plane node at a time', () => {
    const operator = useOperator();
    afterEach(() => operator.proxy.clearFaults());

    test("holds across checks, while one's create is still on its way", async (t) => {
      const pool = await twoControlPlanes(t);
      const hold = operator.proxy.holdRequest(creating(pool, 'a'));
      await pool.fail('a');
      await expect.poll(() => hold.hits).toHaveLength(1);
      await pool.fail('b');
      await pool.expectEvent('DetectedUnhealthy', pool.node('b'), pool.node('b'));
      await pool.expectEvent('RemediationSkipped', 'only one may be at a time', pool.node('b'));
      expect(await pool.remediated()).toEqual([]);
      hold.clear();
      await pool.expectEvent('RemediationCreated', pool.node('a'), pool.node('a'));
      expect(await pool.remediated()).toEqual(['a']);
      await pool.recover('a');
      await pool.expectRemediated('b');
    });

    test('holds for an unlabelled object that the cache has not seen', async (t) => {
      const pool = await twoControlPlanes(t);
      operator.proxy.holdEvents({ path: '/selfnoderemediations' });
      await pool.label('c', CONTROL_PLANE_NODE);
      await pool.create({ ...SNR, metadata: { name: pool.node('c'), namespace: pool.id } });
      await pool.fail('b');
      await pool.expectEvent(
        'RemediationSkipped',
        `node ${pool.node('c')} is being remediated`,
        pool.node('b'),
      );
      expect(await pool.remediated()).toEqual(['c']);
    });

    // This one comes last, since its pending create outlasts it.
    test('holds while a create has got no answer, though a live list shows nothing', async (t) => {
      const pool = await twoControlPlanes(t);
      const timeout = operator.proxy.answer(creating(pool, 'a'), { status: 504 });
      await pool.fail('a');
      await pool.expectEvent('ActionFailed', pool.node('a'), pool.node('a'));
      await pool.fail('b');
      await pool.expectEvent(
        'RemediationSkipped',
        `node ${pool.node('a')} is being remediated`,
        pool.node('b'),
      );
      expect(await pool.remediated()).toEqual([]);
      timeout.clear();
      await pool.expectRemediated('a');
    });
  });

  describe('a cache that is behind', () => {
    const operator = useOperator();
    afterEach(() => operator.proxy.clearFaults());

    test.for([
      ['recovered', (pool) => pool.recover('a')],
      ['been excluded', (pool) => pool.label('a', { [EXCLUDE]: 'true' })],
      ['left the selector', (pool) => pool.label('a', { pool: null })],
    ])('starts nothing on a node that has %s', async ([, change], t) => {
      const pool = await newPool(t);
      await pool.watch({ pauseRequests: ['wait'] });
      await pool.fail('a');
      await pool.expectEvent('RemediationSkipped', 'paused');
      operator.proxy.holdEvents(NODE_WATCH);
      await change(pool);
      await pool.edit({ spec: { pauseRequests: null } });
      await pool.expectEvent('RemediationSkipped', 'a live read shows that it has changed');
      expect(await pool.remediated()).toEqual([]);
    });

    test.for([
      ['a pause', '/nodehealthchecks', (pool) => pool.edit({ spec: { pauseRequests: ['now'] } })],
      ['a crossed threshold', NODE_WATCH.path, (pool) => pool.fail('b')],
    ])('starts nothing under %s', async ([, path, change], t) => {
      const pool = await newPool(t);
      const lease = await pool.holdLease('a', 'maintenance');
      await pool.fail('a');
      await pool.watch({ minHealthy: 2 });
      operator.proxy.holdEvents({ path });
      await change(pool);
      await client.delete(lease);
      await pool.expectEvent('RemediationSkipped', /changed|paused/);
      expect(await pool.remediated()).toEqual([]);
    });

    test('escalates nothing on a node that has recovered', async (t) => {
      const pool = await newPool(t);
      await pool.watch(steps(pool.reboot, await pool.template(FENCE, 'ipmi')));
      await pool.fail('a');
      await pool.expectRemediated('a');
      operator.proxy.holdEvents(NODE_WATCH);
      await pool.recover('a');
      await pool.report((await pool.objects())[0], { Succeeded: 'False' });
      await pool.expectEvent('RemediationSkipped', 'a live read shows that it has changed');
      const objects = await pool.objects();
      expect(objects.map(({ metadata }) => TIMED_OUT in metadata.annotations)).toEqual([false]);
    });

    test('deletes no object of a node that has relapsed', async (t) => {
      const pool = await newPool(t);
      await pool.watch({ healthyDelay: '-1s' });
      await pool.fail('a');
      await pool.expectRemediated('a');
      await pool.recover('a');
      await expect.poll(pool.status).toMatchObject({ unhealthyNodes: [{ healthyDelayed: true }] });
      const objects = await pool.objects();
      operator.proxy.holdEvents(NODE_WATCH);
      await pool.fail('a');
      await pool.edit({ spec: { healthyDelay: null } });
      await expect.poll(pool.check).toHaveCondition('Ready', { observedGeneration: 2 });
      expect(await pool.objects()).toEqual(objects);
    });

    test('neither takes nor releases a lease that somebody else has just taken', async (t) => {
      const pool = await newPool(t);
      await pool.watch();
      await pool.fail('b');
      await pool.expectRemediated('b');
      operator.proxy.holdEvents({ path: '/medik8s-leases/' });
      await pool.holdLease('a', 'maintenance');
      await client.patch(await pool.lease('b'), {
        merge: { spec: { holderIdentity: 'maintenance' } },
      });
      await Promise.all([pool.fail('a'), pool.recover('b')]);
      await pool.expectEvent('RemediationSkipped', 'has just taken its lease');
      await expect
        .poll(
          () =>
            operator.proxy.matching({ method: 'DELETE', path: `node-${pool.node('b')}` })[0]
              ?.status,
        )
        .toBe(409);
      expect(await pool.remediated()).toEqual([]);
      expect((await pool.lease('b')).spec.holderIdentity).toBe('maintenance');
    });

    test('makes no second object when the reply to a create is lost', async (t) => {
      const pool = await newPool(t, { generatesNames: true });
      await pool.watch({}, { annotations: { [MAX_IN_FLIGHT]: '1' } });
      const events = operator.proxy.holdEvents({ path: '/selfnoderemediations' });
      operator.proxy.loseReply(creating(pool, 'a'), { times: 1 });
      await pool.fail('a');
      await pool.expectEvent('RemediationSkipped', 'exists already');
      await pool.fail('b');
      await pool.expectEvent('RemediationSkipped', `${pool.node('b')}: ${MAX_IN_FLIGHT}`);
      events.clear();
      await expect.poll(pool.status).toMatchObject({ phase: 'Remediating' });
      expect(await pool.remediated()).toEqual(['a']);
    });

    test.for([
      ['the threshold is crossed', (pool) => pool.fail('b'), 'too few'],
      ['the check is paused', (pool) => pool.edit({ spec: { pauseRequests: ['now'] } }), 'paused'],
    ])('drops a start that is under way when %s', async ([, change, why], t) => {
      const pool = await newPool(t);
      const bystander = `${pool.id}-bystander`;
      await pool.watch({ minHealthy: 2 });
      await pool.watch({ pauseRequests: ['only looks'] }, { name: bystander });
      const hold = operator.proxy.holdReply({ method: 'GET', path: `/nodes/${pool.node('a')}` });
      await pool.fail('a');
      await expect.poll(() => hold.hits).toHaveLength(1);
      await change(pool);
      // Once the bystander shows later changes to a node and a check, the cache has this one too.
      await pool.addNode('d', 'False');
      await client.patch(await pool.check(bystander), { merge: { spec: { minHealthy: 0 } } });
      await expect
        .poll(() => pool.status(bystander))
        .toMatchObject({ observedNodes: 4, reason: expect.stringContaining('0 must be') });
      hold.clear();
      await pool.expectEvent('RemediationSkipped', why);
      expect(await pool.remediated()).toEqual([]);
    });

    test("one node's error blocks no other, quotes nothing from the template, and is retried", async (t) => {
      const pool = await newPool(t);
      await pool.watch({}, { annotations: { [MAX_IN_FLIGHT]: '1' } });
      const body = JSON.stringify({ message: 'Unsupported value: "Automatic"' });
      const refusal = operator.proxy.answer(creating(pool, 'a'), { status: 422, body });
      await pool.fail('a');
      await expect.poll(pool.check).toHaveCondition('Ready', {
        status: false,
        reason: 'ActionFailed',
        message: /value: "\*{3}"/,
      });
      await pool.fail('b');
      await pool.expectRemediated('b');
      refusal.clear();
      await pool.recover('b');
      await pool.expectRemediated('a');
      await expect.poll(pool.check).toHaveCondition('Ready', { status: true });
    });
  });
});

describe('nothing starts', () => {
  test.for([
    ['nodes', NODE_WATCH.path],
    ['node leases', '/namespaces/medik8s-leases/leases'],
    ["NHC's leader Lease", '/coordination.k8s.io/v1/leases'],
    ['remediations', '/v1alpha1/selfnoderemediations'],
  ])('while the watch on %s is broken, and the check says so', async ([, path], t) => {
    const operator = await startOperator();
    t.onTestFinished(operator.stop);
    const pool = await newPool(t);
    await pool.watch({ pauseRequests: ['wait'] });
    await pool.fail('a');
    await pool.expectEvent('RemediationSkipped', 'paused');
    const outage = operator.proxy.answer({ path, watch: true }, { status: 403 });
    operator.proxy.resetConnections({ path, watch: true });
    const unanswered = { status: false, reason: 'SafetyCheckUnanswered' };
    await expect.poll(pool.check).toHaveCondition('Ready', unanswered);
    await pool.edit({ spec: { pauseRequests: null } });
    await expect
      .poll(pool.check)
      .toHaveCondition('Ready', { ...unanswered, observedGeneration: 2 });
    expect(await pool.remediated()).toEqual([]);
    outage.clear();
    await pool.expectRemediated('a');
  });

  test('while the watch takes its kind for absent, although a create would succeed', async (t) => {
    const { proxy, stop } = await startOperator();
    t.onTestFinished(stop);
    const pool = await newPool(t);
    await pool.watch();
    const group = `/apis/${SNR.apiVersion}`;
    const { resources } = JSON.parse((await cluster.request(group)).body);
    const templates = resources.filter(({ kind }) => kind !== SNR.kind);
    const faults = [
      proxy.answer(({ path }) => path === group, {
        status: 200,
        body: JSON.stringify({ resources: templates }),
      }),
      proxy.answer({ method: 'GET', path: /selfnoderemediations$/ }, { status: 404, body: '' }),
    ];
    proxy.resetConnections({ path: '/selfnoderemediations', watch: true });
    await expect
      .poll(pool.check)
      .toHaveCondition('Ready', { status: false, message: /not installed/ });
    // Discovery finds the kind again, which enables the check, but the watch has yet to list it.
    const relist = proxy.holdRequest({ method: 'GET', path: /selfnoderemediations$/ });
    for (const fault of faults) fault.clear();
    await pool.fail('a');
    await pool.expectEvent('RemediationSkipped', /cannot be answered.*not installed/);
    expect(await pool.remediated()).toEqual([]);
    relist.clear();
    await pool.expectRemediated('a');
  });

  test('after a storm that no status write could record', async (t) => {
    const { proxy, stop } = await startOperator();
    t.onTestFinished(stop);
    const pool = await newPool(t);
    await pool.watch({ minHealthy: 2, stormCooldownDuration: '1h', pauseRequests: ['wait'] });
    const outage = proxy.answer({ method: 'PATCH', path: `/${pool.id}/status` }, { status: 500 });
    await Promise.all([pool.fail('a'), pool.fail('b')]);
    await expect
      .poll(() => outage.hits.some(({ body }) => body.includes('"healthyNodes":1')))
      .toBe(true);
    await pool.recover('b');
    await pool.edit({ spec: { pauseRequests: null } });
    await pool.expectEvent('RemediationSkipped', 'a storm is cooling down');
    expect(await pool.check()).toHaveCondition('StormActive', { status: false });
    expect(await pool.remediated()).toEqual([]);
  });

  test('in a storm that a failed run, and then a new leader, must not forget', async (t) => {
    const first = await startOperator();
    const pool = await newPool(t);
    await Promise.all([pool.fail('a'), pool.fail('b')]);
    await pool.watch({ minHealthy: 2, stormCooldownDuration: '1h' });
    first.proxy.answer(NODE_WATCH, { status: 403 });
    first.proxy.resetConnections(NODE_WATCH);
    await expect.poll(pool.check).toHaveCondition('Ready', { reason: 'SafetyCheckUnanswered' });
    const failed = await pool.check();
    await first.stop();
    expect(failed).toHaveCondition('StormActive', { status: true });
    expect(failed).toHaveCondition('Disabled', { status: 'Unknown' });

    await pool.recover('b');
    t.onTestFinished((await startOperator()).stop);
    await pool.expectEvent('RemediationSkipped', 'a storm is cooling down');
    expect(await pool.remediated()).toEqual([]);
  });

  test('before every cache has synced', async (t) => {
    const operator = await startOperator();
    t.onTestFinished(operator.stop);
    const [pool, bystander] = await Promise.all([newPool(t), newPool(t)]);
    const hold = operator.proxy.holdReply({ method: 'GET', path: '/selfnoderemediations' });
    await pool.fail('a');
    await pool.create(pool.manifest());
    await expect.poll(() => hold.hits).not.toHaveLength(0);
    await bystander.create(bystander.manifest({ healthyDelay: '9999999h' }));
    await bystander.expectEvent('Disabled', 'InvalidSpec');
    expect([await pool.remediated(), await pool.lease('a')]).toEqual([[], undefined]);
    hold.clear();
    await pool.expectRemediated('a');
  });
});

test('a step back of the clock does not put off a retry', async (t) => {
  const { proxy, stop } = await startOperator();
  t.onTestFinished(stop);
  const pool = await newPool(t);
  await pool.watch();
  const refusal = proxy.answer(creating(pool, 'a'), { status: 422 });
  await pool.fail('a');
  await pool.expectEvent('ActionFailed', pool.node('a'));
  shiftWallClock(t, -600_000);
  refusal.clear();
  await pool.expectRemediated('a');
});

/** Fails node a, and kills the replica while its create is on the way. */
async function killMidCreate(t, pool) {
  const proxy = await startProxy(kubeconfig);
  t.onTestFinished(() => proxy.stop());
  const hold = proxy.holdRequest(creating(pool, 'a'));
  const killed = startBundle(['--leader-elect=false'], proxy.kubeconfig);
  t.onTestFinished(() => killed.stop());
  await pool.watch();
  await pool.fail('a');
  await expect.poll(() => hold.hits).toHaveLength(1);
  await killed.stop('SIGKILL');
  return hold;
}

test("a killed replica's create holds the control plane's turn, though its node has recovered", async (t) => {
  const pool = await newPool(t);
  await Promise.all(['a', 'b'].map((short) => pool.label(short, CONTROL_PLANE_NODE)));
  await killMidCreate(t, pool);
  await Promise.all([pool.recover('a'), pool.fail('b')]);
  const successor = await startOperator();
  try {
    await pool.expectEvent('RemediationSkipped', `node ${pool.node('a')} is being remediated`);
    expect(await pool.remediated()).toEqual([]);
  } finally {
    await successor.stop();
  }
  t.onTestFinished((await startOperator({ flags: { 'server-request-timeout': '1s' } })).stop);
  await pool.expectRemediated('b');
});

test('a replica that is killed with a create on its way is followed without a second object', async (t) => {
  const pool = await newPool(t, { generatesNames: true });
  const hold = await killMidCreate(t, pool);
  t.onTestFinished((await startOperator()).stop);
  await pool.expectRemediated('a');
  hold.clear();
  await expect.poll(() => hold.hits[0].status).toBe(409);
  expect(await pool.remediated()).toEqual(['a']);
});
