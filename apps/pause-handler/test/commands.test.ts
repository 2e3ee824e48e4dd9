import { describe, expect, test } from 'vitest';
import { pauseHandler } from '../src/operator.ts';
import { HELD_LABEL } from '../src/api/record.ts';
import {
  annotation,
  BLOCK_MOVE,
  bundle,
  ofProd,
  prod,
  rule,
  setUp,
  start,
  SWITCHES,
} from './support.ts';

const shared = setUp({ operator: false });

async function run(...args) {
  const command = bundle(shared.kubeconfig, ...args);
  return { code: (await command.exited).code, output: command.output };
}

describe.concurrent('the command line', () => {
  test('plan says what would be paused and why, and writes nothing', async () => {
    const box = await shared.sandbox();
    await box.make('Cluster', 'prod', { spec: { paused: true } });
    const job = await box.make('CronJob', 'job', ofProd);
    await box.policy({ source: prod, targets: [rule('CronJob')] });
    const { code, output } = await run('plan', '-n', box.namespace);
    expect(output).toContain(`CronJob ${box.namespace}/job`);
    expect(output).toContain(`Cluster ${box.namespace}/prod has spec.paused`);
    expect(code).toBe(0);
    await box.expectUntouched(job);
  });

  test('release lifts block-move and keeps holds, and --holds restores even orphaned ones', async () => {
    const box = await shared.sandbox();
    await box.make('Cluster', 'prod');
    const targets = await Promise.all(
      ['CronJob', 'NatGateway', 'Database'].map((kind) => box.make(kind, 'a', ofProd)),
    );
    const rules = targets.map(({ kind }) => rule(kind));
    const policy = await box.policy({
      source: prod,
      paused: true,
      blockMove: true,
      targets: rules,
    });
    const operator = await start(shared.kubeconfig, { namespaces: [box.namespace] });
    await box.until(policy, ({ status }) => expect(status.held).toBe(3));
    await operator.stop();
    const release = (...args) =>
      run('release', '-n', box.namespace, '--switches', SWITCHES, ...args);

    expect(annotation(await box.get(policy), BLOCK_MOVE)).toBeDefined();
    expect(await release()).toMatchObject({ code: 0 });
    const released = await box.get(policy);
    expect([released.metadata.finalizers, annotation(released, BLOCK_MOVE)]).toEqual([
      undefined,
      undefined,
    ]);

    await box.client.delete(policy);
    expect((await release('--holds', '--dry-run')).output).toContain(
      `NatGateway ${box.namespace}/a`,
    );
    expect(await box.suspendOf(targets[0])).toBe(true);
    expect(await release('--holds')).toMatchObject({ code: 0 });
    for (const target of targets) await box.expectUntouched(target);
  });

  test('release --holds restores a target that has lost its held label', async () => {
    const box = await shared.sandbox();
    const job = await box.make('CronJob', 'job', ofProd);
    const policy = await box.policy({
      paused: true,
      targets: [rule('CronJob', { names: ['job'] })],
    });
    const operator = await start(shared.kubeconfig, { namespaces: [box.namespace] });
    await box.expectPaused(policy);
    await operator.stop();
    await box.patch(job, { metadata: { labels: { [HELD_LABEL]: null } } });
    const settings = { kubeconfig: shared.kubeconfig, namespaces: [box.namespace] };
    await pauseHandler.release({ ...settings, flags: { holds: true } });
    await box.expectUntouched(job);
  });

  test("release --holds leaves another shard's holds", async () => {
    const box = await shared.sandbox();
    const [ours, theirs] = await Promise.all(['a', 'b'].map((name) => box.make('CronJob', name)));
    const policies = await Promise.all(
      ['a', 'b'].map((name) =>
        box.policy({ paused: true, targets: [rule('CronJob', { names: [name] })] }, name, {
          labels: { 'cluster.x-k8s.io/watch-filter': name },
        }),
      ),
    );
    const operator = await start(shared.kubeconfig, { namespaces: [box.namespace] });
    await Promise.all(policies.map(box.expectPaused));
    await operator.stop();
    await run('release', '--holds', '-n', box.namespace, '--watch-filter', 'a');
    expect([await box.suspendOf(ours), await box.suspendOf(theirs)]).toEqual([false, true]);
  });

  test('--holds is refused without release, which it would not imply', async () => {
    expect(await run('--holds')).toEqual({ code: 2, output: expect.stringContaining('release') });
  });

  test('a switches file that cannot be read stops the operator with its name', async () => {
    expect(await run('--switches', 'absent.yaml')).toEqual({
      code: 1,
      output: expect.stringContaining('Cannot use --switches absent.yaml'),
    });
  });
});
