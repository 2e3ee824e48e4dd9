// Mode Deny, with the real admission policy, and the examples that rely on it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect, kindOf } from '@deckhands/kit';
import { render } from '@deckhands/charts/vitest';
import { findTool, startProcess, waitFor } from '@deckhands/testkit';
import { afterAll, describe } from 'vitest';
import {
  annotate,
  client,
  cluster,
  documentsIn,
  finalizersOf,
  gone,
  inPhase,
  isUntouched,
  namespaceCalled,
  patch,
  read,
  remove,
  rightsWith,
  test,
  THEIRS,
  withReason,
} from './world.ts';

const policy = (await render('hub-finalizer')).filter(({ kind }) =>
  kind.includes('AdmissionPolicy'),
);
const refusal = (object: any) =>
  client.delete(object, { dryRun: true }).then(
    () => undefined,
    (error: Error) => error.message,
  );
const labelsOf = async (object: any) => (await read(object)).metadata.labels ?? {};

afterAll(() => Promise.all(policy.map((object) => remove(object))));

test('a Deny guard is not ready until the policy is installed', async ({ world, hub, expect }) => {
  await world.part();
  const guard = await world.holding({ mode: 'Deny' });
  await withReason(guard, 'Ready', 'PolicyMissing');
  expect(await read(guard)).toHaveCondition('Blocking', { status: false });

  for (const object of policy) await client.apply(object);
  await withReason(guard, 'Ready', 'AsExpected');
  await expect
    .poll(() => refusal(hub))
    .toContain(`kubectl describe deletionguard ${world.namespace}`);
  expect(await read(guard)).toHaveCondition('Blocking', { status: true, reason: 'Denying' });
});

