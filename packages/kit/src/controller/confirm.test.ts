import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { outcomeOf, sendConfirmed } from './confirm.ts';
import { Question } from './questions.ts';

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A premise whose read takes `ms`. `askedAt` has the time of each read. */
function premise(ms, holds = () => true) {
  const askedAt = [];
  const scope = {
    signal: new AbortController().signal,
    liveReads() {},
    retry() {},
    optional: (it) => it,
  };
  const read = async () => (askedAt.push(performance.now()), await after(ms), holds());
  return Object.assign(
    new Question(read, scope).premise(`${ms} ms`, (it) => it),
    { askedAt },
  );
}

/** Sends a write that reaches its socket after `waitMs`, and gives when it left. */
async function send(given, waitMs = 0) {
  const write = async (fence) => (await after(waitMs), fence(), performance.now());
  const result = outcomeOf(sendConfirmed(given, write));
  await vi.runAllTimersAsync();
  return result;
}

test('the clock starts when the read is sent', async () => {
  expect(await send([premise(4500)], 400)).toMatchObject({ outcome: 'sent' });
  expect(await send([premise(4500)], 600)).toMatchObject({ outcome: 'expired' });
  expect(await send([premise(5001)])).toMatchObject({ outcome: 'expired' });
});

test('a quick answer is renewed after a slow one, and two slow ones do not chase each other', async () => {
  const [quick, slow, slower] = [premise(10), premise(2200), premise(3000)];
  const start = performance.now();
  expect(await send([quick, slow, slower])).toMatchObject({ outcome: 'sent' });
  expect([quick, slow, slower].map(({ askedAt }) => askedAt.map((at) => at - start))).toEqual([
    [0, 3000],
    [0],
    [0],
  ]);
});

test('a failed read is shared, so that each of many writes does not wait for its own', async () => {
  const slow = premise(60_000);
  const writes = async () => {
    for (let count = 0; count < 100; count++) await outcomeOf(sendConfirmed([slow], vi.fn()));
  };
  await Promise.all([writes(), vi.runAllTimersAsync()]);
  expect(slow.askedAt).toHaveLength(1);
});

test.for([undefined, 1, {}, 'yes'])('only true holds, and not %j', async (answer) => {
  expect(await send([premise(1, () => answer)])).toMatchObject({ outcome: 'refuted' });
});

test('a step of the wall clock makes no answer younger', async () => {
  setTimeout(() => vi.setSystemTime(-60_000), 4600);
  expect(await send([premise(4500)], 600)).toMatchObject({ outcome: 'expired' });
});
