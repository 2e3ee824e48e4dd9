// Finalizer mode, against the real garbage collector and namespace controller.
import { ownerReference } from '@deckhands/kit';
import { describe } from 'vitest';
import {
  annotate,
  cluster,
  dropFinalizers,
  eventOn,
  finalizersOf,
  gone,
  HUB,
  inPhase,
  isUntouched,
  namespaceCalled,
  PART,
  patch,
  read,
  READ,
  remove,
  rule,
  terminating,
  test,
  THEIRS,
  withReason,
} from './world.ts';

const ownedBy = (owner: any) => ({
  ownerReferences: [{ ...ownerReference(owner), blockOwnerDeletion: true }],
});

describe.concurrent('a target', () => {
  test('stays when its namespace is deleted, until a dependent elsewhere has gone', async ({
    world,
    expect,
  }) => {
    const elsewhere = await cluster.createNamespace();
    const [hub, neighbour] = [await world.hub(), await world.hub('neighbour')];
    const part = await world.part('part', { namespace: elsewhere });
    const guard = await world.holding({
      dependents: [{ ...world.parts, namespaces: [elsewhere] }],
    });

    await remove(namespaceCalled(world.namespace));
    await gone(neighbour);
    await inPhase(guard, 'Draining', 1);
    await remove(part);
    await gone(hub);
    expect(await withReason(guard, 'Blocking', 'AsExpected')).toMatchObject({ status: 'False' });
  });

  test('waits across namespaces and scopes, with no owner reference written', async ({
    world,
    expect,
  }) => {
    const elsewhere = await cluster.createNamespace();
    const ClusterRole = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole' };
    const hub = await world.hub();
    const part = await world.part('part', { namespace: elsewhere });
    const role = await world.make(ClusterRole, world.namespace, { namespace: undefined });
    await world.startWith(rule('rbac.authorization.k8s.io', ['clusterroles'], READ));
    const guard = await world.holding({
      dependents: [
        { ...world.parts, namespaces: [elsewhere] },
        { ...ClusterRole, name: 'roles', names: [world.namespace] },
      ],
    });

    await remove(hub);
    await inPhase(guard, 'Draining', 2);
    expect([await read(part), await read(role)]).toEqual([part, role]);
    expect((await read(hub)).metadata.ownerReferences).toBeUndefined();
    await remove(part);
    await inPhase(guard, 'Draining', 1);
    await remove(role);
    await gone(hub);
  });

  test("waits for terminating dependents, names their finalizers, and keeps others' own", async ({
    world,
    expect,
  }) => {
    const hub = await world.hub('hub', { finalizers: [THEIRS] });
    const part = await world.part('part', { finalizers: [THEIRS] });
    const { metricsUrl } = await world.start({ metricsBindAddress: '127.0.0.1:0' });
    const metrics = async () => {
      const text = await (await fetch(new URL('/metrics', metricsUrl))).text();
      return text.split('\n').filter((line) => line.includes(`guard="${world.namespace}"`));
    };
    const guard = await world.holding();

    await remove(part);
    const deletionTimestamp = await terminating(part);
    await expect.poll(async () => (await read(guard)).status.targets[0].remaining).toBe(1);
    await remove(hub);
    const name = `Part ${world.namespace}/part`;
    await expect
      .poll(async () => (await inPhase(guard, 'Draining', 1)).blockers)
      .toMatchObject([
        { dependent: 'parts', name: 'part', finalizers: [THEIRS], deletionTimestamp },
      ]);
    expect((await eventOn(hub, 'Blocked')).message).toMatch(new RegExp(`${name} .*${THEIRS}`));
    expect(await metrics()).toEqual([
      expect.stringMatching(/^deckhands_deletion_blocked_seconds{.*target="Hub .*} \d/),
      expect.stringMatching(/^deckhands_deletion_remaining_dependents{.*} 1$/),
      expect.stringContaining(`blocker="${name}",finalizers="${THEIRS}"}`),
    ]);

    await dropFinalizers(part);
    await inPhase(guard, 'Released');
    expect(await finalizersOf(hub)).toEqual([THEIRS]);
    await expect.poll(metrics).toEqual([]);
  });

  test('that was deleted before it was guarded is reported as too late', async ({
    world,
    expect,
  }) => {
    const hub = await world.hub('hub', { finalizers: [THEIRS] });
    const part = await world.part();
    await remove(hub);
    await world.start();
    const guard = await world.guard({ dependents: [{ ...world.parts, policy: 'Delete' }] });

    await inPhase(guard, 'TooLate');
    await eventOn(hub, 'TooLate');
    expect(await read(guard)).toHaveCondition('Ready', { status: false, reason: 'TooLate' });
    expect(await finalizersOf(hub)).toEqual([THEIRS]);
    expect(await isUntouched(part)).toBe(true);
  });

  test('has the finalizer only while in use, under WhileInUse', async ({ world, hub, expect }) => {
    await world.start();
    const guard = await world.guard({ attach: 'WhileInUse' });
    await inPhase(guard, 'Unused');
    expect(await read(hub)).toEqual(hub);

    const part = await world.part();
    await expect.poll(() => finalizersOf(hub)).toEqual([world.ours]);
    await remove(part);
    await expect.poll(() => finalizersOf(hub)).toEqual([]);
  });

  test('is released at its deadline, which a restart does not move', async ({
    world,
    hub,
    part,
    expect,
  }) => {
    const first = await world.start();
    const guard = await world.holding({ timeout: { after: '2s' } });
    await remove(hub);
    await withReason(guard, 'Stalled', 'TimedOut');
    expect(await finalizersOf(hub)).toEqual([world.ours]);
    await first.stop();

    await patch(guard, { spec: { timeout: { action: 'Release' } } });
    const { writes } = (await world.plan())[0]!;
    expect(writes[0]?.because).toBe('its timeout of 2s is over');
    await world.start();
    await gone(hub);
    expect(await eventOn(hub, 'TimedOut')).toMatchObject({ type: 'Warning' });
    expect(await isUntouched(part)).toBe(true);
  });

  test('is released by the force-release annotation, whatever cannot be read', async ({
    world,
    hub,
    expect,
  }) => {
    const guard = await world.holding({
      dependents: [{ name: 'pods', apiVersion: 'v1', kind: 'Pod' }],
    });
    await remove(hub);
    await withReason(guard, 'Stalled', 'Forbidden');

    await annotate(hub, { 'deckhands.dev/force-release': 'true' });
    await gone(hub);
    expect((await eventOn(hub, 'Exempt')).message).toContain('force-release');
  });

  // https://github.com/SAP/crossplane-provider-btp/issues/101
  test('goes last when it is deleted together with the dependents that name it', async ({
    world,
    expect,
  }) => {
    const labels = { role: 'subaccount' };
    const [a, b] = [
      await world.hub('a', { labels }, { spec: { id: 1 } }),
      await world.hub('b', { labels }, { spec: { id: 2 } }),
    ];
    const entitle = (name: string, subaccount: number) =>
      world.part(name, { finalizers: [THEIRS] }, { spec: { subaccount } });
    const [ofA, ofB] = [await entitle('of-a', 1), await entitle('of-b', 2)];
    await world.start();
    const guard = await world.guard({
      target: { ...HUB, namespace: world.namespace, selector: { matchLabels: labels } },
      dependents: [{ ...world.parts, match: 'object.spec.subaccount == target.spec.id' }],
    });
    await expect.poll(async () => (await read(guard)).status.held).toBe(2);

    await Promise.all([a, b, ofA, ofB].map((object) => remove(object)));
    await dropFinalizers(ofA);
    await gone(a);
    await expect.poll(() => inPhase(guard, 'Draining', 1)).toMatchObject({ name: 'b' });
    await dropFinalizers(ofB);
    await gone(b);
  });

  test('counts only dependents that pass every test of an entry', async ({ world, expect }) => {
    const [chosen, other] = [await cluster.createNamespace(), await cluster.createNamespace()];
    const team = { team: world.namespace };
    await patch(namespaceCalled(chosen), { metadata: { labels: team } });
    const hub = await world.hub();
    await world.part('a', { namespace: chosen, labels: team });
    await world.part('b', { namespace: chosen });
    await world.part('c', { namespace: chosen, labels: team });
    await world.part('a', { namespace: other, labels: team });
    await world.start();
    const selector = { matchLabels: team };
    const guard = await world.holding({
      dependents: [
        { ...PART, name: 'parts', names: ['a', 'b'], selector, namespaceSelector: selector },
      ],
    });

    await remove(hub);
    expect((await inPhase(guard, 'Draining')).blockers).toMatchObject([
      { namespace: chosen, name: 'a' },
    ]);
    await patch(namespaceCalled(chosen), { metadata: { labels: { team: null } } });
    await gone(hub);
  });
});

describe.concurrent('with the garbage collector', () => {
  test('background deletion of the owner of a dependent is reported as a cycle', async ({
    world,
    hub,
    expect,
  }) => {
    const middle = await world.hub('middle', ownedBy(hub));
    const part = await world.part('part', ownedBy(middle));
    const guard = await world.holding();

    await remove(hub);
    const at = world.namespace;
    expect(await withReason(guard, 'Stalled', 'Cycle')).toMatchObject({
      status: 'True',
      message: `Hub ${at}/hub waits for Part ${at}/part, which is collected only after its owner Hub ${at}/middle, which is collected only after its owner Hub ${at}/hub`,
    });
    await eventOn(hub, 'Cycle');
    expect(await isUntouched(part)).toBe(true);

    await patch(guard, { spec: { dependents: [{ ...world.parts, policy: 'Delete' }] } });
    await Promise.all([gone(part), gone(hub), gone(middle)]);
  });

  test('foreground deletion takes the children, and the target goes after them', async ({
    world,
    hub,
    expect,
  }) => {
    const child = await world.part('child', { ...ownedBy(hub), finalizers: [THEIRS] });
    const stranger = await world.part('stranger');
    const guard = await world.holding();

    await remove(hub, 'Foreground');
    await terminating(child);
    await inPhase(guard, 'Draining', 2);
    expect(await read(guard)).toHaveCondition('Stalled', { status: false });
    await dropFinalizers(child);
    await expect.poll(() => finalizersOf(hub)).toEqual([world.ours]);
    await remove(stranger);
    await gone(hub);
  });

  test('orphan deletion strips the owner references, and the dependents still count', async ({
    world,
    hub,
    expect,
  }) => {
    const part = await world.part('part', ownedBy(hub));
    const guard = await world.holding();

    await remove(hub, 'Orphan');
    await expect.poll(() => finalizersOf(hub)).toEqual([world.ours]);
    expect((await read(part)).metadata.ownerReferences).toBeUndefined();
    await inPhase(guard, 'Draining', 1);
    await withReason(guard, 'Stalled', 'AsExpected');
    await remove(part);
    await gone(hub);
  });

  test('a dependent that waits for the target as its child is reported as a cycle', async ({
    world,
    expect,
  }) => {
    const part = await world.part();
    await world.hub('hub', ownedBy(part));
    const guard = await world.holding();

    await remove(part, 'Foreground');
    expect((await withReason(guard, 'Stalled', 'Cycle')).message).toContain(
      'waits for its child Hub',
    );
  });

  test('a target that waits for its own namespace is reported as a cycle', async ({
    world,
    hub,
    expect,
  }) => {
    const guard = await world.holding({
      dependents: [{ name: 'home', apiVersion: 'v1', kind: 'Namespace', names: [world.namespace] }],
    });

    await remove(hub);
    expect((await withReason(guard, 'Stalled', 'Cycle')).message).toContain('which contains Hub');
  });

  test('two guards that wait for each other report the cycle, and neither breaks it', async ({
    world,
    expect,
  }) => {
    const [a, b] = [await world.hub('a'), await world.hub('b')];
    await world.start();
    const keep = (name: string, until: string) =>
      world.holding(
        {
          target: { ...world.target, name },
          dependents: [{ ...world.parts, ...HUB, names: [until] }],
        },
        `${world.namespace}-${name}`,
      );
    const guards = [await keep('a', 'b'), await keep('b', 'a')];

    await Promise.all([remove(a), remove(b)]);
    const [{ message }] = await Promise.all(
      guards.map((guard) => withReason(guard, 'Stalled', 'Cycle')),
    );
    expect(message).toMatch(/^Hub \S+\/a waits for Hub \S+\/b, which waits for Hub \S+\/a$/);
    await annotate(a, { 'deckhands.dev/force-release': 'true' });
    await Promise.all([gone(a), gone(b)]);
  });
});
