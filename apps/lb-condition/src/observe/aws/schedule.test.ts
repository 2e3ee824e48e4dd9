import { expect, onTestFinished, test, vi } from 'vitest';
import { intervalFor, nextPollAt, untilQuiet } from './schedule.ts';

const settings: any = { 'poll-interval': 60_000, 'transition-interval': 15_000 };

test('a settled cluster is asked about less often than one in transition', () => {
  expect([true, false].map((settled) => intervalFor(settings, settled, 0))).toEqual([
    60_000, 15_000,
  ]);
});

test('failures back off, up to the poll interval', () => {
  const waits = [1, 2, 3, 4, 5000].map((failures) => intervalFor(settings, false, failures));
  expect(waits).toEqual([15_000, 30_000, 60_000, 60_000, 60_000]);
});

test('times within one interval share the next poll', () => {
  const times = [6, 7, 50, 106, 107].map((time) => nextPollAt(time, 100, 307));
  expect(times).toEqual([7, 107, 107, 107, 207]);
});

test.each([
  [0, 50],
  [5, 200],
  [1000, 1000],
])(
  'with %i more clusters arriving 25 ms apart, the first round begins after %i ms',
  async (more, expected) => {
    vi.useFakeTimers({ now: 0 });
    onTestFinished(() => void vi.useRealTimers());
    const arrivals = [0];
    for (let index = 1; index <= more; index++) setTimeout(() => arrivals.push(index), index * 25);
    const began = untilQuiet(arrivals, new AbortController().signal).then(() => Date.now());
    await vi.runAllTimersAsync();
    expect(await began).toBe(expected);
  },
);
