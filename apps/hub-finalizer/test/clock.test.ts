// The operator runs in this process, so only this process's clock is stepped.
import { settleEach } from '@deckhands/kit';
import { vi } from 'vitest';
import { gone, inPhase, read, remove, test } from './world.ts';

test('a drain goes on when the clock steps back by a minute', async ({
  world,
  hub,
  expect,
  onTestFinished,
}) => {
  const made = await settleEach([...Array(100).keys()], (index) => world.part(`part-${index}`));
  const parts = made.map((result: any) => result.value);
  const guard = await world.holding();
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const removeWhileStepping = async (some: object[]) => {
    for (const part of some) {
      await remove(part);
      // One of the steps falls within a rest, and one within the wait for the next status.
      vi.setSystemTime(Date.now() - 60_000);
    }
  };

  await remove(hub);
  await inPhase(guard, 'Draining', 100);
  await removeWhileStepping(parts.slice(0, 50));
  await expect.poll(async () => (await read(guard)).status.targets[0].remaining).toBe(50);
  await removeWhileStepping(parts.slice(50));
  await gone(hub);
});
