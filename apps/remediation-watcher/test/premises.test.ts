// Each write that cannot be undone, with slow reads before it, and with a slow step after them.
import { pause } from '@deckhands/kit/internal';
import { afterEach, describe, expect, test } from 'vitest';
import { EXCLUDE, TIMED_OUT } from '../src/api/names.ts';
import { FENCE, SNR } from './crds.ts';
import {
  CONTROL_PLANE_NODE,
  creating,
  leasing,
  newPool,
  SLOW_STEP_MS,
  steps,
  THROTTLED,
} from './pool.ts';
import { useOperator } from './rig.ts';

const operator = useOperator({ concurrency: 8 });

const exclude = (pool) => pool.label('a', { [EXCLUDE]: 'true' });
const toObject = (method) => (pool) => ({
  method,
  path: `/selfnoderemediations/${pool.node('a')}`,
});

async function underRemediation(pool, spec) {
  await pool.watch(spec);
  await pool.fail('a');
  await pool.expectRemediated('a');
}

const WRITES = Object.entries({
  'a create': {
    prepare: (pool) => pool.watch(),
    cause: (pool) => pool.fail('a'),
    request: (pool) => creating(pool, 'a'),
    isWritten: async (pool) => (await pool.objects()).length > 0,
    refute: exclude,
  },
  "a step's timeout": {
    prepare: async (pool) =>
      underRemediation(pool, steps(pool.reboot, await pool.template(FENCE, 'ipmi'))),
    cause: async (pool) => pool.report((await pool.objects())[0], { Succeeded: 'False' }),
    request: toObject('PATCH'),
    isWritten: async (pool) => TIMED_OUT in (await pool.objects())[0].metadata.annotations,
    refute: exclude,
  },
  'a delete': {
    prepare: underRemediation,
    cause: (pool) => pool.recover('a'),
    request: toObject('DELETE'),
    isWritten: async (pool) => (await pool.objects()).length === 0,
    refute: (pool) => pool.fail('a'),
  },
});

describe.concurrent('side by side', () => {
  test.for(WRITES)('%s waits until its reads are quick again', async ([, write], t) => {
    const pool = await newPool(t);
    await write.prepare(pool);
    const slow = operator.proxy.holdReply({ method: 'GET', path: `/nodes/${pool.node('a')}` });
    await write.cause(pool);
    await t.expect.poll(pool.check).toHaveCondition('Ready', {
      status: false,
      reason: 'ActionFailed',
      message: /took more than 5s/,
    });
    t.expect(await write.isWritten(pool)).toBe(false);
    slow.clear();
    await t.expect.poll(() => write.isWritten(pool)).toBe(true);
  });

  test.for(WRITES)(
    '%s is dropped if its node changes while it is throttled',
    async ([, write], t) => {
      const pool = await newPool(t);
      await write.prepare(pool);
      const throttle = operator.proxy.answer(write.request(pool), THROTTLED);
      await write.cause(pool);
      await t.expect.poll(() => throttle.hits).not.toHaveLength(0);
      const before = await pool.objects();
      await write.refute(pool);
      throttle.clear();
      // Status shows a new node only once the run with the throttled write has ended.
      await pool.addNode('d');
      await t.expect.poll(pool.status).toMatchObject({ observedNodes: 4 });
      t.expect(await pool.objects()).toEqual(before);
    },
  );

  test('a create that the server never took holds neither the turn nor the lease', async (t) => {
    const pool = await newPool(t);
    await Promise.all(['a', 'b'].map((short) => pool.label(short, CONTROL_PLANE_NODE)));
    await pool.watch();
    operator.proxy.answer(creating(pool, 'a'), THROTTLED);
    await pool.fail('a');
    await pool.expectEvent('RemediationSkipped', 'held up');
    await pool.recover('a');
    await pool.fail('b');
    await pool.expectRemediated('b');
    await t.expect.poll(() => pool.lease('a')).toBeUndefined();
  });
});

describe('a start whose lease is slow is dropped, though the cache hears nothing,', () => {
  afterEach(() => operator.proxy.clearFaults());

  const startElsewhere = (pool) =>
    pool.create({ ...SNR, metadata: { name: pool.node('c'), namespace: pool.id } });

  test.for([
    ['its node recovers', (pool) => pool.recover('a'), 'a live read shows that it has changed'],
    ['the threshold is crossed', (pool) => pool.fail('b'), 'too few nodes are healthy'],
    ['another node takes the turn', startElsewhere, 'only one may be at a time'],
  ])('if %s meanwhile', async ([, change, why], t) => {
    const pool = await newPool(t);
    await Promise.all(['a', 'c'].map((short) => pool.label(short, CONTROL_PLANE_NODE)));
    await pool.watch({ minHealthy: 2 });
    const lease = operator.proxy.holdReply(leasing(pool, 'a'));
    await pool.fail('a');
    await expect.poll(() => lease.hits).not.toHaveLength(0);
    operator.proxy.holdEvents({ path: /nodes|selfnoderemediations/ });
    await change(pool);
    await pause(SLOW_STEP_MS);
    lease.clear();
    await pool.expectEvent('RemediationSkipped', why);
    expect(await pool.remediated()).not.toContain('a');
  });
});
