// One story, in order: from Node HealthCheck (NHC) to remediation-watcher, and back.
import { beforeAll, expect, test } from 'vitest';
import { resultOf, startOperator, startOurs } from '../src/programs.ts';
import { installNodeHealthCheck, startMachineDeletion } from '../src/rigs/medik8s.ts';
import { supplied } from '../src/supplied.ts';
import { newPool } from './machine-pool.ts';

const TIMED_OUT = 'remediation.medik8s.io/nhc-timed-out';
// A step's timeout is at least 60 s.
const SLOW = { timeout: 120_000 };

let stage, user, nhc, manager, pool;
const now = (object) => () => user.get(object);
const isDeleting = (object) => async () => 'deletionTimestamp' in (await user.get(object)).metadata;
const writersOf = async (object) =>
  (await user.get(object)).metadata.managedFields.map((each) => each.manager);
const stepsOf = (name) => async () =>
  (await user.get(pool.check)).status.unhealthyNodes
    ?.find((node) => node.name === `${pool.id}-${name}`)
    ?.remediations?.map(({ resource, timedOut }) => [
      resource.kind,
      timedOut ? 'timed out' : 'running',
    ]);
const ESCALATED = [
  ['SelfNodeRemediation', 'timed out'],
  ['MachineDeletionRemediation', 'running'],
];

beforeAll(async () => {
  supplied('node-healthcheck', 'manager');
  stage = await startMachineDeletion();
  user = stage.user;
  nhc = await installNodeHealthCheck(stage);
  manager = await nhc.start();
  await user.apply(nhc.webhook);
  pool = await newPool(stage);
  await pool.watch([pool.reboot, pool.deletion]);
});

test('pause-handler pauses a check, NHC acknowledges, and the request of somebody else stays', async () => {
  await startOperator(stage.cluster, 'pause-handler', {
    rbac: { presets: { 'node-health-check': true } },
  });
  await user.patch(pool.check, { spec: { pauseRequests: ['firmware'] } });
  const [policy] = await user.apply(`
    apiVersion: deckhands.dev/v1alpha1
    kind: ClusterPausePolicy
    metadata: { name: freeze }
    spec:
      paused: true
      targets: [{ apiVersion: remediation.medik8s.io/v1alpha1, kind: NodeHealthCheck, names: [${pool.id}] }]`);
  await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
  await expect.poll(now(pool.check)).toMatchObject({
    status: { phase: 'Paused', reason: expect.stringContaining('deckhands.dev/pause-handler') },
  });

  await user.delete(policy);
  await expect
    .poll(async () => (await user.get(pool.check)).spec.pauseRequests)
    .toEqual(['firmware']);
  await user.patch(pool.check, { spec: { pauseRequests: null } });
  await expect.poll(now(pool.check)).toMatchObject({ status: { phase: 'Enabled' } });
});

test('remediation-watcher stands down while NHC leads, and NHC remediates', async () => {
  await startOperator(stage.cluster, 'remediation-watcher', {
    crds: { skip: ['nodehealthchecks.remediation.medik8s.io'] },
  });
  await expect
    .poll(now(pool.check))
    .toHaveCondition('Ready', { status: false, reason: 'StandingDown' });

  await pool.fail('a');
  await expect.poll(stepsOf('a')).toEqual([['SelfNodeRemediation', 'running']]);
  expect(await writersOf(pool.rebootOf('a'))).toEqual(['manager']);
  const plan = await resultOf(
    startOurs('remediation-watcher', ['plan'], { KUBECONFIG: stage.cluster.kubeconfig }),
  );
  expect(plan.stdout).toContain('holds the Lease');
});

test('when NHC stops, it takes over, and names the webhook that is left', async () => {
  await manager.stop();
  await expect.poll(now(pool.check)).toHaveCondition('Ready', { status: true });
  await expect.poll(now(pool.check)).toHaveCondition('LeftoverWebhook', {
    status: true,
    message: expect.stringContaining(nhc.webhook[0].metadata.name),
  });
  const edit = () => stage.cluster.kubectl(['annotate', 'nhc', pool.id, 'edited=yes']);
  await expect(edit()).rejects.toThrow('vnodehealthcheck.kb.io');

  await user.delete(nhc.webhook[0]);
  await expect.poll(edit).toContain('annotated');
  await expect.poll(now(pool.check)).not.toHaveCondition('LeftoverWebhook', { status: true });
});

test("a Lease of NHC's name in another namespace does not turn remediation off", async () => {
  await user.apply(
    `
    apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: { name: e1f13584.medik8s.io }
    spec:
      holderIdentity: somebody
      leaseDurationSeconds: 3600
      renewTime: '${new Date().toISOString().replace('Z', '000Z')}'`,
    pool.id,
  );
  try {
    await pool.fail('b');
    await expect.poll(stepsOf('b')).toEqual([['SelfNodeRemediation', 'running']]);
    expect(await user.get(pool.check)).toHaveCondition('Ready', { status: true });
  } finally {
    await stage.cluster.kubectl(['delete', 'lease', 'e1f13584.medik8s.io', '-n', pool.id]);
  }
});

test('it times out the step that NHC began, and escalates', async () => {
  await expect.poll(stepsOf('a'), SLOW).toEqual(ESCALATED);
  const { metadata } = await user.get(pool.rebootOf('a'));
  const lasted =
    Date.parse(metadata.annotations[TIMED_OUT]) - Date.parse(metadata.creationTimestamp);
  expect(lasted).toBeGreaterThanOrEqual(60_000);
  expect(await writersOf(pool.deletionOf('a'))).toContain('remediation-watcher');
  await expect.poll(isDeleting(pool.machine('a'))).toBe(true);

  for (const name of 'ab') await pool.recover(name);
  await expect
    .poll(now(pool.check))
    .toMatchObject({ status: { phase: 'Enabled', healthyNodes: 5 } });
  expect(await user.get(pool.rebootOf('a'))).toBeUndefined();
  await expect.poll(now(pool.leaseOf('a'))).toBeUndefined();
});

test('when NHC returns, it stands down, and no longer calls the webhook a leftover', async () => {
  await pool.fail('c');
  await expect.poll(stepsOf('c')).toEqual([['SelfNodeRemediation', 'running']]);
  expect(await writersOf(pool.rebootOf('c'))).toEqual(['remediation-watcher']);
  await user.apply(nhc.webhook);
  await expect.poll(now(pool.check)).toHaveCondition('LeftoverWebhook', { status: true });

  manager = await nhc.start();
  await expect
    .poll(now(pool.check))
    .toHaveCondition('Ready', { status: false, reason: 'StandingDown' });
  await expect.poll(now(pool.check)).not.toHaveCondition('LeftoverWebhook', { status: true });
});

test('NHC escalates the remediation that remediation-watcher began, and cleans it up', async () => {
  await expect.poll(stepsOf('c'), SLOW).toEqual(ESCALATED);
  expect(await writersOf(pool.deletionOf('c'))).not.toContain('remediation-watcher');
  await expect.poll(isDeleting(pool.machine('c'))).toBe(true);

  await pool.recover('c');
  await expect
    .poll(now(pool.check))
    .toMatchObject({ status: { phase: 'Enabled', healthyNodes: 5 } });
  expect(await user.get(pool.rebootOf('c'))).toBeUndefined();
  await expect.poll(now(pool.leaseOf('c'))).toBeUndefined();
});
