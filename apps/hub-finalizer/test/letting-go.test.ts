// No finalizer or label of ours is ever stranded, and none of anybody else's is removed.
import { waitFor } from '@deckhands/testkit';
import { describe } from 'vitest';
import { stringify } from 'yaml';
import { hubFinalizer } from '../src/operator.ts';
import { crdFor } from './kinds.ts';
import {
  annotate,
  cluster,
  eventOn,
  finalizersOf,
  gone,
  HUB,
  inPhase,
  isUntouched,
  namespaceCalled,
  patch,
  read,
  READ,
  remove,
  rule,
  test,
  THEIRS,
  withReason,
} from './world.ts';

const CUSTOM = (namespace: string) => `example.com/${namespace}`;
const marksOn = async (object: any) => {
  const { finalizers, labels, annotations } = (await read(object)).metadata;
  return [...(finalizers ?? []), ...Object.keys({ ...labels, ...annotations })];
};

describe.concurrent('release', () => {
  // https://github.com/kubevirt/containerized-data-importer/issues/1149
  test('frees a namespace that is stuck after the operator was uninstalled', async ({
    world,
    expect,
  }) => {
    const elsewhere = await cluster.createNamespace();
    const hub = await world.hub();
    const part = await world.part('part', { namespace: elsewhere });
    const running = await world.start();
    const guard = await world.holding({
      dependents: [{ ...world.parts, namespaces: [elsewhere], policy: 'Delete' }],
    });
    await running.stop();
    const namespace = namespaceCalled(world.namespace);
    await remove(namespace);
    await expect
      .poll(() => read(namespace))
      .toHaveCondition('NamespaceFinalizersRemaining', { status: true });

    expect(await world.bundle(cluster.kubeconfig, 'release').exited).toMatchObject({ code: 0 });
    await Promise.all([gone(hub), gone(namespace)]);
    expect(await finalizersOf(guard)).toEqual([]);
    expect(await isUntouched(part)).toBe(true);
    expect((await read(guard)).status).toMatchObject({ held: 0, targets: [] });
    expect(await read(guard)).toHaveCondition('Ready', { status: false, reason: 'Released' });
  });

  test("removes every mark under the operator's own rights, but not while it leads", async ({
    world,
    expect,
  }) => {
    const [hub] = [await world.hub('hub', { finalizers: [THEIRS] }), await world.part()];
    const settings = { kubeconfig: await world.rights(), watchFilter: world.namespace };
    const running = await world.start({ leaderElect: true });
    const unreadable = { ...world.target, apiVersion: 'v1', kind: 'Service' };
    const guards = [
      await world.holding(),
      await world.holding({ mode: 'Deny' }, `${world.namespace}-deny`),
      await world.holding({ finalizer: CUSTOM(world.namespace) }, `${world.namespace}-custom`),
      await world.guard({ target: unreadable }, `${world.namespace}-unreadable`),
    ];
    await withReason(guards[3], 'Ready', 'Forbidden');
    await expect(hubFinalizer.release(settings)).rejects.toThrow('is running');
    await running.stop();

    await hubFinalizer.release({ ...settings, dryRun: true });
    expect(await marksOn(hub)).toHaveLength(6);
    expect((await hubFinalizer.release(settings)).error).toBeUndefined();
    expect(await marksOn(hub)).toEqual([THEIRS]);
    expect(await Promise.all(guards.map(finalizersOf))).toEqual([[], [], [], []]);
  });

  test("fails and keeps the guard's finalizer if a target could not be released", async ({
    world,
    expect,
  }) => {
    await world.hub();
    const running = await world.start();
    const guard = await world.holding();
    await running.stop();
    const proxy = await world.proxy();
    proxy.answer({ method: 'PATCH', path: '/hubs/' }, { status: 403 });

    const child = world.bundle(proxy.kubeconfig, 'release');
    expect(await child.exited).toMatchObject({ code: 1 });
    expect(child.output).toContain(`Could not release Hub ${world.namespace}/hub`);
    expect(await finalizersOf(guard)).toHaveLength(1);
    expect((await read(guard)).status.held).toBe(1);
  });
});

