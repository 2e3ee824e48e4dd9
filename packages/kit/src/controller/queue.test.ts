import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Queue } from './queue.ts';
import { Schedule } from './schedule.ts';

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const advance = (ms) => vi.advanceTimersByTimeAsync(ms);

function started(work = async () => ({}), concurrency = 1) {
  const runs = [];
  const run = async (key, _, waitFor) => {
    runs.push({ key, at: Date.now() });
    return (await work(key, runs.length, waitFor)) ?? {};
  };
  const queue = new Queue({ concurrency, run });
  const gaps = () => runs.slice(1).map(({ at }, index) => at - runs[index].at);
  return { queue, runs, gaps, keys: () => runs.map(({ key }) => key) };
}

function asked(request) {
  const schedule = new Schedule();
  request(schedule);
  return schedule.next;
}

test('wake-ups before a run merge into it, and those during it into one more', async () => {
  const { queue, keys } = started(() => after(100), 4);
  for (let count = 0; count < 5; count++) queue.add('a');
  await advance(50);
  for (let count = 0; count < 5; count++) queue.add('a');
  await advance(10);
  expect(keys()).toEqual(['a']);
  await advance(1000);
  expect(keys()).toEqual(['a', 'a']);
});

test('a fresh change overtakes the initial list, even one of its keys', async () => {
  const { queue, keys } = started();
  for (const key of 'abc') queue.add(key, 'backlog');
  queue.add('z');
  queue.add('c');
  queue.add('z', 'backlog');
  await advance(100);
  expect(keys()).toEqual(['z', 'c', 'a', 'b']);
});

test('a steady stream of fresh changes cannot starve the initial list', async () => {
  const { queue, keys } = started(() => (queue.add('busy'), after(1)));
  queue.add('old', 'backlog');
  queue.add('busy');
  await advance(100);
  expect(keys()).toContain('old');
});

test('namespaces take turns, and each keeps its order', async () => {
  const { queue, keys } = started();
  for (const key of ['big/1', 'big/2', 'big/3', 'small/1', 'global', 'small/2']) queue.add(key);
  await advance(100);
  expect(keys()).toEqual(['big/1', 'small/1', 'global', 'big/2', 'small/2', 'big/3']);
});

const hang = (_key, _count, waitFor) => waitFor(after(30_000));

test('a tenant whose writes hang keeps its own keys waiting, and nobody else', async () => {
  const { queue, keys } = started(hang, 2);
  for (let count = 0; count < 100; count++) queue.add(`stuck/${count}`);
  await advance(1000);
  queue.add('other/a', 'backlog');
  await advance(10);
  expect(keys()).toEqual(['stuck/0', 'stuck/1', 'other/a']);
});

test.each([
  ['writes that hang', hang, 2, 32],
  ['writes that hang, and one worker', hang, 1, 1],
  [
    'work of their own',
    (_key, _count, waitFor) => waitFor(after(1)).then(() => after(30_000)),
    2,
    2,
  ],
])('runs with %s are bounded', async (_, work, concurrency, most) => {
  const { queue, runs } = started(work, concurrency);
  for (let count = 0; count < 100; count++) queue.add(`tenant-${count}/a`);
  await advance(20_000);
  expect(runs).toHaveLength(most);
});

test('backoff grows to 30 s and no further', async () => {
  const { queue, gaps } = started(() => ({ retry: true }));
  queue.add('a');
  await advance(600_000);
  expect(gaps()[0]).toBeLessThan(60);
  expect(Math.max(...gaps())).toBeLessThanOrEqual(30_002);
  expect(Math.min(...gaps().slice(11))).toBeGreaterThan(22_000);
});

test('a wake-up runs a failing key at once, and only a success resets its backoff', async () => {
  let answer = { retry: true };
  const { queue, runs } = started(() => answer);
  const runsAfterWake = async (next) => {
    answer = next;
    const before = runs.length;
    queue.add('a');
    await advance(1000);
    return runs.length - before;
  };
  queue.add('a');
  await advance(120_000);
  expect(await runsAfterWake({ retry: true })).toBe(1);
  expect(await runsAfterWake({ keepBackoff: true })).toBe(1);
  expect(await runsAfterWake({ retry: true })).toBe(1);
  expect(await runsAfterWake({})).toBe(1);
  expect(await runsAfterWake({ retry: true })).toBeGreaterThan(3);
});

