// Nothing is released on a cache that is behind, or on an error.
import { describe } from 'vitest';
import { stringify } from 'yaml';
import { crdFor } from './kinds.ts';
import {
  annotate,
  client,
  cluster,
  dropFinalizers,
  eventOn,
  finalizersOf,
  gone,
  inPhase,
  PART,
  namespaceCalled,
  patch,
  read,
  READ,
  remove,
  rightsWith,
  roleWith,
  rule,
  terminating,
  test,
  THEIRS,
  withReason,
  type World,
} from './world.ts';

/** A draining target with one dependent, of a kind that is this test's own. */
async function drainingOwnKind(world: World) {
  const group = `${world.namespace}.example.com`;
  const crd = crdFor('Gadget', group);
  await cluster.installCrds(stringify(crd));
  const kind = { apiVersion: `${group}/v2`, kind: 'Gadget' };
  const hub = await world.hub();
  const gadget = await world.make(kind, 'gadget', { finalizers: [THEIRS] });
  await world.startWith(rule(group, ['gadgets'], READ));
  const guard = await world.holding({ dependents: [{ ...kind, name: 'gadgets' }] });
  await remove(hub);
  await inPhase(guard, 'Draining', 1);
  const serve = (...versions: string[]) =>
    patch(crd, { spec: crdFor('Gadget', group, versions).spec });
  return { crd, hub, gadget, guard, serve };
}

