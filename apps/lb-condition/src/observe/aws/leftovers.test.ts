import { registry } from '@deckhands/kit';
import { expect, onTestFinished, test } from 'vitest';
import { leftoversSource } from './leftovers.ts';
import type { Subscriber } from './poller.ts';

const ACCOUNT = '111111111111';

/** Its feeds have no reader any more, so each closes as soon as it stops lingering. */
function leftovers() {
  const subscribers: Subscriber[] = [];
  const source = leftoversSource({ subscribe: (subscriber) => void subscribers.push(subscriber) });
  const open = (uid: string) => {
    const feed = new AbortController();
    const close = () => feed.abort();
    onTestFinished(close);
    const query = { access: { region: 'eu-west-1', roles: [] }, lookups: [] };
    void source.open(
      { namespace: 'ns', name: 'shop', uid, account: ACCOUNT, query },
      { signal: feed.signal, publish() {}, fail() {}, stopLingering: close },
    );
    const subscriber = subscribers.at(-1)!;
    return (count: number, account = ACCOUNT) =>
      subscriber.onAnswer({ account, found: [], leftovers: Array(count) }, 0);
  };
  return { open, followed: () => subscribers.map(({ signal }) => !signal.aborted) };
}

const counts = async () =>
  (await registry.getSingleMetric('deckhands_load_balancer_leftovers')!.get()).values.map(
    ({ value }) => value,
  );

test('a cluster is followed while it has leftovers, and then forgotten', async () => {
  const { open, followed } = leftovers();
  const hear = open('a');
  hear(2);
  expect([await counts(), followed()]).toEqual([[2], [true]]);
  hear(0);
  expect([await counts(), followed()]).toEqual([[], [false]]);
});

test("a new query replaces the old, and another account's answer leaves the count as it is", async () => {
  const { open, followed } = leftovers();
  open('a')(2);
  const hear = open('a');
  hear(0, '222222222222');
  expect([await counts(), followed()]).toEqual([[2], [false, true]]);
  hear(1);
  expect(await counts()).toEqual([1]);
});

test('beyond a thousand clusters, the oldest is forgotten', () => {
  const { open, followed } = leftovers();
  for (let uid = 0; uid <= 1000; uid++) open(String(uid));
  expect(followed()).toEqual([false, ...Array(1000).fill(true)]);
});
