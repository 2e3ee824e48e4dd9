// Objects that nobody expected. Mistakes in a guard that must hold a target are in evidence.test.ts.
import { ownerReference } from '@deckhands/kit';
import { describe } from 'vitest';
import {
  eventOn,
  finalizersOf,
  gone,
  HUB,
  inPhase,
  isUntouched,
  read,
  READ,
  remove,
  rule,
  test,
  withReason,
} from './world.ts';

describe.concurrent('a guard', () => {
  test('reports a broken expression before it has any target', async ({ world, expect }) => {
    await world.start();
    const guard = await world.guard({ dependents: [{ ...world.parts, match: 'object.' }] });
    expect((await withReason(guard, 'Ready', 'InvalidExpression')).message).toContain('match: ');
  });

  test('keeps names as text, in requests, status, Events and metrics', async ({
    world,
    expect,
  }) => {
    const Role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role' };
    const [kept, doomed, awaited] = [
      '__proto__',
      'a,b="c" ~1?d#é\n😀',
      `constructor${'x'.repeat(20_000)}`,
    ];
    const labels = { constructor: 'yes' };
    const target = await world.make(Role, kept);
    const bystander = await world.make(Role, 'a');
    const first = await world.make(Role, awaited, { labels });
    const last = await world.make(Role, doomed);
    const { metricsUrl } = await world.start({
      kubeconfig: await world.rights([
        rule('rbac.authorization.k8s.io', ['roles'], [...READ, 'patch', 'delete']),
      ]),
      metricsBindAddress: '127.0.0.1:0',
    });
    const roles = { ...world.parts, ...Role };
    const guard = await world.holding({
      target: { ...world.target, ...Role, name: kept },
      dependents: [
        { ...roles, name: 'first', selector: { matchLabels: labels } },
        { ...roles, name: 'last', names: [doomed], policy: 'Delete', wave: 1 },
      ],
    });

    await remove(target);
    expect((await inPhase(guard, 'Draining', 2)).blockers).toMatchObject([
      { name: `${awaited.slice(0, 509)}...` },
      { name: doomed },
    ]);
    expect((await eventOn(target, 'Blocked')).message).toContain(doomed);
    const metrics = await (await fetch(new URL('/metrics', metricsUrl))).text();
    expect(metrics).toContain(`blocker=${JSON.stringify(`Role ${world.namespace}/${doomed}`)}`);

    await remove(first);
    await Promise.all([gone(last), gone(target)]);
    expect(await isUntouched(bystander)).toBe(true);
  });

  test('asks about only a few of the kinds that a dependent names as owners', async ({
    world,
    hub,
    expect,
  }) => {
    const strangers = Array.from({ length: 200 }, (_, index) => ({
      apiVersion: index === 0 ? '../v1' : `owner-${index}.example.com/v1`,
      kind: 'Owner',
      name: '..',
      uid: `uid-${index}`,
    }));
    const part = await world.part('part', { ownerReferences: [...strangers, ownerReference(hub)] });
    const proxy = await world.startProxied();
    const guard = await world.holding();

    await remove(hub);
    await withReason(guard, 'Stalled', 'Cycle');
    expect(new Set(proxy.matching({ path: /owner-.*v1$/ }).map(({ path }) => path)).size).toBe(15);
    await remove(part);
    await gone(hub);
  });

  test('marks a new target while the kinds of such owners are still being asked about', async ({
    world,
    hub,
    expect,
  }) => {
    const ownerReferences = Array.from({ length: 15 }, (_, index) => ({
      apiVersion: `slow-${index}.example.com/v1`,
      kind: 'Owner',
      name: 'owner',
      uid: `uid-${index}`,
    }));
    await world.part('part', { ownerReferences });
    const proxy = await world.startProxied();
    await world.holding({ target: { ...HUB, namespace: world.namespace, selector: {} } });

    const slow = proxy.holdRequest({ path: '/apis/slow-' });
    await remove(hub);
    await expect.poll(() => slow.hits).not.toHaveLength(0);
    const next = await world.hub('next');
    await expect.poll(() => finalizersOf(next)).toEqual([world.ours]);
  });

  test('does not call a target guarded if the server drops the finalizer', async ({
    world,
    hub,
    expect,
  }) => {
    const proxy = await world.startProxied();
    const webhook = proxy.answer(
      { method: 'PATCH', path: '/hubs/' },
      { status: 200, body: JSON.stringify(hub) },
    );
    const guard = await world.guard();
    expect((await withReason(guard, 'Ready', 'WriteFailed')).message).toContain('mutating webhook');
    expect((await read(guard)).status.held).toBe(0);
    webhook.clear();
    await inPhase(guard, 'Guarded');
  });
});