describe.concurrent('a deleted target is held', () => {
  test("while its dependents' version is not served", async ({ world, expect }) => {
    const { hub, guard, serve } = await drainingOwnKind(world);
    await serve('v1');
    expect((await withReason(guard, 'Stalled', 'VersionNotServed')).message).toContain(
      'but is as v1',
    );
    expect(await finalizersOf(hub)).toEqual([world.ours]);
  });

  test("while its dependents' CRD exists with no version served", async ({ world, expect }) => {
    const { crd, hub, guard, serve } = await drainingOwnKind(world);
    await serve();
    await expect
      .poll(() => read(guard))
      .toHaveCondition('Stalled', {
        message: expect.stringContaining(`${crd.metadata.name} exists`),
      });
    expect(await finalizersOf(hub)).toEqual([world.ours]);
  });

  test("while its dependents' CRD terminates, and goes once that has gone", async ({
    world,
    expect,
  }) => {
    const { crd, hub, gadget, guard } = await drainingOwnKind(world);
    await remove(crd);
    await terminating(gadget);
    await expect
      .poll(async () => (await inPhase(guard, 'Draining', 1)).blockers[0])
      .toHaveProperty('deletionTimestamp');
    await dropFinalizers(gadget);
    await Promise.all([gone(crd), gone(hub)]);

    const next = await world.hub();
    await inPhase(guard, 'Guarded', 0);
    await withReason(guard, 'Ready', 'AsExpected');
    await remove(next);
    await gone(next);
  });

  test('without the right to list, until the rule that the status gives is added', async ({
    world,
    expect,
  }) => {
    const account = { serviceAccount: 'operator', namespace: world.namespace };
    const hub = await world.hub();
    const onHubs = roleWith(rule('test.example.com', ['hubs'], [...READ, 'patch']));
    await world.start({ kubeconfig: await rightsWith([onHubs], account) });
    const guard = await world.holding();
    await remove(hub);

    expect((await withReason(guard, 'Stalled', 'Forbidden')).message).toContain(
      'Add the rule {apiGroups: ["test.example.com"], resources: ["parts"], verbs: [get, list, watch]}',
    );
    expect(await inPhase(guard, 'Draining')).not.toHaveProperty('remaining');
    await eventOn(hub, 'Forbidden');
    await cluster.kubeconfigWith([roleWith(rule('test.example.com', ['parts'], READ))], account);
    await gone(hub);
  });

  // https://github.com/kubernetes/kubernetes/issues/76703
  test('by a Pod that the cache has not seen yet', async ({ world, expect }) => {
    const Claim = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' };
    const Pod = { apiVersion: 'v1', kind: 'Pod' };
    const claim = await world.make(
      Claim,
      'data',
      {},
      {
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
      },
    );
    const proxy = await world.startProxied([
      rule('', ['pods', 'persistentvolumeclaims'], [...READ, 'patch']),
    ]);
    const match = `object.spec.volumes.exists(v, v.persistentVolumeClaim.claimName == target.metadata.name)`;
    const guard = await world.holding({
      target: { ...world.target, ...Claim, name: 'data' },
      dependents: [{ ...world.parts, ...Pod, match }],
    });

    const lag = proxy.holdEvents({ path: '/pods' });
    const pod = await world.make(
      Pod,
      'web',
      {},
      {
        spec: {
          containers: [{ name: 'web', image: 'web' }],
          volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
        },
      },
    );
    await remove(claim);
    expect((await inPhase(guard, 'Draining', 1)).blockers).toMatchObject([{ name: 'web' }]);
    expect(await finalizersOf(claim)).toContain(world.ours);

    lag.clear();
    await remove(pod);
    await expect.poll(() => finalizersOf(claim)).toEqual(['kubernetes.io/pvc-protection']);
  });

  test('by a namespace whose new label the cache has not seen yet', async ({ world, expect }) => {
    const matchLabels = { team: world.namespace };
    const [hub] = [await world.hub(), await world.part()];
    const proxy = await world.startProxied();
    const guard = await world.holding({
      dependents: [{ ...PART, name: 'parts', namespaceSelector: { matchLabels } }],
    });

    proxy.holdEvents({ path: /\/namespaces$/ });
    const namespace = namespaceCalled(world.namespace);
    await patch(namespace, { metadata: { labels: matchLabels } });
    await remove(hub);
    await inPhase(guard, 'Draining', 1);
    expect(await finalizersOf(hub)).toEqual([world.ours]);
  });

  test('by an entry of the guard that the cache has not seen yet', async ({
    world,
    hub,
    expect,
  }) => {
    await world.part();
    const proxy = await world.startProxied();
    const guard = await world.holding({ dependents: [{ ...world.parts, names: ['none'] }] });

    const lag = proxy.holdEvents({ path: '/deletionguards' });
    await patch(guard, { spec: { dependents: [world.parts] } });
    const checks = () =>
      proxy.matching({ method: 'GET', path: `/deletionguards/${world.namespace}` });
    const before = checks().length;
    await remove(hub);
    await expect.poll(() => checks().length).toBeGreaterThan(before + 1);
    lag.clear();
    await inPhase(guard, 'Draining', 1);
  });

  test.for([500, 404])(
    'while the live list is answered with %i',
    async (status, { world, hub, expect }) => {
      const proxy = await world.startProxied();
      const guard = await world.holding();

      const fault = proxy.answer({ method: 'GET', path: '/parts', watch: false }, { status });
      await remove(hub);
      await withReason(guard, 'Stalled', 'Disconnected');
      expect(await finalizersOf(hub)).toEqual([world.ours]);
      fault.clear();
      await gone(hub);
    },
  );

  test('while discovery fails', async ({ world, hub, expect }) => {
    const proxy = await world.proxy();
    proxy.answer({ path: '/apis/broken.example.com' }, { status: 500 });
    await world.start({ kubeconfig: proxy.kubeconfig });
    const guard = await world.holding({
      dependents: [{ name: 'things', apiVersion: 'broken.example.com/v1', kind: 'Thing' }],
    });
    await remove(hub);
    await withReason(guard, 'Stalled', 'Disconnected');
    expect(await finalizersOf(hub)).toEqual([world.ours]);
  });

  test.for([
    [
      'an expression that fails',
      { match: 'object.spec.size > 1' },
      'ExpressionFailed',
      'object.spec',
    ],
    ['an expression that does not parse', { match: 'object.' }, 'InvalidExpression', 'match: '],
    [
      'an invalid selector',
      { selector: { matchLabels: { 'a b': 'c' } } },
      'InvalidSelector',
      'selector: "a b"',
    ],
    [
      'a selector whose only key is __proto__',
      { namespaceSelector: { matchLabels: { ['__proto__']: 'c' } }, policy: 'Delete' },
      'InvalidSelector',
      'namespaceSelector: "__proto__"',
    ],
    ['a kind in the wrong case', { kind: 'part' }, 'VersionNotServed', 'spelling'],
    ['a plural for a kind', { kind: 'parts' }, 'VersionNotServed', 'spelling'],
    ['a misspelt custom kind', { kind: 'Prat' }, 'NotInstalled', 'never seen the kind Prat'],
    ['a misspelt group', { apiVersion: 'tset.example.com/v1' }, 'NotInstalled', 'never seen'],
    ['a misspelt namespace', { namespaces: ['ap'] }, 'NamespaceNotFound', 'the namespace ap.'],
    ['a misspelt built-in kind', { apiVersion: 'v1', kind: 'Pood' }, 'NotInstalled', 'Pood'],
    [
      'a misspelt kind of a built-in group with dots',
      { apiVersion: 'networking.k8s.io/v1', kind: 'Ingres' },
      'NotInstalled',
      'Ingres',
    ],
    [
      'a kind that cannot be listed',
      { apiVersion: 'v1', kind: 'Binding' },
      'Forbidden',
      'bindings',
    ],
    [
      'namespaces for a cluster-scoped kind',
      { apiVersion: 'v1', kind: 'Namespace' },
      'OutOfScope',
      'cluster-scoped',
    ],
  ] as const)('by %s', async ([, mistake, reason, cause], { world, hub, expect }) => {
    await world.part();
    const guard = await world.holding({ dependents: [{ ...world.parts, ...mistake }] });
    const { message } = await withReason(guard, 'Ready', reason);
    expect(message).toContain('spec.dependents[parts]: ');
    expect(message).toContain(cause);

    await remove(hub);
    await withReason(guard, 'Stalled', reason);
    expect(await finalizersOf(hub)).toEqual([world.ours]);
  });

  test('when its dependents could be outside --namespace', async ({ world, hub, expect }) => {
    await world.start({ namespaces: [world.namespace] });
    const guard = await world.holding({ dependents: [{ ...PART, name: 'parts' }] });
    await remove(hub);
    await withReason(guard, 'Stalled', 'OutOfScope');
    expect(await finalizersOf(hub)).toEqual([world.ours]);

    await patch(guard, { spec: { dependents: [world.parts] } });
    await Promise.all([gone(hub), remove(guard)]);
    await gone(guard);
  });
});

