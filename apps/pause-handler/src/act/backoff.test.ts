import { expect, test } from 'vitest';
import { backoffsAfter } from './backoff.ts';

test.for(['pause', 'pause again', 'record again', 'label again'])(
  'repeats of "%s" back off to 5 minutes, and start afresh with the next pause',
  (type) => {
    let backoffs = new Map();
    const run = (taken, isAsked = true) => {
      backoffs = backoffsAfter(
        backoffs,
        [{ object: { metadata: { uid: 'a' } }, isAsked, taken }],
        0,
      );
    };
    const waitsAt = (now) => backoffs.get('a')?.until > now;

    run({ type: 'pause' });
    expect(waitsAt(0)).toBe(false);
    run({ type });
    expect([waitsAt(700), waitsAt(1000)]).toEqual([true, false]);
    for (let repeat = 0; repeat < 20; repeat++) run({ type });
    run(undefined);
    expect([waitsAt(200_000), waitsAt(300_000)]).toEqual([true, false]);
    run(undefined, false);
    expect(waitsAt(0)).toBe(false);
  },
);
