// No write that cannot be undone rests on a read that was slow, or that has aged since.
import { settleEach } from '@deckhands/kit';
import { pause } from '@deckhands/kit/internal';
import {
  waitFor,
  type FaultProxy,
  type ProxiedRequest,
  type RequestMatcher,
} from '@deckhands/testkit';
import { describe } from 'vitest';
import {
  annotate,
  finalizersOf,
  gone,
  inPhase,
  isUntouched,
  namespaceCalled,
  patch,
  read,
  remove,
  test,
  withReason,
  type World,
} from './world.ts';

const PAST_THE_WINDOW_MS = 5200;
const THROTTLED = { status: 429, headers: { 'retry-after': '2' } };
const listOf = (plural: string) => ({
  method: 'GET',
  path: new RegExp(`/${plural}$`),
  watch: false,
});
const waves = (world: World) => [
  { ...world.parts, name: 'first', names: ['first'] },
  { ...world.parts, name: 'last', names: ['last'], policy: 'Delete', wave: 1 },
];

/** Holds a read past the window, and gives the fault that holds the next try. */
async function outlast(proxy: FaultProxy, matcher: RequestMatcher, begin: () => Promise<unknown>) {
  const first = proxy.holdReply(matcher, { times: 1 });
  await begin();
  await waitFor('a slow read', () => first.hits.length > 0);
  const again = proxy.holdReply(matcher);
  await pause(PAST_THE_WINDOW_MS);
  first.clear();
  await waitFor('it to be made again', () => again.hits.length > 0);
  return again;
}

describe.concurrent('with a slow read', () => {
  test('a target is not released, and its guard says why', async ({ world, hub, expect }) => {
    const proxy = await world.startProxied();
    const guard = await world.holding();

    const slow = await outlast(proxy, listOf('parts'), () => remove(hub));
    expect((await withReason(guard, 'Stalled', 'Disconnected')).message).toContain('more than 5s');
    expect(await finalizersOf(hub)).toEqual([world.ours]);
    slow.clear();
    await gone(hub);
  });

  test('a dependent is not deleted', async ({ world, hub, expect }) => {
    const last = await world.part('last');
    const proxy = await world.startProxied();
    await world.holding({ dependents: waves(world) });

    const earlierWave = ({ query, watch }: ProxiedRequest) =>
      !watch && query.fieldSelector === 'metadata.name=first';
    const slow = await outlast(proxy, earlierWave, () => remove(hub));
    expect(await isUntouched(last)).toBe(true);
    slow.clear();
    await Promise.all([gone(last), gone(hub)]);
  });

  test('a deleted guard keeps its finalizer', async ({ world, expect }) => {
    await world.hub();
    const proxy = await world.startProxied();
    const guard = await world.holding();

    const selection = ({ query, watch }: ProxiedRequest) =>
      !watch && query.fieldSelector === 'metadata.name=hub';
    const slow = await outlast(proxy, selection, () => remove(guard));
    expect(await finalizersOf(guard)).toHaveLength(1);
    slow.clear();
    await gone(guard);
  });

  test('a drain still ends if each list takes two seconds', async ({ world, hub, expect }) => {
    await settleEach([...Array(100).keys()], (index) => world.part(`part-${index}`));
    const proxy = await world.startProxied();
    await world.holding({ dependents: [{ ...world.parts, policy: 'Delete' }] });

    let slow = proxy.holdReply(listOf('parts'));
    await remove(hub);
    while (await read(hub)) {
      await pause(2000);
      slow.clear();
      slow = proxy.holdReply(listOf('parts'));
      await waitFor('a list, or the end', async () => slow.hits.length > 0 || !(await read(hub)));
    }
    expect(proxy.matching({ method: 'DELETE' })).toHaveLength(100);
  });
});

describe.concurrent('after a throttled write', () => {
  test('a target is not released if a dependent has come', async ({ world, hub, expect }) => {
    const proxy = await world.startProxied();
    const guard = await world.holding();

    proxy.holdEvents({ path: '/parts' });
    const throttle = proxy.answer({ method: 'PATCH', path: '/hubs/' }, THROTTLED, { times: 1 });
    await remove(hub);
    await expect.poll(() => throttle.hits).toHaveLength(1);
    await world.part();
    await inPhase(guard, 'Draining', 1);
    expect(await finalizersOf(hub)).toEqual([world.ours]);
  });

  const changes = {
    'an earlier wave has a dependent again': (world: World) => world.part('first'),
    'its target is force-released': (_: World, hub: object) =>
      annotate(hub, { 'deckhands.dev/force-release': 'true' }),
    'its guard is edited': (_: World, __: object, guard: object) =>
      patch(guard, { spec: { timeout: { after: '1h' } } }),
    'its namespace has left the selection': (world: World) =>
      patch(namespaceCalled(world.namespace), { metadata: { labels: { team: null } } }),
  };
  test.for(Object.entries(changes))(
    'a dependent is not deleted if %s',
    async ([, change], { world, hub, expect }) => {
      const matchLabels = { team: world.namespace };
      await patch(namespaceCalled(world.namespace), { metadata: { labels: matchLabels } });
      const last = await world.part('last');
      const [first, second] = waves(world);
      const proxy = await world.startProxied();
      const guard = await world.holding({
        dependents: [first, { ...second, namespaceSelector: { matchLabels } }],
      });

      const throttle = proxy.answer({ method: 'DELETE' }, THROTTLED, { times: 1 });
      await remove(hub);
      await expect.poll(() => throttle.hits).toHaveLength(1);
      // A run saves its status at its end, so the test goes on once that has been tried.
      const end = proxy.holdRequest({ method: 'PATCH', path: '/status' });
      await change(world, hub, guard);
      await expect.poll(() => end.hits).not.toHaveLength(0);
      expect(await isUntouched(last)).toBe(true);
    },
  );

  test('a deleted guard keeps its finalizer if a mark has landed', async ({ world, expect }) => {
    const proxy = await world.startProxied();
    const guard = await world.guard();
    await withReason(guard, 'Ready', 'TargetNotFound');

    const lag = proxy.holdEvents({ path: '/hubs' });
    const own = { method: 'PATCH', path: new RegExp(`/deletionguards/${world.namespace}$`) };
    const throttle = proxy.answer(own, THROTTLED, { times: 1 });
    await remove(guard);
    await expect.poll(() => throttle.hits).toHaveLength(1);
    const hub = await world.hub('hub', { finalizers: [world.ours] });
    const lists = proxy.matching(listOf('hubs')).length;
    await expect.poll(() => proxy.matching(listOf('hubs')).length).toBeGreaterThan(lists + 1);
    expect(await finalizersOf(guard)).toHaveLength(1);

    lag.clear();
    await gone(guard);
    expect(await finalizersOf(hub)).toEqual([]);
  });
});