test('a key that keeps failing does not delay another', async () => {
  const { queue, runs } = started((key) => ({ retry: key === 'bad' }));
  queue.add('bad');
  await advance(60_000);
  queue.add('good');
  await advance(3);
  expect(runs.map(({ key }) => key)).toContain('good');
});

test('a requeue comes on time, however far off, unless a later run drops it', async () => {
  const year = 365 * 86_400_000;
  const { queue, runs } = started((key, count) => ({ dueAt: count <= 2 ? year : undefined }));
  queue.add('patient');
  queue.add('woken');
  await advance(1000);
  queue.add('woken');
  await advance(year - 1001);
  expect(runs).toHaveLength(3);
  await advance(10);
  expect(runs.slice(3).map(({ key }) => key)).toEqual(['patient']);
});

test.for([
  ['a rest', (queue) => (queue.add('a'), { restMs: 1000 })],
  ['a retry', () => ({ retry: true })],
  ['a delay', () => asked((schedule) => schedule.requeueAfter(1000))],
  ['a time', () => asked((schedule) => schedule.requeueAt(Date.now() + 1000))],
])('setting the clock back does not prolong %s', async ([, next]) => {
  const { queue, runs } = started((_, count) => (count === 1 ? next(queue) : {}));
  queue.add('a');
  await advance(5);
  vi.setSystemTime(-60_000);
  await advance(1010);
  expect(runs).toHaveLength(2);
});

test('setting the clock forward brings a time nearer, and not the end of a delay', async () => {
  const request = { time: 'requeueAt', delay: 'requeueAfter' };
  const { queue, keys } = started((key, count) =>
    count <= 2 ? asked((schedule) => schedule[request[key]](3_600_000)) : {},
  );
  for (const key of ['time', 'delay']) queue.add(key);
  await advance(5);
  vi.setSystemTime(7_200_000);
  await advance(60_000);
  expect(keys()).toEqual(['time', 'delay', 'time']);
});

test('a resting key collects its wake-ups', async () => {
  const { queue, gaps } = started(() => ({ restMs: 500 }));
  for (let count = 0; count < 100; count++) {
    queue.add('a');
    await advance(10);
  }
  await advance(2000);
  expect(gaps()).toHaveLength(2);
  expect(Math.min(...gaps())).toBeGreaterThanOrEqual(500);
});

test('stopping waits for the runs under way, and leaves no timer', async () => {
  const { queue, keys } = started(async () => (await after(100), { retry: true }));
  queue.add('a');
  queue.add('b');
  await advance(50);
  const stopped = vi.fn();
  void queue.stop().then(stopped);
  await advance(10);
  expect(stopped).not.toHaveBeenCalled();
  await advance(100);
  expect(stopped).toHaveBeenCalled();
  expect(keys()).toEqual(['a']);
  expect(vi.getTimerCount()).toBe(0);
});

test('in any schedule, keys never overlap, workers are bounded, and no wake-up is lost', async () => {
  const wakeUp = fc.record({
    key: fc.constantFrom('a', 'b', 'c', 'd', 'e'),
    priority: fc.constantFrom('fresh', 'backlog'),
    thenWait: fc.nat(30),
  });
  const behaviour = fc.record({ takes: fc.nat(40), retry: fc.boolean(), restMs: fc.nat(20) });
  const property = fc.asyncProperty(
    fc.array(wakeUp, { maxLength: 40 }),
    fc.array(behaviour),
    fc.integer({ min: 1, max: 4 }),
    async (wakeUps, behaviours, concurrency) => {
      const [running, owed] = [[], new Set()];
      const snapshots = [];
      const { queue } = started(async (key, count) => {
        const { takes, ...next } = behaviours.at(count - 1) ?? { takes: 0 };
        owed.delete(key);
        running.push(key);
        snapshots.push([...running]);
        await after(takes);
        running.splice(running.indexOf(key), 1);
        if (next.retry) owed.add(key);
        return next;
      }, concurrency);
      for (const { key, priority, thenWait } of wakeUps) {
        owed.add(key);
        queue.add(key, priority);
        await advance(thenWait);
      }
      await vi.runAllTimersAsync();
      expect(owed).toEqual(new Set());
      expect(
        snapshots.filter((keys) => keys.length > concurrency || new Set(keys).size < keys.length),
      ).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 20_270_102, numRuns: 100 });
});
