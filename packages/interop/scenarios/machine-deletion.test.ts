import { beforeAll, describe, test } from 'vitest';
import { startOperator } from '../src/programs.ts';
import { startMachineDeletion } from '../src/rigs/medik8s.ts';
import { newPool } from './machine-pool.ts';

const TIMED_OUT = 'remediation.medik8s.io/nhc-timed-out';
const CONTROL_PLANE = { 'node-role.kubernetes.io/control-plane': '' };
// A step's timeout is at least 60 s, and Machine Deletion looks again every 30 s.
const SLOW = { timeout: 120_000 };

let stage, user, operator;
const now = (object) => () => user.get(object);
const isDeleting = (object) => async () => 'deletionTimestamp' in (await user.get(object)).metadata;

beforeAll(async () => {
  stage = await startMachineDeletion();
  user = stage.user;
  operator = await startOperator(stage.cluster, 'remediation-watcher', {
    rbac: { presets: { nodeActions: true } },
  });
});

describe.concurrent('Machine Deletion Remediation', () => {
  test('replaces a failed node, and its object stays until it has succeeded', async ({
    expect,
  }) => {
    const pool = await newPool(stage);
    await pool.watch([pool.deletion]);
    await pool.fail('a');
    await expect.poll(isDeleting(pool.machine('a'))).toBe(true);
    const started = await user.get(pool.deletionOf('a'));
    expect(started).toHaveCondition('PermanentNodeDeletionExpected', { status: true });

    await pool.terminate('a');
    await expect
      .poll(now(pool.check))
      .toMatchObject({ status: { observedNodes: 4, phase: 'Remediating' } });
    expect(await user.get(started)).toHaveCondition('Succeeded', { status: 'Unknown' });

    await pool.join('f');
    await expect
      .poll(now(pool.check), SLOW)
      .toMatchObject({ status: { healthyNodes: 5, phase: 'Enabled' } });
    expect(await user.get(started)).toBeUndefined();
  });

  test('refuses a Machine that nothing would replace, and the next step starts at once', async ({
    expect,
  }) => {
    const pool = await newPool(stage);
    await user.patch(pool.machine('a'), { metadata: { ownerReferences: null } });
    await pool.watch([pool.deletion, pool.reboot]);
    await pool.fail('a');

    await expect.poll(now(pool.rebootOf('a'))).toBeDefined();
    const [first, second] = await Promise.all(
      [pool.deletionOf('a'), pool.rebootOf('a')].map((each) => user.get(each)),
    );
    expect(first).toHaveCondition('Succeeded', { status: false });
    expect(Date.parse(second.metadata.creationTimestamp)).toBeLessThan(
      Date.parse(first.metadata.creationTimestamp) + 60_000,
    );
    expect(await isDeleting(pool.machine('a'))()).toBe(false);

    await pool.recover('a');
    await expect
      .poll(now(pool.check))
      .toMatchObject({ status: { healthyNodes: 5, phase: 'Enabled' } });
    expect(await user.get(first)).toBeUndefined();
  });

  test('follows a Drain as the next step, and the record of both outlives the Node', async ({
    expect,
  }) => {
    const pool = await newPool(stage);
    const drain = { apiVersion: 'deckhands.dev/v1alpha1', kind: 'NodeActionTemplate' };
    await user.apply([
      { ...drain, metadata: { name: 'drain' }, spec: { template: { spec: { action: 'Drain' } } } },
    ]);
    await pool.watch([{ ...drain, name: 'drain' }, pool.deletion]);
    await pool.fail('a');
    await expect.poll(now(pool.node('a'))).toMatchObject({ spec: { unschedulable: true } });
    await expect.poll(isDeleting(pool.machine('a')), SLOW).toBe(true);

    await pool.terminate('a');
    await pool.join('f');
    const records = async () => {
      const all = await user.list({ apiVersion: drain.apiVersion, kind: 'RemediationRecord' });
      return all.map(({ spec }) => spec).filter(({ check }) => check === pool.id);
    };
    await expect.poll(records, SLOW).toMatchObject([
      {
        outcome: 'NodeDeleted',
        steps: [{ template: 'drain', result: 'Succeeded' }, { template: 'default' }],
      },
    ]);
  });

  test("that timed out gives up the cap and the control plane's turn once the node is replaced", async ({
    expect,
  }) => {
    const pool = await newPool(stage, CONTROL_PLANE);
    await pool.watch([pool.deletion, pool.reboot], { 'deckhands.dev/max-in-flight': '1' });
    await pool.fail('a');
    await expect
      .poll(now(pool.deletionOf('a')), SLOW)
      .toHaveCondition('Succeeded', { status: false, reason: 'RemediationStoppedByNHC' });
    const stopped = await user.get(pool.deletionOf('a'));
    expect(stopped.metadata.annotations).toHaveProperty([TIMED_OUT]);
    expect(stopped).toHaveCondition('PermanentNodeDeletionExpected', { status: true });
    await expect.poll(now(pool.rebootOf('a'))).toBeDefined();

    await pool.terminate('a');
    await pool.join('f');
    await expect
      .poll(now(pool.check))
      .toMatchObject({ status: { healthyNodes: 5, phase: 'Enabled' } });
    await pool.fail('b');
    await expect.poll(isDeleting(pool.machine('b'))).toBe(true);
  });
});

test('a remediation that was restored from a backup is cleaned up when its node recovers', async ({
  expect,
}) => {
  const pool = await newPool(stage);
  await pool.watch([pool.deletion]);
  await pool.fail('a');
  await expect.poll(isDeleting(pool.machine('a'))).toBe(true);

  await operator.process.stop();
  const backup = await Promise.all(
    [pool.check, pool.deletionOf('a')].map((each) => user.get(each)),
  );
  await user.patch(pool.check, { status: { phase: null, unhealthyNodes: null } });
  for (const object of backup.toReversed()) await user.delete(object);
  await user.apply(
    backup.map(
      ({ apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec }) => ({
        apiVersion,
        kind,
        metadata: { name, namespace, labels, annotations },
        spec,
      }),
    ),
  );
  operator.start();
  await expect.poll(now(pool.check)).toMatchObject({ status: { phase: 'Remediating' } });

  await pool.recover('a');
  await expect.poll(now(pool.deletionOf('a'))).toBeUndefined();
  await expect
    .poll(now(pool.check))
    .toMatchObject({ status: { healthyNodes: 5, phase: 'Enabled' } });
});
