import { afterEach, expect, test, vi } from 'vitest';
import { isResting, keepContests, noteRound } from './contest.ts';

afterEach(() => vi.useRealTimers());

test.for(['pause', 'pause again', 'record again', 'label again'])(
  'repeats of "%s" back off to 5 minutes, and start afresh with the next pause',
  (action) => {
    vi.useFakeTimers({ now: 0 });
    const target = { metadata: { uid: 'a' } };
    const memory = new Map();
    const ctx = { memory: () => memory, requeueAt: vi.fn() };
    const restsAfter = (ms) => isResting({ ...ctx, now: new Date(ms) }, target);

    noteRound(ctx, target, { action: 'pause' });
    expect(restsAfter(0)).toBe(false);
    noteRound(ctx, target, { action });
    expect([restsAfter(700), restsAfter(1000)]).toEqual([true, false]);
    for (let round = 0; round < 20; round++) noteRound(ctx, target, { action });
    expect([restsAfter(200_000), restsAfter(300_000)]).toEqual([true, false]);
    keepContests(ctx, []);
    expect(restsAfter(0)).toBe(false);
  },
);
