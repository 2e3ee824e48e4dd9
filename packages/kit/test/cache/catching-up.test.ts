// Each test turns an object from green to red while the cache cannot hear of it. From then on, a
// reader may be turned away or told "red", but never told "green".
import { expect, test } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { Tracker } from '../../src/cache/tracking.ts';
import { pause } from '../../src/internal.ts';
import { Colours } from '../support/widgets.ts';
import { cached } from './support.ts';

const LISTS = { path: '/configmaps', watch: false };
const WATCHES = { watch: true };

async function green(options) {
  const box = await cached(options);
  await box.create(ConfigMap, 'a', { data: { colour: 'green' } });
  return {
    ...box,
    turnRed: () => box.patch(ConfigMap, 'a', { data: { colour: 'red' } }),
    /** Ends a fault, and expects the first answer to be the new one, though watches start slowly. */
    async expectRedFirst(fault) {
      const answers = box.answers();
      fault.clear();
      await expect.poll(() => answers).toContain('red');
      expect(answers).not.toContain('green');
    },
  };
}

const startSlowly = ({ proxy }) => proxy.delayFirstEvents({}, 500);
const turnedAway = (box) => expect.poll(() => box.answers()).not.toEqual(['green']);

test('after an outage, reads wait for what was missed', async () => {
  const box = await green();
  await box.list(Colours);
  const outage = box.proxy.refuseConnections();
  startSlowly(box);
  await turnedAway(box);
  await box.turnRed();
  await box.expectRedFirst(outage);
});

test.each([
  ['held', (proxy) => proxy.holdRequest(WATCHES)],
  ['throttled', (proxy) => proxy.answer(WATCHES, { status: 429, headers: { 'retry-after': '1' } })],
])('a routine reopening that is %s stops reads until they are right', async (_, inject) => {
  const box = await green({ watchTimeoutSeconds: 2 });
  await box.list(Colours);
  const fault = inject(box.proxy);
  startSlowly(box);
  await expect.poll(() => fault.hits).not.toEqual([]);
  await box.turnRed();
  await turnedAway(box);
  await box.expectRedFirst(fault);
});

test('a process that was frozen past the end of a watch is turned away before any timer has fired', async () => {
  const box = await green({ watchTimeoutSeconds: 1 });
  await box.list(Colours);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3100);
  expect(() => box.colours()).toThrow('not synced');
  await box.expectColours().toEqual(['green']);
});

test.each([
  ['a list that is slow', 1600, (proxy) => proxy.holdReply(LISTS, { times: 1 })],
  ['a first watch that is slow', 600, (proxy) => proxy.holdRequest(WATCHES, { times: 1 })],
  ['a first watch that is very slow', 2100, (proxy) => proxy.holdRequest(WATCHES, { times: 1 })],
])('after %s, reads wait for what came meanwhile', async (_, slowMs, inject) => {
  const box = await green();
  const fault = inject(box.proxy);
  startSlowly(box);
  box.answers();
  await expect.poll(() => fault.hits).not.toEqual([]);
  await Promise.all([box.turnRed(), pause(slowMs)]);
  await box.expectRedFirst(fault);
});

test('a server that is slow to open every watch can still be read', async () => {
  const box = await green();
  const watch = box.client.watch.bind(box.client);
  box.client.watch = (...args) => pause(2100).then(() => watch(...args));
  expect(await box.list(Colours)).toMatchObject([{ colour: 'green' }]);
});

test('a watch that the server ends early is a break, however cleanly it ends', async () => {
  const box = await green();
  const hold = box.proxy.holdRequest(WATCHES, { times: 1 });
  box.proxy.answer(WATCHES, { status: 200, body: '' }, { times: 1 });
  box.answers();
  await expect.poll(() => hold.hits).toHaveLength(1);
  box.proxy.holdEvents();
  await box.turnRed();
  hold.clear();
  await box.expectColours().toEqual(['red']);
});

test('a watch that is refused is tried again without a list, until it opens', async () => {
  const box = await green();
  const refusal = box.proxy.answer(WATCHES, { status: 403 });
  startSlowly(box);
  box.answers();
  await expect.poll(() => refusal.hits.length).toBeGreaterThan(3);
  expect(box.lists()).toHaveLength(1);
  await box.turnRed();
  await box.expectRedFirst(refusal);
});

test('a reader that is woken during a relist sees all of it or none', async () => {
  const box = await green();
  await box.create(ConfigMap, 'b', { data: { colour: 'gone' } });
  await box.list(Colours);
  const held = box.proxy.holdEvents();
  await Promise.all([box.turnRed(), box.remove(ConfigMap, 'b')]);
  const answers = [];
  const tracker = new Tracker(() => answers.push(box.answers()[0]));
  box.colours(tracker);
  box.proxy.resetConnections(WATCHES);
  held.clear();
  await box.expectColours().toEqual(['red']);
  expect(new Set(answers)).toEqual(new Set(['NotSynced']));
});