describe.concurrent('a release', () => {
  test('whose reply is lost is a success, although the target is then a 404', async ({
    world,
    hub,
    expect,
  }) => {
    const proxy = await world.startProxied();
    const guard = await world.holding();

    const lost = proxy.loseReply({ method: 'PATCH', path: '/hubs/' }, { times: 1 });
    await remove(hub);
    await gone(hub);
    await expect.poll(async () => (await read(guard)).status.targets).toEqual([]);
    await withReason(guard, 'Ready', 'AsExpected');
    expect(lost.hits).toHaveLength(1);
  });

  test('that arrives late leaves a new target of the same name alone', async ({
    world,
    hub,
    expect,
  }) => {
    const proxy = await world.startProxied();
    const guard = await world.holding();

    const late = proxy.holdRequest({ method: 'PATCH', path: '/hubs/' }, { times: 1 });
    await remove(hub);
    await expect.poll(() => late.hits).toHaveLength(1);
    await dropFinalizers(hub);
    const next = await world.hub('hub', { finalizers: [world.ours, THEIRS] });
    late.clear();
    await expect
      .poll(async () => (await read(guard)).status.targets[0]?.uid)
      .toBe(next.metadata.uid);
    expect(await read(next)).toEqual(next);
  });

  test('is not made for an annotation that has since been removed', async ({
    world,
    hub,
    expect,
  }) => {
    await world.part();
    const proxy = await world.startProxied();
    const guard = await world.holding();

    const slow = proxy.holdRequest({ method: 'GET', path: '/hubs/hub' }, { times: 1 });
    await annotate(hub, { 'deckhands.dev/force-release': 'true' });
    await expect.poll(() => slow.hits).toHaveLength(1);
    await annotate(hub, { 'deckhands.dev/force-release': null });
    await client.delete(hub);
    slow.clear();
    await inPhase(guard, 'Draining', 1);
    expect(await finalizersOf(hub)).toEqual([world.ours]);
  });
});

test("a Secret's data reaches neither an expression nor a message", async ({ world, expect }) => {
  const Secret = { apiVersion: 'v1', kind: 'Secret' };
  await world.hub();
  await world.make(
    Secret,
    'token',
    { annotations: { copy: 'hunter2' } },
    { stringData: { key: 'hunter2' } },
  );
  await world.startWith(rule('', ['secrets'], READ));
  const secrets = { ...world.parts, ...Secret };
  const guard = await world.guard({ dependents: [{ ...secrets, match: 'has(object.data)' }] });
  await inPhase(guard, 'Guarded', 0);

  await patch(guard, {
    spec: { dependents: [{ ...secrets, match: 'int(object.metadata.annotations.copy) > 0' }] },
  });
  expect((await withReason(guard, 'Ready', 'ExpressionFailed')).message).toMatch(
    /\/token: EvaluationFailed$/,
  );
});
