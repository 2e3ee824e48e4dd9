// What must not keep a check from its work, or pass for a check that works.
import { kindOf, timestamp } from '@deckhands/kit';
import { expect, test } from 'vitest';
import { NHC_WEBHOOK, OBSERVE_ONLY } from '../src/api/names.ts';
import { SNR } from './crds.ts';
import { CONTROL_PLANE_NODE, newPool } from './pool.ts';
import { client, useOperator, withEachCrd } from './rig.ts';

withEachCrd((which) => {
  const operator = useOperator({ metricsBindAddress: '127.0.0.1:0' });
  const gauges = async ({ id }) =>
    (await (await fetch(`${operator.metricsUrl}/metrics`)).text())
      .split('\n')
      .filter((line) => line.startsWith('deckhands_remediation_') && line.includes(id))
      .map((line) => line.replace('deckhands_remediation_', '').replace(id, 'x'));

  test('nodes that are held back show in gauges, on the Node, and in status if the CRD allows', async (t) => {
    const pool = await newPool(t);
    await Promise.all([pool.addNode('d', 'False'), pool.addNode('e', 'False'), pool.fail('a')]);
    await pool.watch({ minHealthy: '51%' });
    await expect
      .poll(() => gauges(pool))
      .toEqual([
        'unhealthy_nodes{name="x"} 3',
        'waiting_nodes{name="x",reason="TooFewHealthy"} 3',
        'in_flight_nodes{name="x"} 0',
      ]);
    await pool.expectEvent('RemediationSkipped', 'minHealthy 51%', pool.node('d'));
    const [{ reason }] = (await pool.status()).unhealthyNodes;
    expect(reason).toBe(
      which === 'our' ? 'too few nodes are healthy for minHealthy 51%' : undefined,
    );

    // A reason that the CRD drops is not written again by a run that finds nothing new.
    const saves = () =>
      operator.proxy.matching(({ path }) => path.endsWith(`${pool.id}/status`)).length;
    const before = saves();
    await pool.label('a', { 'remediation.medik8s.io/exclude-from-remediation': '' });
    await pool.expectEvent('InvalidNodeLabel', pool.node('a'));
    await pool.recover('e');
    await expect
      .poll(() => gauges(pool))
      .toEqual(['unhealthy_nodes{name="x"} 2', 'in_flight_nodes{name="x"} 2']);
    await expect.poll(pool.status).toMatchObject({ phase: 'Remediating' });
    expect(saves() - before).toBe(1);
  });

  if (which !== 'our') return;

  test("a Lease with NHC's name counts only once NHC's webhook is served from its namespace", async (t) => {
    const pool = await newPool(t);
    const lease = await pool.leadAsNhc();
    await pool.watch();
    await pool.fail('a');
    await pool.expectRemediated('a');
    await pool.expectEvent('NhcLeaseIgnored', `${pool.id}/e1f13584`);

    // With no rules, it is never called.
    const clientConfig = { service: { namespace: pool.id, name: 'webhook' } };
    await pool.create({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name: pool.id },
      webhooks: [
        { name: NHC_WEBHOOK, admissionReviewVersions: ['v1'], sideEffects: 'None', clientConfig },
      ],
    });
    await expect.poll(pool.check).toHaveCondition('Ready', { reason: 'StandingDown' });

    // The webhook is a leftover only while NHC is away.
    const lasting = (leaseDurationSeconds) =>
      client.patch(lease, { merge: { spec: { leaseDurationSeconds } } });
    await lasting(1);
    await expect.poll(pool.check).toHaveCondition('LeftoverWebhook', { status: true });
    await lasting(3600);
    await expect.poll(pool.check).toHaveCondition('Ready', { reason: 'StandingDown' });
    expect(await pool.check()).not.toHaveCondition('LeftoverWebhook');
  });

  test('a restored check adopts its objects, ends them on recovery, and frees the turn', async (t) => {
    const pool = await newPool(t);
    await pool.addNode('first', 'False', CONTROL_PLANE_NODE);
    await pool.addNode('second', 'True', CONTROL_PLANE_NODE);
    await pool.fail('a');
    const check = await pool.watch();
    await pool.expectRemediated('a', 'first');
    const backup = await pool.objects();
    await client.delete(check);
    await pool.expectRemediated();
    await client.delete(await pool.lease('a'));
    for (const { metadata, spec } of backup) {
      const { name, namespace, labels, annotations } = metadata;
      await client.create({ ...SNR, metadata: { name, namespace, labels, annotations }, spec });
    }
    const byHand = { ...SNR, metadata: { name: pool.node('b'), namespace: pool.id }, spec: {} };
    await client.create(byHand);

    const { metadata } = await pool.watch();
    const owners = async () =>
      (await pool.objects()).map((each) => each.metadata.ownerReferences?.[0].uid);
    await expect.poll(owners).toEqual([metadata.uid, undefined, metadata.uid]);
    await Promise.all([pool.recover('a'), pool.recover('first'), pool.fail('second')]);
    await pool.expectRemediated('b', 'second');
    expect(await client.get(kindOf(SNR), byHand.metadata)).toBeDefined();
  });

  test('a condition that its agent keeps restamping is remediated', async (t) => {
    const pool = await newPool(t);
    await pool.watch({
      unhealthyConditions: [{ type: 'GpuReady', status: 'False', duration: '3s' }],
    });
    const restamped = async () => {
      const conditions = [
        { type: 'GpuReady', status: 'False', lastTransitionTime: timestamp(Date.now()) },
      ];
      await pool.patchNode('a', { status: { conditions } }, { subresource: 'status' });
      return pool.remediated();
    };
    await expect.poll(restamped, { interval: 300 }).toEqual(['a']);
  });

  test('a check that selects nothing is not ready, until a node comes', async (t) => {
    const pool = await newPool(t);
    await pool.create(
      pool.manifest({ selector: { matchLabels: { late: pool.id } }, minHealthy: 0 }),
    );
    await expect
      .poll(pool.check)
      .toHaveCondition('Ready', { status: false, reason: 'NoNodesSelected' });
    await pool.label('a', { late: pool.id });
    await expect.poll(pool.check).toHaveCondition('Ready', { status: true });
  });

  test('a check that only observes says what it would do, and does it once that ends', async (t) => {
    const pool = await newPool(t);
    await pool.watch({}, { annotations: { [OBSERVE_ONLY]: 'true' } });
    await pool.fail('a');
    await pool.expectEvent('RemediationSkipped', /would create SelfNodeRemediation/);
    await expect
      .poll(() => gauges(pool))
      .toContain('waiting_nodes{name="x",reason="ObserveOnly"} 1');
    expect([await pool.remediated(), await pool.lease('a')]).toEqual([[], undefined]);
    await pool.edit({ metadata: { annotations: null } });
    await pool.expectRemediated('a');
  });
});
