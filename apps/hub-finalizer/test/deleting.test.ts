// Policy Delete.
import { describe } from 'vitest';
import {
  annotate,
  dropFinalizers,
  eventOn,
  finalizersOf,
  gone,
  inPhase,
  isUntouched,
  patch,
  read,
  READ,
  remove,
  rule,
  terminating,
  test,
  THEIRS,
  withReason,
  type World,
} from './world.ts';

const deleting = (world: World, fields = {}) => ({ ...world.parts, policy: 'Delete', ...fields });

describe.concurrent('policy Delete', () => {
  test('goes wave by wave, only within its selection, and strips no finalizer', async ({
    world,
    hub,
    expect,
  }) => {
    const first = await world.part('first', { finalizers: [THEIRS] });
    const [awaited, last] = [await world.part('awaited'), await world.part('last')];
    const other = await world.part('other');
    const guard = await world.holding({
      dependents: [
        deleting(world, { name: 'last', names: ['last'], wave: 2 }),
        { ...world.parts, name: 'awaited', names: ['awaited'], wave: 1 },
        deleting(world, { name: 'first', names: ['first'] }),
      ],
    });
    expect(await isUntouched(first)).toBe(true);

    await remove(hub);
    await eventOn(hub, 'DeletedDependents');
    await eventOn(hub, 'Blocked');
    expect(await finalizersOf(first)).toEqual([THEIRS]);
    expect(await isUntouched(last)).toBe(true);

    await dropFinalizers(first);
    await inPhase(guard, 'Draining', 2);
    expect([await isUntouched(awaited), await isUntouched(last)]).toEqual([true, true]);

    await remove(awaited);
    await Promise.all([gone(last), gone(hub)]);
    expect(await isUntouched(other)).toBe(true);
  });

  test('needs a right of its own, and says which', async ({ world, expect }) => {
    const ConfigMap = { apiVersion: 'v1', kind: 'ConfigMap' };
    const [hub, settings] = [await world.hub(), await world.make(ConfigMap, 'settings')];
    await world.startWith(rule('', ['configmaps'], READ));
    const guard = await world.holding({ dependents: [deleting(world, ConfigMap)] });

    await remove(hub);
    expect((await withReason(guard, 'Stalled', 'Forbidden')).message).toContain(
      'resources: ["configmaps"], verbs: [delete]',
    );
    await inPhase(guard, 'Draining', 1);
    expect(await isUntouched(settings)).toBe(true);
  });

  test('deletes nothing for a target that only the cache still shows as terminating', async ({
    world,
    hub,
    expect,
  }) => {
    const proxy = await world.proxy();
    const awaited = await world.part('awaited');
    const part = await world.part();
    await world.start({ kubeconfig: proxy.kubeconfig });
    const guard = await world.holding({
      dependents: [
        { ...world.parts, name: 'awaited', names: ['awaited'] },
        deleting(world, { names: ['part'], wave: 1 }),
      ],
    });
    await remove(hub);
    await inPhase(guard, 'Draining', 2);

    const lag = proxy.holdEvents({ path: '/hubs' });
    await dropFinalizers(hub);
    await world.hub();
    const checks = () => proxy.matching({ method: 'GET', path: '/hubs/hub' }).length;
    const before = checks();
    await remove(awaited);
    await inPhase(guard, 'Draining', 1);
    expect(checks()).toBeGreaterThan(before);
    lag.clear();
    await inPhase(guard, 'Guarded', 1);
    expect(await isUntouched(part)).toBe(true);
  });

  test.for(['is replaced', 'leaves the selection'])(
    'spares a dependent that %s while the delete is on its way',
    async (change, { world, expect }) => {
      const matchLabels = { doomed: 'yes' };
      const hub = await world.hub();
      let part = await world.part('part', { labels: matchLabels });
      const proxy = await world.startProxied();
      await world.holding({ dependents: [deleting(world, { selector: { matchLabels } })] });

      const late = proxy.holdRequest({ method: 'DELETE' });
      await remove(hub);
      await expect.poll(() => late.hits).toHaveLength(1);
      expect(JSON.parse(late.hits[0]!.body).preconditions.uid).toBe(part.metadata.uid);
      if (change === 'is replaced') part = await remove(part).then(() => world.part());
      else await patch(part, { metadata: { labels: null } });
      late.clear();
      await gone(hub);
      expect(await isUntouched(part)).toBe(true);
    },
  );

  test('deletes nothing for a target that was force-released during a slow list', async ({
    world,
    hub,
    part,
    expect,
  }) => {
    const proxy = await world.startProxied();
    await world.holding({ dependents: [deleting(world)] });

    const slow = proxy.holdReply({ method: 'GET', path: '/parts', watch: false });
    const reads = () =>
      proxy.matching({ method: 'GET', path: '/hubs/hub' }).filter(({ status }) => status).length;
    const before = reads();
    await remove(hub);
    await expect.poll(() => slow.hits.length > 0 && reads() > before).toBe(true);
    await annotate(hub, { 'deckhands.dev/force-release': 'true' });
    slow.clear();
    await gone(hub);
    expect(await isUntouched(part)).toBe(true);
  });

  test('deletes nothing for a marked object while its selection cannot be read', async ({
    world,
    part,
    expect,
  }) => {
    const stranger = await world.hub('stranger', { finalizers: [world.ours] });
    await remove(stranger);
    await world.start();
    const guard = await world.guard({
      target: { ...world.target, namespace: undefined },
      dependents: [deleting(world)],
    });
    await withReason(guard, 'Stalled', 'InvalidTarget');

    await patch(guard, { spec: { target: world.target } });
    await gone(stranger);
    expect(await isUntouched(part)).toBe(true);
  });

  test('deletes nothing for a target that clusterctl is moving', async ({
    world,
    hub,
    part,
    expect,
  }) => {
    const first = await world.start();
    await world.holding({ dependents: [deleting(world)] });
    await first.stop();

    await annotate(hub, { 'clusterctl.cluster.x-k8s.io/delete-for-move': '' });
    await remove(hub);
    await world.start();
    await gone(hub);
    expect(await isUntouched(part)).toBe(true);
  });

  test('reports a dependent that is made again, and deletes that too', async ({
    world,
    hub,
    expect,
  }) => {
    const slow = await world.part('slow', { finalizers: [THEIRS] });
    const part = await world.part();
    const guard = await world.holding({ dependents: [deleting(world)] });
    await remove(hub);
    await gone(part);

    // Kubernetes keeps both times in whole seconds.
    const since = Date.parse(await terminating(hub));
    await expect.poll(() => Date.now()).toBeGreaterThan(since + 1000);
    const again = await world.part('part', { finalizers: [THEIRS] });
    expect((await eventOn(hub, 'Recreated')).message).toContain(`Part ${world.namespace}/part`);
    await expect
      .poll(async () => (await inPhase(guard, 'Draining', 2)).blockers[0])
      .toMatchObject({ name: 'part', recreated: true });
    await Promise.all([dropFinalizers(again), dropFinalizers(slow)]);
    await gone(hub);
  });

  test('is listed by plan, which sends no write', async ({ world, expect }) => {
    const [hub] = [await world.hub(), await world.part('a'), await world.part('b')];
    const running = await world.start();
    await world.holding({
      dependents: [
        deleting(world, { name: 'a', names: ['a'] }),
        deleting(world, { name: 'b', names: ['b'], wave: 1 }),
      ],
    });
    await running.stop();
    const proxy = await world.proxy();
    const plan = async () => {
      const child = world.bundle(proxy.kubeconfig, 'plan');
      expect(await child.exited).toMatchObject({ code: 0 });
      return child.stdout.replaceAll(`${world.namespace}/`, '');
    };

    expect(await plan()).toContain('Once it is deleted, would delete Part a in wave 0');
    await remove(hub);
    const draining = await plan();
    expect(draining).toContain('delete Part a: Hub hub has been deleted, and wave 0 (a) is due');
    expect(draining).toContain('Will delete Part b in wave 1');
    expect(proxy.matching(({ method }) => method !== 'GET')).toEqual([]);
  });

  test('finishes in order although the operator is killed after each of its writes', async ({
    world,
    hub,
    expect,
  }) => {
    const first = await world.part('first', { finalizers: [THEIRS] });
    const last = await world.part('last');
    const proxy = await world.proxy();
    const guard = await world.guard({
      dependents: [
        deleting(world, { name: 'first', names: ['first'] }),
        deleting(world, { name: 'last', names: ['last'], wave: 1 }),
      ],
    });
    const killedAfter = new Set<string>();
    const killUntil = async (isDone: () => Promise<unknown>) => {
      while (!(await isDone())) {
        const write = proxy.holdReply(
          ({ method, path }) => method !== 'GET' && !path.includes('/events'),
        );
        const operator = world.bundle(proxy.kubeconfig, '--leader-elect=false');
        await operator.waitUntil('a write', () => write.hits[0]?.status);
        await operator.stop('SIGKILL');
        write.clear();
        const { method, path } = write.hits[0]!;
        killedAfter.add(`${method} ${path.split('/').at(-1)}`);
      }
    };

    await killUntil(async () => (await finalizersOf(hub)).length > 0);
    await Promise.all([remove(hub), remove(guard)]);
    await killUntil(async () => (await read(guard)).status.targets[0]?.phase === 'Draining');
    expect([await isUntouched(first), await isUntouched(last)]).toEqual([false, true]);
    await dropFinalizers(first);
    await killUntil(async () => !(await read(last)));
    expect(await finalizersOf(hub)).toEqual([world.ours]);
    await killUntil(async () => !(await read(guard)));
    expect(await read(hub)).toBeUndefined();
    expect([...killedAfter]).toEqual([
      `PATCH ${world.namespace}`,
      'PATCH status',
      'PATCH hub',
      'DELETE first',
      'DELETE last',
    ]);
  });
});
