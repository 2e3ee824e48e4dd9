// What a guard has never seen may be misspelt. Mistakes in an entry are also in evidence.test.ts.
import { waitFor } from '@deckhands/testkit';
import { describe } from 'vitest';
import { stringify } from 'yaml';
import { hubFinalizer } from '../src/operator.ts';
import {
  client,
  cluster,
  finalizersOf,
  gone,
  HUB,
  inPhase,
  namespaceCalled,
  patch,
  read,
  remove,
  test,
  withReason,
  type World,
} from './world.ts';

describe.concurrent('a guard', () => {
  test('reports a target that it has never seen, and not one that has gone', async ({
    world,
    hub,
    expect,
  }) => {
    await world.start();
    const guard = await world.guard({ target: { ...world.target, namespace: 'ap' } });
    expect((await withReason(guard, 'Ready', 'TargetNotFound')).message).toContain('Hub ap/hub');

    await patch(guard, { spec: { target: world.target } });
    await inPhase(guard, 'Guarded');
    expect(await cluster.kubectl(['get', 'deletionguard', world.namespace])).toMatch(
      new RegExp(`KIND +NAMESPACE +TARGET.*\\n.* Hub +${world.namespace} +hub +Finalizer +1 +True`),
    );
    await remove(hub);
    await expect.poll(async () => (await read(guard)).status.targets).toEqual([]);
    expect(await read(guard)).toHaveCondition('Ready', { status: true });

    await patch(guard, { spec: { target: { name: 'hbu' } } });
    await withReason(guard, 'Ready', 'TargetNotFound');
  });

  test("reports a selector's namespace until that arrives", async ({ world }) => {
    await world.start();
    const namespace = `${world.namespace}-later`;
    const guard = await world.guard({ target: { ...HUB, namespace, selector: {} } });
    await withReason(guard, 'Ready', 'NamespaceNotFound');
    await client.create(namespaceCalled(namespace));
    await withReason(guard, 'Ready', 'AsExpected');
  });

  test('remembers through a restart a namespace that has since gone', async ({ world, hub }) => {
    const elsewhere = namespaceCalled(await cluster.createNamespace());
    const running = await world.start();
    const namespaces = [elsewhere.metadata.name];
    const guard = await world.holding({ dependents: [{ ...world.parts, namespaces }] });
    await running.stop();
    await remove(elsewhere);
    await gone(elsewhere);

    await world.start();
    await remove(hub);
    await gone(hub);
    await withReason(guard, 'Ready', 'AsExpected');
  });
});

/** A guard and its target, as the version that kept no `seen` or `markedIn` left them. */
async function storedBefore(world: World, dependents: object[]) {
  const hub = await world.hub('hub', { finalizers: [world.ours] });
  const guard = await world.guard({ dependents });
  await patch(guard, { metadata: { finalizers: ['deletionguards.deckhands.dev/finalizer'] } });
  const { name, namespace, uid } = hub.metadata;
  const targets = [{ name, namespace, uid, phase: 'Guarded', remaining: 1 }];
  const status = { observedGeneration: 1, held: 1, targets };
  await client.patch(guard, { merge: { status } }, { subresource: 'status' });
  return { hub, guard };
}

describe.concurrent('a guard from before the upgrade', () => {
  const withAbsent = ({ parts }: World) => [
    parts,
    { name: 'kind', apiVersion: 'removed.example.com/v1', kind: 'Thing' },
    { ...parts, name: 'namespace', namespaces: ['removed'] },
  ];

  test('ends its drain although a kind and a namespace have already gone', async ({
    world,
    part,
  }) => {
    const { hub, guard } = await storedBefore(world, withAbsent(world));
    await Promise.all([remove(hub), remove(guard)]);
    const first = await world.start();
    await inPhase(guard, 'Draining', 1);
    await withReason(guard, 'Stalled', 'AsExpected');
    await first.stop();

    await remove(part);
    await world.start();
    await Promise.all([gone(hub), gone(guard)]);
  });

  test('with no drain under way, reports what may be misspelt', async ({ world, expect }) => {
    const { hub, guard } = await storedBefore(world, withAbsent(world));
    await world.start();
    const { message } = await withReason(guard, 'Ready', 'NotInstalled');
    expect(message).toMatch(/Thing.removed.example.com.*the namespace removed/);
    expect(await finalizersOf(hub)).toEqual([world.ours]);
  });

  test('is ready although its target has gone', async ({ world }) => {
    const { hub, guard } = await storedBefore(world, [world.parts]);
    await patch(hub, { metadata: { finalizers: null } });
    await remove(hub);
    await world.start();
    await withReason(guard, 'Ready', 'AsExpected');
  });

  test('finds its marks in any namespace, and then looks only in its own', async ({
    world,
    expect,
  }) => {
    const namespace = await cluster.createNamespace();
    const stray = await world.hub('stray', { namespace, finalizers: [world.ours] });
    const { guard } = await storedBefore(world, [world.parts]);
    await world.start();
    await expect.poll(async () => (await read(guard)).status.markedIn).toEqual([world.namespace]);
    expect(await finalizersOf(stray)).toEqual([]);
  });
});

// It changes the CRD, so runs alone.
test('a stored pattern for a name holds the target, and the guard can be mended and deleted', async ({
  world,
  expect,
}) => {
  const [crd] = await hubFinalizer.crds();
  await cluster.installCrds(
    stringify(crd, { lineWidth: 0 }).replace('!has(self.names) ||', 'true ||'),
  );
  const dependents = [{ ...world.parts, names: ['d*'] }];
  const guard = await waitFor('the looser CRD to be served', () => world.guard({ dependents }));
  await cluster.installCrds(stringify(crd));
  const another = { ...guard, metadata: { name: 'another' } };
  await waitFor('the stricter CRD to be served', () =>
    client.create(another, { dryRun: true }).then(
      () => false,
      (error) => error.message.includes('no pattern'),
    ),
  );

  const hub = await world.hub();
  await world.start();
  await inPhase(guard, 'Guarded');
  await remove(hub);
  expect((await withReason(guard, 'Stalled', 'InvalidName')).message).toContain('names: "d*"');
  await patch(guard, { spec: { dependents: [{ ...world.parts, names: ['d'] }] } });
  await Promise.all([gone(hub), remove(guard)]);
  await gone(guard);
});