describe.concurrent('a deleted guard', () => {
  test('releases its targets and deletes nothing', async ({ world, expect }) => {
    const [hub, part] = [await world.hub('hub', { finalizers: [THEIRS] }), await world.part()];
    const guard = await world.holding({
      finalizer: CUSTOM(world.namespace),
      dependents: [{ ...world.parts, policy: 'Delete' }],
    });
    await remove(guard);
    await gone(guard);
    expect(await marksOn(hub)).toEqual([THEIRS]);
    expect(await isUntouched(part)).toBe(true);
  });

  test('first finishes a drain, even one that the cache has not seen begin', async ({
    world,
    hub,
    part,
    expect,
  }) => {
    const proxy = await world.startProxied();
    const guard = await world.holding();

    const lag = proxy.holdEvents({ path: '/hubs' });
    await remove(hub);
    await remove(guard);
    await expect.poll(async () => (await read(guard)).status.observedGeneration).toBe(2);
    lag.clear();
    await inPhase(guard, 'Draining', 1);
    await remove(part);
    await Promise.all([gone(hub), gone(guard)]);
  });

  test('waits for a finalizer that the cache has not seen land', async ({ world, hub, expect }) => {
    const proxy = await world.proxy();
    const lag = proxy.holdEvents({ path: '/hubs' });
    proxy.loseReply({ method: 'PATCH', path: '/hubs/' }, { times: 1 });
    await world.start({ kubeconfig: proxy.kubeconfig });
    const guard = await world.guard();
    await expect.poll(() => finalizersOf(hub)).toEqual([world.ours]);

    await remove(guard);
    await expect.poll(async () => (await read(guard)).status.observedGeneration).toBe(2);
    lag.clear();
    await gone(guard);
    expect(await marksOn(hub)).toEqual([]);
  });

  test('goes at once if it never had the right to read its targets', async ({ world, expect }) => {
    await world.start();
    const guard = await world.guard({
      target: { ...world.target, apiVersion: 'v1', kind: 'Service' },
    });
    expect((await withReason(guard, 'Ready', 'Forbidden')).message).toContain('["services"]');
    expect(await read(guard)).toHaveCondition('Blocking', { status: 'Unknown' });
    await remove(guard);
    await gone(guard);
  });

  test("goes although its target's CRD came later, and the right to read it never did", async ({
    world,
  }) => {
    const group = `${world.namespace}.example.com`;
    await world.start();
    const guard = await world.guard({ target: { ...world.target, apiVersion: `${group}/v1` } });
    await withReason(guard, 'Ready', 'NotInstalled');
    await cluster.installCrds(stringify(crdFor('Hub', group)));
    await withReason(guard, 'Ready', 'Forbidden');
    await remove(guard);
    await gone(guard);
  });

  test('stays while it cannot read targets that it may have marked', async ({
    world,
    hub,
    expect,
  }) => {
    const running = await world.start();
    const guard = await world.holding();
    await running.stop();
    const proxy = await world.proxy();
    const fault = proxy.answer({ path: '/hubs' }, { status: 403 });
    await remove(guard);
    await world.start({ kubeconfig: proxy.kubeconfig });

    await withReason(guard, 'Ready', 'Forbidden');
    expect((await read(guard)).status).not.toHaveProperty('held');
    fault.clear();
    await gone(guard);
    expect(await marksOn(hub)).toEqual([]);
  });
});

