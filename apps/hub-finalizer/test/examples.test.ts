import { ownerReference } from '@deckhands/kit';
import { describe } from 'vitest';
import {
  client,
  cluster,
  documentsIn,
  gone,
  inPhase,
  isUntouched,
  patch,
  read,
  remove,
  rightsWith,
  roleWith,
  test,
  withReason,
  type World,
} from './world.ts';

const ADD_ON = {
  apiVersion: 'addon.open-cluster-management.io/v1alpha1',
  kind: 'ManagedClusterAddOn',
};

/** Applies an example to a `grc` that owns an add-on, so that nothing else will delete that. */
async function deleteGrcUnder(example: string, world: World) {
  const [guard, role] = documentsIn(`examples/${example}.yaml`);
  const { apiVersion, kind } = guard.spec.target;
  const grc = await world.make({ apiVersion, kind }, 'grc');
  const owned = { ownerReferences: [ownerReference(grc)] };
  const addOn = await world.make(ADD_ON, 'config-policy-controller', owned, { spec: {} });
  await world.start({ kubeconfig: await rightsWith([role]) });
  guard.metadata.labels = world.labels;
  guard.spec.target.namespace = world.namespace;
  await client.create(guard);
  await inPhase(guard, 'Guarded');
  await remove(grc);
  return { guard, grc, addOn };
}

test('grc-wait reports the deadlock when nothing deletes the add-ons', async ({
  world,
  expect,
}) => {
  const { guard, grc, addOn } = await deleteGrcUnder('grc-wait', world);
  await withReason(guard, 'Stalled', 'Cycle');
  expect(await isUntouched(addOn)).toBe(true);
  await Promise.all([remove(addOn), remove(guard)]);
  await Promise.all([gone(grc), gone(guard)]);
});

test('grc-delete avoids that deadlock, and spares other add-ons', async ({ world, expect }) => {
  const other = await world.make(ADD_ON, 'work-manager', {}, { spec: {} });
  const { grc, addOn } = await deleteGrcUnder('grc-delete', world);
  await gone(grc);
  expect([await read(addOn), await isUntouched(other)]).toEqual([undefined, true]);
});

test("the aggregated role collects every example's rights", async ({ expect, onTestFinished }) => {
  const aggregated = { ...roleWith(), metadata: { name: 'hub-finalizer-aggregated' } };
  const roles = ['grc-wait', 'grc-delete', 'helm-release'].map((example) =>
    documentsIn(`examples/${example}.yaml`).at(-1),
  );
  for (const role of roles) await client.apply(role);
  // They would otherwise widen the chart's account for later tests.
  onTestFinished(async () => {
    for (const role of roles) await client.delete(role);
  });
  await expect
    .poll(async () => (await read(aggregated)).rules)
    .toEqual(expect.arrayContaining(roles.flatMap(({ rules }) => rules)));
});

describe('the API server refuses', () => {
  const target = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'default', name: 'a' };
  const pods = { name: 'pods', apiVersion: 'v1', kind: 'Pod' };
  const deleting = (fields = {}) => ({ dependents: [{ ...pods, policy: 'Delete', ...fields }] });
  const guardWith = (name: string, spec: object) => ({
    apiVersion: 'deckhands.dev/v1alpha1',
    kind: 'DeletionGuard',
    metadata: { name },
    spec: { target, dependents: [pods], ...spec },
  });
  const guards = { apiVersion: 'deckhands.dev/v1alpha1', kind: 'DeletionGuard' };
  const policy = {
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingAdmissionPolicy',
  };

  test.for([
    ['both name and selector', { target: { ...target, selector: {} } }, 'either name or selector'],
    [
      'neither name nor selector',
      { target: { ...target, name: undefined } },
      'either name or selector',
    ],
    ['an empty list of dependents', { dependents: [] }, 'at least 1'],
    [
      'no dependents for a kind with no built-in relations',
      { dependents: undefined, target: { ...target, kind: 'Service' } },
      'needs dependents',
    ],
    [
      "no dependents for another group's Secret",
      {
        dependents: undefined,
        target: { ...target, apiVersion: 'example.com/v1', kind: 'Secret' },
      },
      'needs dependents',
    ],
    [
      'a Helm release with a finalizer',
      { target: { ...target, apiVersion: 'helm.sh/v3', kind: 'Release' } },
      'needs mode Deny',
    ],
    ['a pattern for a name', { dependents: [{ ...pods, names: ['d*'] }] }, 'no pattern or list'],
    ['a list for a name', { dependents: [{ ...pods, names: ['d,e'] }] }, 'no pattern or list'],
    ["a pattern for the target's name", { target: { ...target, name: 'a*' } }, 'no pattern'],
    ['two entries of one name', { dependents: [pods, pods] }, 'Duplicate'],
    ['Delete with no selection', deleting(), 'Delete needs'],
    ['Delete with an empty selector', deleting({ selector: { matchLabels: {} } }), 'Delete needs'],
    ['Delete with an empty namespaceSelector', deleting({ namespaceSelector: {} }), 'Delete needs'],
    [
      'Delete with a selector whose one value is null',
      deleting({ selector: { matchLabels: { a: null } } }),
      'Delete needs',
    ],
    [
      'too much CEL',
      {
        dependents: ['a', 'b', 'c', 'd', 'e'].map((name) => ({
          ...pods,
          name,
          match: 'true'.padEnd(4096),
        })),
      },
      '16384 characters',
    ],
    ['an empty list of names', deleting({ names: [] }), 'at least 1'],
    ['Deny with Delete', { mode: 'Deny', ...deleting({ names: ['a'] }) }, 'only policy Wait'],
    ['Deny with a timeout', { mode: 'Deny', timeout: { after: '1m' } }, 'no finalizer or timeout'],
    ['Deny for an admission policy', { mode: 'Deny', target: { ...policy, name: 'a' } }, 'exempts'],
    ['a guard as a target', { target: { ...guards, name: 'a' } }, 'cannot name DeletionGuards'],
    [
      "Kubernetes' own finalizer",
      { finalizer: 'kubernetes.io/pvc-protection' },
      'domain of your own',
    ],
    ['a finalizer with no domain', { finalizer: 'orphan' }, 'domain of your own'],
    ["another guard's finalizer", { finalizer: 'deckhands.dev/guard-a' }, 'domain of your own'],
    ['a timeout of zero', { timeout: { after: '0s' } }, 'longer than zero'],
    ['a timeout of centuries', { timeout: { after: '9999999h' } }, 'spec.timeout.after'],
  ] as const)('%s', async ([, spec, cause], { expect }) => {
    await expect(client.create(guardWith('refused', spec), { dryRun: true })).rejects.toThrow(
      cause,
    );
  });

  test("a new kind, group or finalizer, but not a new version of the target's kind", async ({
    expect,
  }) => {
    const name = await cluster.createNamespace();
    const guard = await client.create(guardWith(name, {}));
    const change = (spec: object) => patch(guard, { spec });
    await expect(change({ target: { kind: 'Secret' } })).rejects.toThrow('cannot be changed');
    await expect(change({ target: { apiVersion: 'apps/v1' } })).rejects.toThrow(
      'cannot be changed',
    );
    await expect(change({ finalizer: 'example.com/a' })).rejects.toThrow('cannot be added');
    await change({ target: { apiVersion: 'v2' } });
    await remove(guard);
  });
});
