import { manifest, reference, timestamp } from '@deckhands/kit';
import { Node } from '@deckhands/kit/kinds';
import { expect, test } from 'vitest';
import { OBSERVE_ONLY } from '../src/api/names.ts';
import { RemediationRecord } from '../src/api/record.ts';
import { FENCE } from './crds.ts';
import { newPool, steps } from './pool.ts';
import { client, cluster, startOperator } from './rig.ts';

async function started(t, settings?) {
  const operator = await startOperator(settings);
  t.onTestFinished(operator.stop);
  return operator;
}

test('one record tells an incident across a restart, and outlives its Node and its check', async (t) => {
  const pool = await newPool(t);
  const first = await startOperator();
  const ladder = steps(pool.reboot, await pool.template(FENCE, 'ipmi'));
  const check = await pool.watch({ ...ladder, pauseRequests: ['audit'] });
  await Promise.all([pool.fail('a'), pool.fail('b')]);
  await expect
    .poll(pool.records)
    .toMatchObject([{ waits: [{ reason: 'Paused' }] }, { outcome: 'Ongoing' }]);
  await first.stop();

  await pool.recover('b');
  await pool.edit({ spec: { pauseRequests: null } });
  await started(t);
  await pool.expectRemediated('a');
  await pool.report((await pool.objects())[0], { Succeeded: 'False' });
  await pool.expectRemediated('a', 'a');
  await client.delete(reference(Node, { name: pool.node('a') }));
  await pool.expectRemediated();
  await pool.addNode('d', 'False');
  await expect.poll(pool.records).toHaveLength(3);
  await client.delete(check);

  const outcomes = async () => (await pool.records()).map(({ outcome }) => outcome);
  await expect.poll(outcomes).toEqual(['NodeDeleted', 'Unknown', 'CheckDeleted']);
  const table = await cluster.kubectl(['get', 'remediationrecords']);
  expect(table).toMatch(/^NAME +NODE +CAUSE +STEPS +WAITS +OUTCOME +AGE/);
  expect(table).toMatch(
    new RegExp(
      `${pool.node('a')} +Ready=False +reboot \\(Failed\\), ipmi \\(Withdrawn\\) +Paused \\(\\w+\\) +NodeDeleted`,
    ),
  );
});

test('records that can be neither read nor written delay nothing, and catch up later', async (t) => {
  const pool = await newPool(t);
  const { proxy } = await started(t);
  const refusal = proxy.answer({ path: '/remediationrecords' }, { status: 503 });
  await pool.watch();
  await pool.fail('a');
  await pool.expectRemediated('a');
  await pool.recover('a');
  await pool.expectRemediated();
  expect(await pool.records()).toEqual([]);
  refusal.clear();
  await expect
    .poll(pool.records)
    .toMatchObject([{ outcome: 'Recovered', steps: [{ template: 'reboot' }] }]);
});

test('a trial is recorded, and only the newest records of ended incidents are kept', async (t) => {
  const pool = await newPool(t);
  for (const { metadata } of (await client.list(RemediationRecord)).items)
    await client.delete(reference(RemediationRecord, metadata));
  const endedAgo = (short, hours) => {
    const [node, endedAt] = [pool.node(short), timestamp(Date.now() - hours * 3_600_000)];
    const spec = {
      node,
      check: 'old',
      cause: 'x',
      startedAt: endedAt,
      endedAt,
      steps: [],
      waits: [],
      outcome: 'Recovered' as const,
      summary: {},
    };
    return client.create(manifest(RemediationRecord, { metadata: { name: node }, spec }));
  };
  await Promise.all([endedAgo('x', 1), endedAgo('y', 2), endedAgo('z', 25)]);
  await started(t, { flags: { 'keep-records': '3', 'keep-records-for': '24h' } });
  await pool.watch({}, { annotations: { [OBSERVE_ONLY]: 'true' } });
  await Promise.all([pool.fail('a'), pool.fail('b')]);
  const nodes = async () => (await pool.records()).map(({ node }) => node.at(-1)).join('');
  await expect.poll(nodes).toBe('abxy');
  expect((await pool.records())[0]).toMatchObject({
    steps: [],
    waits: [{ reason: 'ObserveOnly' }],
  });
  await Promise.all([pool.recover('a'), pool.recover('b')]);
  await expect.poll(nodes).toBe('abx');
});
