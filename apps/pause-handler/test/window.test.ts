// Each write that cannot be undone, behind a slow live read and behind a throttled request.
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import {
  addons,
  annotation,
  BLOCK_MOVE,
  eventually,
  ofProd,
  prod,
  proxied,
  RECORD,
  rule,
  setUp,
} from './support.ts';

const shared = setUp({ operator: false });
// So that the slow reads are waited out side by side.
vi.setConfig({ maxConcurrency: 12 });
const PAST_THE_WINDOW_MS = 5300;
// Its lists look like those that confirm a write.
const NO_MONITOR = { monitor: false };

const get = (path) => ({ method: 'GET', path, watch: false });
const listOfHeld = ({ query, watch }) => !watch && /pause-held/.test(query.labelSelector);
const patchOfTarget = { method: 'PATCH', path: '/kustomizations/addons' };
const patchOfPolicy = (pattern) => (request) =>
  request.method === 'PATCH' &&
  request.path.includes('/pausepolicies/') &&
  pattern.test(request.body);

/** Makes a hold that the operator's cache does not learn of, as a delayed patch would. */
async function holdUnseen(box, { kind, metadata: { name, labels, annotations: theirs } }) {
  // A record that named the other object would be only a copy.
  const annotations = { [RECORD]: theirs[RECORD].replace(`/${name}"`, '/late"') };
  box.proxy.holdEvents({ path: `/${kind.toLowerCase()}s` });
  await box.make(kind, 'late', { labels, annotations, spec: { suspend: true } });
}

/**
 * Each sets the scene. `trigger` calls for the `write`, which rests on the `read`. `refute` makes it
 * wrong, for which `Ready` gives the `reason`.
 */
const WRITES = {
  'a restore': async (box) => {
    await box.setPaused(box.cluster, true);
    const { target, policy } = await box.holdAddons({ source: prod });
    return {
      policy,
      trigger: () => box.setPaused(box.cluster, false),
      read: get('/clusters/prod'),
      write: patchOfTarget,
      isWritten: async () => !(await box.suspendOf(target)),
      async refute() {
        box.proxy.holdEvents({ path: '/clusters' });
        await box.setPaused(box.cluster, true);
      },
    };
  },

  'overwriting an edit': async (box) => {
    const { target, policy } = await box.holdAddons({ paused: true, onOverride: 'Enforce' });
    return {
      policy,
      trigger: () => box.patch(target, { spec: { suspend: false } }),
      read: get('/pausepolicies/policy'),
      write: patchOfTarget,
      isWritten: () => box.suspendOf(target),
      refute: () => box.patch(policy, { spec: { onOverride: 'Yield' } }),
      reason: 'Overridden',
    };
  },

  'a new Paused=True, which frees a move': async (box) => {
    const targets = [rule('Kustomization')];
    const policy = await box.policy({ source: prod, blockMove: true, targets });
    await box.expectResumed(policy);
    return {
      policy,
      trigger: () => box.setPaused(box.cluster, true),
      read: get(/\/kustomizations$/),
      write: patchOfPolicy(/"reason":"Paused"/),
      async isWritten() {
        const latest = await box.get(policy);
        const isPaused = latest.status.conditions.some(({ reason }) => reason === 'Paused');
        return isPaused || annotation(latest, BLOCK_MOVE) === undefined;
      },
      async refute() {
        box.proxy.holdEvents({ path: '/kustomizations' });
        await box.make('Kustomization', 'late', ofProd);
      },
    };
  },

  'striking off a kind': async (box) => {
    const job = await box.make('CronJob', 'job');
    const targets = [addons, rule('CronJob', { names: ['job'] })];
    const { policy } = await box.holdAddons({ paused: true, targets });
    const held = await box.get(job);
    return {
      policy,
      trigger: () => box.patch(policy, { spec: { targets: [addons] } }),
      read: listOfHeld,
      write: patchOfPolicy(/pause-kinds/),
      isWritten: async () =>
        !annotation(await box.get(policy), 'deckhands.dev/pause-kinds').includes('CronJob'),
      refute: () => holdUnseen(box, held),
    };
  },

  'making a Cluster the owner': async (box) => {
    const policy = await box.policy({ source: prod, targets: [rule('Kustomization')] });
    await box.expectResumed(policy);
    return {
      policy,
      trigger: () => box.patch(policy, { spec: { blockMove: true } }),
      read: get('/clusters/prod'),
      write: patchOfPolicy(/ownerReferences/),
      isWritten: async () => (await box.get(policy)).metadata.ownerReferences !== undefined,
      async refute() {
        box.proxy.holdEvents({ path: '/clusters' });
        await box.client.delete(box.cluster);
      },
    };
  },

  "the finalizer's removal": async (box) => {
    const { target, policy } = await box.holdAddons();
    const held = await box.get(target);
    return {
      policy,
      trigger: () => box.client.delete(policy),
      read: listOfHeld,
      write: patchOfPolicy(/finalizers/),
      isWritten: async () => (await box.get(policy)) === undefined,
      refute: () => holdUnseen(box, held),
    };
  },
};

