import { beforeAll, expect, test } from 'vitest';
import { looseCrd } from '../src/objects.ts';
import { resultOf, startOperator, startReal } from '../src/programs.ts';
import { movable, startManagement } from '../src/rigs/cluster-api.ts';
import { createWorkload, PAPER_CRDS, provisionMachines } from '../src/rigs/paper-provider.ts';
import { supplied } from '../src/supplied.ts';

const BLOCK_MOVE = 'clusterctl.cluster.x-k8s.io/block-move';
const BLOCKED = `Move blocked by ${BLOCK_MOVE}`;

// clusterctl sees an Addon. It does not see a Backup, whose CRD lacks its label.
const addons = movable(looseCrd('example.com', 'Addon'));
const backups = looseCrd('example.com', 'Backup');
const values = {
  switches: [
    {
      group: 'example.com',
      kind: '*',
      field: 'spec.suspend',
      value: true,
      acknowledgedBy: { type: 'Stopped' },
    },
  ],
  rbac: {
    extraRules: [
      { apiGroups: ['example.com'], resources: ['*'], verbs: ['get', 'list', 'watch', 'patch'] },
    ],
  },
};

let from, to;

beforeAll(async () => {
  supplied('cluster-api', 'clusterctl');
  const start = async () => {
    const stage = await startManagement({ crds: [...PAPER_CRDS, addons, backups] });
    await startOperator(stage.cluster, 'pause-handler', values);
    return stage;
  };
  [from, to] = await Promise.all([start(), start()]);
  provisionMachines(from.user);
});

/** A Cluster, a target, and a policy that blocks the move until the target has stopped. */
async function prepare(kind: string, { owned }) {
  const { namespace, cluster, all } = await createWorkload(from);
  const { name, uid } = cluster.metadata;
  const owner = { apiVersion: cluster.apiVersion, kind: 'Cluster', name, uid };
  const [target, policy] = await from.user.apply(
    [
      {
        apiVersion: 'example.com/v1',
        kind,
        metadata: { name: 'target', ownerReferences: owned ? [owner] : [] },
        spec: { suspend: false },
      },
      {
        apiVersion: 'deckhands.dev/v1alpha1',
        kind: 'PausePolicy',
        metadata: { name },
        spec: {
          source: { kind: 'Cluster', name },
          blockMove: true,
          targets: [{ apiVersion: 'example.com/v1', kind, names: ['target'] }],
        },
      },
    ],
    namespace,
  );
  await expect.poll(() => from.user.get(policy)).toHaveCondition('Ready');
  await expect
    .poll(() => from.user.get(policy))
    .toHaveProperty(['metadata', 'annotations', BLOCK_MOVE]);
  return { namespace, cluster, target, policy, machines: await all('Machine') };
}

function move(namespace: string) {
  const args = [
    'move',
    `--namespace=${namespace}`,
    `--kubeconfig=${from.cluster.kubeconfig}`,
    `--to-kubeconfig=${to.cluster.kubeconfig}`,
  ];
  const env = { CLUSTERCTL_DISABLE_VERSIONCHECK: 'true' };
  return startReal('cluster-api', 'clusterctl', args, { env });
}

/** Plays the target's controller, which says that it has stopped once it is suspended. */
async function acknowledge(target) {
  await expect.poll(() => from.user.get(target)).toHaveProperty('spec.suspend', true);
  const { apiVersion, kind, metadata } = target;
  const { name, namespace } = metadata;
  const body = { status: { conditions: [{ type: 'Stopped', status: 'True' }] } };
  const path = `/apis/${apiVersion}/namespaces/${namespace}/${kind.toLowerCase()}s/${name}`;
  expect(await from.cluster.request(path, { method: 'PATCH', body })).toHaveProperty('status', 200);
}

async function expectSuccess(clusterctl) {
  const { code } = await resultOf(clusterctl);
  expect(code).toBe(0);
}

async function expectRestoredCopy(target) {
  await expect.poll(() => to.user.get(target)).toHaveProperty('spec.suspend', false);
  const { annotations = {}, labels = {} } = (await to.user.get(target)).metadata;
  expect(Object.keys({ ...annotations, ...labels }).join()).not.toContain('deckhands.dev');
}

const problemsOf = async (policy) => (await from.user.get(policy)).status.problems ?? [];

test('a move waits for the target to stop, and its copy is restored', async () => {
  const { namespace, cluster, target, policy, machines } = await prepare('Addon', { owned: true });
  expect(await problemsOf(policy)).toEqual([]);
  const clusterctl = move(namespace);
  await clusterctl.waitForOutput(BLOCKED);
  await expect.poll(() => from.user.get(policy)).toHaveCondition('Paused', { reason: 'Waiting' });
  expect(await to.user.get(cluster)).toBeUndefined();

  await acknowledge(target);
  await expectSuccess(clusterctl);
  await expectRestoredCopy(target);
  for (const object of [cluster, target, policy, ...machines]) {
    await expect.poll(() => from.user.get(object)).toBeUndefined();
    expect(await to.user.get(object)).toBeDefined();
  }
  // The policy is ready for the next move.
  await expect.poll(() => to.user.get(policy)).toHaveCondition('Paused', { reason: 'NotPaused' });
  await expect
    .poll(() => to.user.get(policy))
    .toHaveProperty(['metadata', 'annotations', BLOCK_MOVE]);
});

test('an unowned target is said to be left behind, and stays there paused', async () => {
  const { namespace, target, policy } = await prepare('Addon', { owned: false });
  await expect
    .poll(() => problemsOf(policy))
    .toMatchObject([{ reason: 'NotMovable', message: expect.stringMatching(/behind/) }]);

  const clusterctl = move(namespace);
  await acknowledge(target);
  await expectSuccess(clusterctl);
  await expect.poll(() => from.user.get(policy)).toBeUndefined();
  expect(await from.user.get(target)).toHaveProperty('spec.suspend', true);
  expect(await to.user.get(target)).toBeUndefined();
});

test('a move that would delete a target is held, until clusterctl can see its kind', async () => {
  const { namespace, cluster, target, policy } = await prepare('Backup', { owned: true });
  await expect
    .poll(() => problemsOf(policy))
    .toMatchObject([{ message: expect.stringMatching(/delete|lose|lost/) }]);

  const held = move(namespace);
  await acknowledge(target);
  await held.waitForOutput(BLOCKED);
  await expect.poll(() => from.user.get(policy)).toHaveCondition('Paused', { status: true });
  expect(await from.user.get(policy)).toHaveProperty(['metadata', 'annotations', BLOCK_MOVE]);

  // clusterctl has already chosen what to move, so the label must not let this move go on.
  await from.user.apply([movable(backups)]);
  await expect
    .poll(() => problemsOf(policy))
    .toMatchObject([{ reason: 'NotMovable', object: 'spec.blockMove' }]);
  expect(await from.user.get(policy)).toHaveProperty(['metadata', 'annotations', BLOCK_MOVE]);
  await held.stop();
  await from.user.patch(cluster, { spec: { paused: false } });
  await expect.poll(() => from.user.get(policy)).toHaveCondition('Paused', { reason: 'NotPaused' });

  await expectSuccess(move(namespace));
  await expectRestoredCopy(target);
});
