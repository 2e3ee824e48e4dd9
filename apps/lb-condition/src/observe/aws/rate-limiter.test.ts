import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { RateLimiter } from './rate-limiter.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function ask(limiter: RateLimiter, count: number, signal = new AbortController().signal) {
  const granted = { count: 0 };
  void (async () => {
    for (; granted.count < count; granted.count++) await limiter.take(signal);
  })();
  return granted;
}

test('it grants four seconds of requests at once and then a steady rate, however long it idled', async () => {
  const limiter = new RateLimiter(5);
  await vi.advanceTimersByTimeAsync(3_600_000);
  const granted = ask(limiter, 100);
  await vi.advanceTimersByTimeAsync(0);
  expect(granted.count).toBe(20);
  await vi.advanceTimersByTimeAsync(2000);
  expect(granted.count).toBe(30);
});

test.each([-3_600_000, 3_600_000])('a wall-clock step of %i ms changes nothing', async (stepMs) => {
  const granted = ask(new RateLimiter(5), 100);
  await vi.advanceTimersByTimeAsync(0);
  vi.setSystemTime(Date.now() + stepMs);
  await vi.advanceTimersByTimeAsync(2000);
  expect(granted.count).toBe(30);
});

test('an abandoned round leaves no debt for the others', async () => {
  const limiter = new RateLimiter(5);
  ask(limiter, 200, AbortSignal.abort());
  await vi.advanceTimersByTimeAsync(0);
  const granted = ask(limiter, 20);
  await vi.advanceTimersByTimeAsync(0);
  expect(granted.count).toBe(20);
});
