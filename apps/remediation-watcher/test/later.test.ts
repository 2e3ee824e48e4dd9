// Wiring that only minutes or days would reach, with this process's clock put forward.
import { expect, test } from 'vitest';
import { OLD_FLAG, TIMED_OUT } from '../src/api/names.ts';
import { CONTROL_PLANE_NODE, newPool, waitingEntry } from './pool.ts';
import { shiftWallClock, useOperator, withEachCrd } from './rig.ts';

/** Timers do not follow the clock, so a new node sets off the run that they would. */
async function skipTo(t, pool, minutes) {
  shiftWallClock(t, minutes * 60_000);
  await pool.addNode(`after-${minutes}`);
}

withEachCrd((which) => {
  const operator = useOperator({
    metricsBindAddress: '127.0.0.1:0',
    flags: { 'server-request-timeout': '1s' },
  });

  test('a lease is renewed, then released when overdue, and an old object is counted once', async (t) => {
    const pool = await newPool(t);
    const annotations = async () => (await pool.objects())[0].metadata.annotations;
    await pool.watch();
    await pool.fail('a');
    await expect.poll(pool.status).toMatchObject({ phase: 'Remediating' });
    const { spec } = await pool.lease('a');

    await skipTo(t, pool, 6);
    await expect.poll(async () => (await pool.lease('a')).spec.renewTime).not.toBe(spec.renewTime);
    expect((await pool.lease('a')).spec).toEqual({ ...spec, renewTime: expect.any(String) });

    await skipTo(t, pool, 31);
    await expect.poll(annotations).toHaveProperty([TIMED_OUT]);
    await expect.poll(() => pool.lease('a')).toBeUndefined();

    await skipTo(t, pool, 49 * 60);
    await expect.poll(annotations).toHaveProperty([OLD_FLAG], 'flagon');
    await skipTo(t, pool, 50 * 60);
    await expect.poll(pool.status).toMatchObject({ observedNodes: 7 });
    expect(await (await fetch(`${operator.metricsUrl}/metrics`)).text()).toContain(
      `nodehealthcheck_old_remediation_cr{name="${pool.node('a')}",namespace=""} 1\n`,
    );
  });

  test('a create that got no answer is settled by a live read, once it can no longer land', async (t) => {
    const pool = await newPool(t);
    await Promise.all(['a', 'b'].map((short) => pool.label(short, CONTROL_PLANE_NODE)));
    await pool.watch({ minHealthy: 0 });
    const reading = { method: 'GET', path: `/selfnoderemediations/${pool.node('a')}` };
    const unreadable = operator.proxy.answer(reading, { status: 403 });
    const timeout = operator.proxy.answer(
      { method: 'POST', path: '/selfnoderemediations' },
      { status: 504 },
    );
    await pool.fail('a');
    await pool.expectEvent('ActionFailed', pool.node('a'));
    await pool.recover('a');
    await pool.fail('b');
    await pool.expectEvent('RemediationSkipped', `node ${pool.node('a')} is being remediated`);
    await expect
      .poll(async () => (await pool.status()).unhealthyNodes)
      .toEqual([waitingEntry(pool.node('b'), which)]);
    timeout.clear();

    const read = operator.proxy.holdReply(reading);
    unreadable.clear();
    await expect.poll(() => read.hits).toHaveLength(1);
    expect(await pool.remediated()).toEqual([]);
    read.clear();
    await pool.expectRemediated('b');
    await expect.poll(() => pool.lease('a')).toBeUndefined();
  });
});