describe.concurrent('mode Deny', () => {
  // https://github.com/pravega/zookeeper-operator/issues/300
  test('keeps what an operator needs to clean up through helm uninstall', async ({
    world,
    expect,
    onTestFinished,
  }) => {
    const home = mkdtempSync(join(tmpdir(), 'helm-'));
    onTestFinished(() => rmSync(home, { recursive: true }));
    const helm = async (...args: string[]) => {
      const inherited = Object.keys(process.env).filter((name) => name.startsWith('HELM_'));
      const child = startProcess(findTool('helm'), [...args, '--namespace=widget-system'], {
        env: {
          ...Object.fromEntries(inherited.map((name) => [name, undefined])),
          KUBECONFIG: cluster.kubeconfig,
          HOME: home,
          HELM_CACHE_HOME: join(home, 'cache'),
          HELM_CONFIG_HOME: join(home, 'config'),
          HELM_DATA_HOME: join(home, 'data'),
        },
      });
      return { code: (await child.exited).code, output: child.output };
    };
    const installed = await helm(
      'install',
      'widgets',
      'examples/widget-operator',
      '--create-namespace',
    );
    expect(installed).toMatchObject({ code: 0 });
    const Widget = { apiVersion: 'example.com/v1', kind: 'Widget' };
    const widget = await waitFor('Widgets', () =>
      world.make(Widget, 'one', { finalizers: [THEIRS] }),
    );
    const itsOwn = await connect({
      kubeconfig: await cluster.kubeconfigFor({
        serviceAccount: 'widget-operator',
        namespace: 'widget-system',
      }),
    });
    onTestFinished(() => itsOwn.close());

    const guards = documentsIn('examples/outlive-custom-resources.yaml');
    await world.start({ kubeconfig: await rightsWith([guards.pop()]) });
    for (const guard of guards) {
      await client.create({ ...guard, metadata: { ...guard.metadata, labels: world.labels } });
    }
    await Promise.all(guards.map((guard) => inPhase(guard, 'Guarded', 1)));
    const targets = await Promise.all(
      guards.map(({ spec }) => read({ ...spec.target, metadata: spec.target })),
    );
    const [denied, held] = [targets.slice(0, 4), targets.slice(4)];

    const refused = await helm('uninstall', 'widgets');
    expect(refused.code).toBe(1);
    await expect(remove(denied[0])).rejects.toThrow('widget-operator-namespace');
    await expect(remove(denied[2], 'Foreground')).rejects.toThrow('widget-operator-deployment');
    await Promise.all(guards.slice(4).map((guard) => inPhase(guard, 'Draining', 1)));
    expect(await Promise.all([...denied, widget].map(isUntouched))).not.toContain(false);

    // What the operator's pod would do, with its token and its terminating roles.
    await remove(widget);
    const Lease = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease' };
    await itsOwn.create({ ...Lease, metadata: { namespace: 'widget-system', name: 'leader' } });
    expect((await itsOwn.list(kindOf(Widget))).items).toHaveLength(1);
    await itsOwn.patch(widget, { merge: { metadata: { finalizers: null } } });

    await Promise.all(held.map(gone));
    await Promise.all(guards.slice(0, 4).map((guard) => inPhase(guard, 'Unused')));
    expect(await helm('uninstall', 'widgets')).toMatchObject({ code: 0 });
    await Promise.all(denied.slice(1).map(gone));
    expect(await refusal(denied[0])).toBeUndefined();
  });

  test('keeps a target whose namespace is deleted, though not its neighbours', async ({
    world,
    expect,
  }) => {
    const elsewhere = await cluster.createNamespace();
    const [hub, neighbour] = [await world.hub(), await world.part('neighbour')];
    const part = await world.part('part', { namespace: elsewhere });
    await world.holding({
      mode: 'Deny',
      dependents: [{ ...world.parts, namespaces: [elsewhere] }],
    });

    const namespace = namespaceCalled(world.namespace);
    await remove(namespace);
    await expect
      .poll(() => read(namespace))
      .toHaveCondition('NamespaceDeletionContentFailure', { status: true });
    expect([await isUntouched(hub), await read(neighbour)]).toEqual([true, undefined]);
    await remove(part);
    await gone(hub);
  });

  // https://github.com/crossplane/crossplane/issues/6140
  test('never replays a deletion that it refused', async ({ world, hub, part, expect }) => {
    const guard = await world.holding({ mode: 'Deny' });
    await expect(remove(hub)).rejects.toThrow('it is in use');

    await remove(part);
    await inPhase(guard, 'Unused');
    await remove(guard);
    await gone(guard);
    expect(await isUntouched(hub)).toBe(true);
    expect(await labelsOf(hub)).toEqual({});
  });

  test('refuses until the last of several guards lets go', async ({ world, expect }) => {
    const [hub, a, b] = [await world.hub(), await world.part('a'), await world.part('b')];
    await world.start();
    const until = (name: string) =>
      world.holding(
        { mode: 'Deny', dependents: [{ ...world.parts, names: [name] }] },
        `${world.namespace}-${name}`,
      );
    const [first, second] = [await until('a'), await until('b')];

    await remove(a);
    await inPhase(first, 'Unused');
    expect(await refusal(hub)).toMatch(new RegExp(`deletionguard ${world.namespace}-b$`));
    await remove(b);
    await inPhase(second, 'Unused');
    expect(await refusal(hub)).toBeUndefined();
  });

  test('does not protect an object that has only copied the labels', async ({
    world,
    hub,
    expect,
  }) => {
    await world.part();
    await world.holding({ mode: 'Deny' });
    const copy = await world.part('copy', { labels: await labelsOf(hub) });
    expect([await refusal(hub), await refusal(copy)]).toEqual([expect.any(String), undefined]);
  });

  test.for([
    { 'deckhands.dev/force-release': 'true' },
    { 'clusterctl.cluster.x-k8s.io/delete-for-move': '' },
  ])('gives way to %j while the operator is down', async (annotations, { world, hub, expect }) => {
    await world.part();
    const running = await world.start();
    await world.holding({ mode: 'Deny' });
    await running.stop();
    expect(await refusal(hub)).toBeDefined();
    await annotate(hub, annotations);
    expect(await refusal(hub)).toBeUndefined();
  });

  test('swaps its labels for the finalizer, and back, when the mode changes', async ({
    world,
    hub,
    expect,
  }) => {
    await world.part();
    const guard = await world.holding({ mode: 'Deny' });
    await patch(guard, { spec: { mode: 'Finalizer' } });
    await inPhase(guard, 'Guarded');
    expect([await finalizersOf(hub), await labelsOf(hub)]).toEqual([[world.ours], {}]);
    await patch(guard, { spec: { mode: 'Deny' } });
    await inPhase(guard, 'Guarded');
    expect([await finalizersOf(hub), await refusal(hub)]).toEqual([[], expect.any(String)]);
  });
});
