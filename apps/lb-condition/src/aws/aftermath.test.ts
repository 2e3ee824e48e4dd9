import { registry } from '@deckhands/kit';
import { expect, onTestFinished, test } from 'vitest';
import { aftermathOn } from './aftermath.ts';
import type { Follower } from './poller.ts';

const ACCOUNT = '111111111111';

/** Its feeds have no reader any more, so each closes as soon as it stops lingering. */
function aftermath() {
  const followers: Follower[] = [];
  const source = aftermathOn({ follow: (follower) => void followers.push(follower) });
  const open = (uid: string) => {
    const feed = new AbortController();
    const close = () => feed.abort();
    onTestFinished(close);
    const question = { access: { region: 'eu-west-1', roles: [] }, clues: [] };
    void source.open(
      { namespace: 'ns', name: 'shop', uid, account: ACCOUNT, question },
      { signal: feed.signal, publish() {}, fail() {}, stopLingering: close },
    );
    const follower = followers.at(-1)!;
    return (count: number, account = ACCOUNT) =>
      follower.hear({ account, found: [], leftovers: Array(count) });
  };
  return { open, followed: () => followers.map(({ signal }) => !signal.aborted) };
}

const counts = async () =>
  (await registry.getSingleMetric('deckhands_load_balancer_leftovers')!.get()).values.map(
    ({ value }) => value,
  );

test('a cluster is followed while it has leftovers, and then forgotten', async () => {
  const { open, followed } = aftermath();
  const hear = open('a');
  hear(2);
  expect([await counts(), followed()]).toEqual([[2], [true]]);
  hear(0);
  expect([await counts(), followed()]).toEqual([[], [false]]);
});

test("a new question replaces the old, and another account's answer leaves the count standing", async () => {
  const { open, followed } = aftermath();
  open('a')(2);
  const hear = open('a');
  hear(0, '222222222222');
  expect([await counts(), followed()]).toEqual([[2], [false, true]]);
  hear(1);
  expect(await counts()).toEqual([1]);
});

test('beyond a thousand clusters, the oldest is forgotten', () => {
  const { open, followed } = aftermath();
  for (let uid = 0; uid <= 1000; uid++) open(String(uid));
  expect(followed()).toEqual([false, ...Array(1000).fill(true)]);
});
