import { afterEach, expect, test, vi } from 'vitest';
import { pause } from '../client/waiting.ts';
import { Recent } from './recent.ts';

afterEach(() => void vi.useRealTimers());

test('a read is shared while it is out and for half a second after, however slow it was', async () => {
  vi.useFakeTimers();
  let reads = 0;
  const recent = new Recent(() => pause(2000).then(() => ++reads));
  const first = recent.fresh();
  await vi.advanceTimersByTimeAsync(2499);
  expect(recent.fresh()).toBe(first);

  await vi.advanceTimersByTimeAsync(1);
  expect(recent.last()).toBe(first);
  const again = [recent.fresh(), recent.fresh()];
  await vi.advanceTimersByTimeAsync(2000);
  expect(await Promise.all(again)).toEqual([2, 2]);
});