describe.concurrent('the window', () => {
  const names = Object.keys(WRITES);

  test.for(names)(
    '%s waits for as long as its live read is slow',
    async (name, { onTestFinished }) => {
      const box = await proxied(shared, onTestFinished, NO_MONITOR);
      const { policy, trigger, read, isWritten } = await WRITES[name](box);
      const first = box.proxy.holdReply(read, { times: 1 });
      box.proxy.holdReply(read);
      await trigger();
      await eventually(() => expect(first.hits).toHaveLength(1));
      await sleep(PAST_THE_WINDOW_MS);
      first.clear();
      await box.until(policy, (latest) =>
        expect(latest).toHaveCondition('Ready', { status: false, message: /more than 5s/ }),
      );
      expect(await isWritten()).toBe(false);
      box.proxy.clearFaults();
      await eventually(async () => expect(await isWritten()).toBe(true));
    },
  );

  test.for(names)(
    '%s is dropped if it turns wrong while throttled',
    async (name, { onTestFinished }) => {
      const box = await proxied(shared, onTestFinished, NO_MONITOR);
      const scene = await WRITES[name](box);
      const { policy, trigger, read, write, isWritten, refute, reason = 'Confirming' } = scene;
      const throttle = box.proxy.answer(write, { status: 429, headers: { 'retry-after': '1' } });
      await trigger();
      await eventually(() => expect(throttle.hits).not.toHaveLength(0));
      await refute();
      // A request that was confirmed before the change must still meet the throttle.
      const [reads, writes] = [box.proxy.matching(read).length, throttle.hits.length];
      await eventually(() =>
        expect(box.proxy.matching(read).length > reads || throttle.hits.length > writes + 1).toBe(
          true,
        ),
      );
      throttle.clear();
      await box.expectCondition(policy, 'Ready', false, reason);
      expect(await isWritten()).toBe(false);
    },
  );

  test('a restore is dropped if a window opens while it is throttled', async ({
    onTestFinished,
  }) => {
    const box = await proxied(shared, onTestFinished, NO_MONITOR);
    const { target, policy } = await box.holdAddons();
    const isRestore = (request) =>
      request.path.endsWith('/addons') && /"suspend":null/.test(request.body);
    const throttle = box.proxy.answer(isRestore, { status: 429, headers: { 'retry-after': '1' } });
    const start = new Date(Date.now() + 2000);
    const windows = [{ start: start.toISOString(), end: '2099-01-01T00:00:00Z' }];
    await box.patch(policy, { spec: { paused: false, windows } });
    await eventually(() => expect(Date.now()).toBeGreaterThan(+start + 1000));
    throttle.clear();
    await box.expectPaused(policy);
    expect((await box.get(target)).metadata.generation).toBe(2);
  });
});
