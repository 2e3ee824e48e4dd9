import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Subscriber } from './poller.ts';
import { answersSource } from './sources.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const DUE_MS = 80_000;
const gone = { account: '111111111111', found: [undefined], leftovers: [] };

function open(query: object = { teardown: {} }) {
  let subscriber!: Subscriber;
  let latest: any;
  const closing = new AbortController();
  const feed: any = { signal: closing.signal, publish: (answer: unknown) => (latest = answer) };
  void answersSource({ subscribe: (each) => (subscriber = each) }, DUE_MS).open(
    { query } as any,
    feed,
  );
  const after = (milliseconds: number) => {
    vi.advanceTimersByTime(milliseconds);
    return latest;
  };
  return { subscriber, after, close: () => closing.abort() };
}

test('an answer falls overdue by the time since it was asked for, whatever the wall clock does', () => {
  const { subscriber, after } = open();
  subscriber.onAnswer(gone, 30_000);
  vi.setSystemTime(Date.now() - 3_600_000);
  expect(after(49_999)).toEqual(gone);
  expect(after(1)).toEqual({ ...gone, isOverdue: true });
});

test('the next answer or failure takes its place for good', () => {
  const { subscriber, after } = open();
  subscriber.onAnswer(gone, 0);
  after(60_000);
  subscriber.onAnswer(gone, 0);
  expect(after(60_000)).toEqual(gone);
  const failure = { problem: { reason: 'Throttled', message: '' } };
  subscriber.onAnswer(failure, 0);
  expect(after(DUE_MS)).toEqual(failure);
});

test('one that took too long is overdue as it arrives, and its cluster is not settled', () => {
  const { subscriber } = open();
  expect([DUE_MS - 1, DUE_MS].map((tookMs) => subscriber.isInTransition(gone, tookMs))).toEqual([
    false,
    true,
  ]);
  const publish = vi.fn();
  const feed: any = { signal: new AbortController().signal, publish };
  const source = answersSource({ subscribe: (each) => each.onAnswer(gone, DUE_MS) }, DUE_MS);
  void source.open({ query: { teardown: {} } } as any, feed);
  expect(publish.mock.calls).toEqual([[{ ...gone, isOverdue: true }]]);
});

test('neither a live cluster nor a closed feed keeps a timer', () => {
  open({}).subscriber.onAnswer(gone, 0);
  const { subscriber, close } = open();
  subscriber.onAnswer(gone, 0);
  close();
  expect(vi.getTimerCount()).toBe(0);
});
