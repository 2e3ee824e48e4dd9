// The operator runs in this process, so these tests step its wall clock, and must run one at a time.
import { awsFaults } from '@deckhands/testkit';
import { test, vi, type TestContext } from 'vitest';
import { createWorld, HEALTHY } from './world.ts';

const HOUR = 3_600_000;

async function stepDuringOutage(t: TestContext, gracePeriod: string, stepMs: number) {
  const w = await createWorld(t);
  await w.start({ 'grace-period': gracePeriod, 'aws-requests-per-second': '1' });
  await w.create('shop');
  await w.until('shop', HEALTHY, 'Provisioning');
  const recover = w.intercept('Describe', awsFaults.deny);
  await t.expect.poll(w.events).toEqual([t.expect.stringMatching(/AccessDenied/)]);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + stepMs, shouldAdvanceTime: true });
  t.onTestFinished(() => void vi.useRealTimers());
  return { w, recover };
}

test('a step back stalls neither the grace period, the polls nor the rate limiter', async (t) => {
  const { w, recover } = await stepDuringOutage(t, '1500ms', -HOUR);
  t.expect(await w.until('shop', HEALTHY, 'AccessDenied')).toHaveCondition(HEALTHY, {
    status: 'Unknown',
  });
  recover();
  await w.until('shop', HEALTHY, 'Provisioning');
});

test('a step forward does not end the grace period', async (t) => {
  const { w, recover } = await stepDuringOutage(t, '1h', 2 * HOUR);
  recover();
  w.intercept('Describe', awsFaults.empty);
  await t.expect.poll(w.events).toContainEqual(t.expect.stringMatching(/RequestFailed/));
  await w.afterMore('Describe', 1);
  t.expect(await w.get('shop')).toHaveCondition(HEALTHY, { reason: 'Provisioning' });
});