describe.concurrent('a guard', () => {
  test('lets go of what leaves its selection, also while the operator is down', async ({
    world,
    expect,
  }) => {
    const elsewhere = await cluster.createNamespace();
    const labels = { team: 'a' };
    const [relabelled, left] = [await world.hub('x', { labels }), await world.hub('y', { labels })];
    const joined = await world.hub('z', { namespace: elsewhere, labels: { team: 'b' } });
    const first = await world.start();
    const guard = await world.guard({
      target: { ...HUB, namespace: world.namespace, selector: { matchLabels: labels } },
    });
    await expect.poll(async () => (await read(guard)).status.held).toBe(2);
    await patch(relabelled, { metadata: { labels: null } });
    await expect.poll(() => finalizersOf(relabelled)).toEqual([]);
    await first.stop();

    const target = { namespace: elsewhere, selector: { matchLabels: { team: 'b' } } };
    await patch(guard, { spec: { target } });
    await world.start();
    await expect.poll(() => finalizersOf(left)).toEqual([]);
    await expect.poll(() => finalizersOf(joined)).toEqual([world.ours]);
  });

  test.for([
    [
      'an invalid selector',
      { name: null, selector: { matchLabels: { 'a b': 'c' } } },
      'InvalidTarget',
    ],
    ['a name with no namespace', { namespace: null }, 'InvalidTarget'],
    ['a target outside --namespace', { namespace: 'default' }, 'OutOfScope'],
  ] as const)(
    'with %s keeps what it holds, and can still be deleted',
    async ([, target, reason], { world, expect }) => {
      const [hub, other] = [await world.hub(), await world.hub('other')];
      await world.start({ namespaces: [world.namespace] });
      const guard = await world.holding();
      await patch(guard, { spec: { target } });
      await withReason(guard, 'Ready', reason);
      expect([await marksOn(hub), await marksOn(other)]).toEqual([[world.ours], []]);

      await remove(guard);
      await gone(guard);
      expect(await marksOn(hub)).toEqual([]);
    },
  );

  test("never takes over or removes another controller's finalizer of the same name", async ({
    world,
    expect,
  }) => {
    const finalizer = CUSTOM(world.namespace);
    const hub = await world.hub('hub', { finalizers: [finalizer] });
    await world.start();
    const guard = await world.guard({ finalizer });
    await withReason(guard, 'Ready', 'FinalizerTaken');
    await remove(hub);
    await inPhase(guard, 'Released');
    await remove(guard);
    await gone(guard);
    expect(await marksOn(hub)).toEqual([finalizer]);
  });

  test('cannot share a custom finalizer, and takes it up when the other guard goes', async ({
    world,
    expect,
  }) => {
    const finalizer = CUSTOM(world.namespace);
    const [, other] = [await world.hub(), await world.hub('other')];
    const older = await world.holding({ finalizer });
    const target = { ...world.target, name: 'other' };
    const newer = await world.guard({ finalizer, target }, `${world.namespace}-newer`);
    expect((await withReason(newer, 'Ready', 'FinalizerTaken')).message).toContain(
      `guard ${world.namespace}`,
    );
    expect(await marksOn(other)).toEqual([]);

    await remove(older);
    await expect.poll(() => finalizersOf(other)).toEqual([finalizer]);
  });

  test('with the longest name has a finalizer that the server accepts', async ({
    world,
    hub,
    expect,
  }) => {
    await world.holding({}, world.namespace.padEnd(253, '.x'));
    expect(await finalizersOf(hub)).toEqual([expect.stringContaining(world.ours)]);
  });

  test("refuses the operator's own namespace, and warns that a finalizer is weak there", async ({
    world,
    expect,
  }) => {
    const target = { apiVersion: 'v1', kind: 'Namespace', name: world.namespace };
    await world.start({ leaderElectionNamespace: world.namespace });
    const guard = await world.guard({ target });
    await withReason(guard, 'Ready', 'OwnResource');
    expect((await eventOn(guard, 'WeakProtection')).message).toContain('Use mode: Deny');
    expect(await finalizersOf({ ...target, metadata: { name: world.namespace } })).toEqual([]);
  });

  test("waits for its target's CRD, and starts when that arrives", async ({ world, expect }) => {
    const group = `${world.namespace}.example.com`;
    const kind = { apiVersion: `${group}/v1`, kind: 'Gadget' };
    await world.startWith(rule(group, ['gadgets'], [...READ, 'patch']));
    const guard = await world.guard({ target: { ...world.target, ...kind } });
    await withReason(guard, 'Ready', 'NotInstalled');

    await cluster.installCrds(stringify(crdFor('Gadget', group)));
    const gadget = await world.make(kind, 'hub');
    await expect.poll(() => finalizersOf(gadget)).toEqual([world.ours]);
  });
});

// It changes the CRD, so runs alone.
test('a deleted guard whose spec no longer fits the schema lets go, except in mid-drain', async ({
  world,
  expect,
  onTestFinished,
}) => {
  const [idle, draining] = [await world.hub('idle'), await world.hub('draining')];
  const part = await world.part();
  await world.start();
  const guard = await world.guard({
    target: { ...HUB, namespace: world.namespace, selector: {} },
    finalizer: CUSTOM(world.namespace),
  });
  await expect.poll(async () => (await read(guard)).status?.held).toBe(2);
  const [crd] = await hubFinalizer.crds();
  const install = (maximum: number) =>
    cluster.installCrds(stringify(crd).replace('maximum: 1000', `maximum: ${maximum}`));
  await install(2000);
  onTestFinished(() => install(1000));
  const dependents = [{ ...world.parts, policy: 'Delete', wave: 2000 }];
  await waitFor('the looser CRD to be served', () => patch(guard, { spec: { dependents } }));
  await withReason(guard, 'Ready', 'InvalidSpec');

  await remove(draining);
  await remove(guard);
  await withReason(guard, 'Stalled', 'InvalidSpec');
  await expect.poll(() => marksOn(idle)).toEqual([]);
  expect(await finalizersOf(draining)).toEqual([CUSTOM(world.namespace)]);

  await annotate(draining, { 'deckhands.dev/force-release': 'true' });
  await Promise.all([gone(draining), gone(guard)]);
  expect(await isUntouched(part)).toBe(true);
});
