import { Node } from '@deckhands/kit/kinds';
import { describe, test } from 'vitest';
import * as names from '../src/api/names.ts';
import { FENCE, REPLACE, SNR } from './crds.ts';
import { newPool, steps } from './pool.ts';
import { client, useOperator, withEachCrd } from './rig.ts';

withEachCrd(() => {
  const operator = useOperator({ metricsBindAddress: '127.0.0.1:0' });
  const metrics = async () => (await fetch(`${operator.metricsUrl}/metrics`)).text();

  describe.concurrent('a remediation', () => {
    test.for([false, true])(
      "has NHC's shape, and goes at recovery (generated name: %s)",
      async (generatesNames, t) => {
        const pool = await newPool(t, { generatesNames });
        const check = await pool.watch();
        const node = await pool.fail('a');
        const { name } = node.metadata;
        await pool.expectRemediated('a');

        const [{ metadata, spec }] = await pool.objects();
        t.expect(spec).toEqual({ remediationStrategy: 'Automatic' });
        t.expect(metadata.name).toMatch(
          new RegExp(generatesNames ? `^${name}-\\w{5}$` : `^${name}$`),
        );
        t.expect(metadata).toMatchObject({
          namespace: pool.id,
          labels: { 'app.kubernetes.io/part-of': 'node-healthcheck-controller' },
          annotations: { [names.NODE_NAME]: name, [names.TEMPLATE_NAME]: 'reboot' },
          ownerReferences: [
            { kind: 'NodeHealthCheck', uid: check.metadata.uid, controller: false },
          ],
        });
        t.expect(await pool.lease('a')).toMatchObject({
          metadata: { ownerReferences: [{ kind: 'Node', uid: node.metadata.uid }] },
          spec: { holderIdentity: `NodeHealthCheck-${pool.id}`, leaseDurationSeconds: 660 },
        });
        const resource = { ...SNR, name: metadata.name, namespace: pool.id, uid: metadata.uid };
        await t.expect.poll(pool.status).toMatchObject({
          phase: 'Remediating',
          observedNodes: 3,
          healthyNodes: 2,
          lastUpdateTime: t.expect.any(String),
          unhealthyNodes: [
            {
              name,
              remediations: [
                { resource, started: metadata.creationTimestamp, templateName: 'reboot' },
              ],
            },
          ],
        });
        const labels = `name="${name}",namespace="${pool.id}",remediation="SelfNodeRemediation"`;
        await t.expect.poll(metrics).toContain(`nodehealthcheck_ongoing_remediation{${labels}} 1`);

        await pool.recover('a');
        await pool.expectRemediated();
        await t.expect.poll(() => pool.lease('a')).toBeUndefined();
        await t.expect.poll(pool.status).toMatchObject({ phase: 'Enabled', healthyNodes: 3 });
        t.expect(await pool.status()).not.toHaveProperty('unhealthyNodes');
        await t.expect.poll(metrics).toContain(`nodehealthcheck_ongoing_remediation{${labels}} 0`);
        t.expect(await metrics()).toContain(`unhealthy_node_duration_seconds_count{${labels}} 1`);
        await pool.expectEvent('RemediationRemoved', /^\[remediation\] /);
        for (const reason of ['Enabled', 'DetectedUnhealthy', 'RemediationCreated']) {
          await t.expect
            .poll(() => pool.events(reason))
            .toMatchObject([{ type: 'Normal', count: 1 }]);
        }
      },
    );

    test('starts when the duration runs out, with no other trigger', async (t) => {
      const pool = await newPool(t);
      await pool.watch({
        unhealthyConditions: [{ type: 'Ready', status: 'False', duration: '2s' }],
      });
      const { status } = await pool.ready('a', 'False');
      await pool.expectRemediated('a');
      const [{ metadata }] = await pool.objects();
      const since = Date.parse(status.conditions[0].lastTransitionTime);
      t.expect(Date.parse(metadata.creationTimestamp)).toBeGreaterThanOrEqual(since + 2000);
    });

    test('starts for a node that is created unhealthy, and ends when it leaves the selector', async (t) => {
      const pool = await newPool(t);
      await pool.watch();
      await pool.addNode('d', 'False');
      await pool.expectRemediated('d');
      await pool.label('d', { pool: null });
      await pool.expectRemediated();
      await t.expect.poll(pool.status).toMatchObject({ phase: 'Enabled', observedNodes: 3 });
    });

    test('carries on for a node that moves to another unhealthy state', async (t) => {
      const pool = await newPool(t);
      await pool.watch({ pauseRequests: ['wait'] });
      await pool.fail('a');
      await pool.expectEvent('RemediationSkipped', /paused \(wait\)/);
      await pool.ready('a', 'Unknown');
      await pool.edit({ spec: { pauseRequests: null } });
      await pool.expectRemediated('a');
    });

    test('escalates through kinds of any scope, and resumes from the objects if status is lost', async (t) => {
      const pool = await newPool(t);
      await pool.watch(
        steps(pool.reboot, await pool.template(FENCE, 'ipmi'), await pool.template(REPLACE, 'new')),
      );
      await pool.fail('a');
      await pool.expectRemediated('a');
      await pool.report((await pool.objects())[0], { Succeeded: 'False' });
      const listed = async () => (await pool.status())?.unhealthyNodes?.[0].remediations;
      await t.expect
        .poll(listed)
        .toMatchObject([{ timedOut: t.expect.any(String) }, { resource: FENCE }]);

      const before = await listed();
      await pool.edit({ status: null }, { subresource: 'status' });
      await t.expect.poll(listed).toEqual(before);
      await pool.report((await pool.objects())[1], { Succeeded: 'False' });
      await pool.expectRemediated('a', 'a', 'a');
      await pool.report((await pool.objects())[2], { Succeeded: 'False' });
      await pool.expectEvent('NoTemplateLeft', pool.node('a'));
      await t.expect
        .poll(async () =>
          (await pool.objects()).map(({ metadata }) => names.TIMED_OUT in metadata.annotations),
        )
        .toEqual([true, true, true]);
      await pool.recover('a');
      await pool.expectRemediated();
    });

    test('escalates through three templates of one kind', async (t) => {
      const pool = await newPool(t);
      const order = ['x', 'y', 'z'];
      const templates = order.map((name) => pool.template(FENCE, name, { generatesNames: true }));
      await pool.watch(steps(...(await Promise.all(templates))));
      await pool.fail('a');
      for (const name of order) {
        const made = async () =>
          (await pool.objects()).find(
            ({ metadata }) => metadata.annotations[names.TEMPLATE_NAME] === name,
          );
        await t.expect.poll(made).toBeDefined();
        await pool.report(await made(), { Succeeded: 'False' });
      }
      await pool.expectEvent('NoTemplateLeft', pool.node('a'));
      t.expect(await pool.remediated()).toEqual(['a', 'a', 'a']);
    });

    test('is held by a negative healthyDelay until it is confirmed, and the check goes on', async (t) => {
      const pool = await newPool(t);
      await pool.watch({ healthyDelay: '-1s' });
      await pool.fail('a');
      await pool.expectRemediated('a');
      await pool.recover('a');
      await t.expect
        .poll(pool.status)
        .toMatchObject({ unhealthyNodes: [{ healthyDelayed: true }] });
      t.expect((await pool.objects())[0].metadata.annotations).toHaveProperty([
        names.HEALTHY_SINCE,
      ]);

      const node = await pool.patchNode('a', {
        metadata: { annotations: { [names.CONFIRMED_HEALTHY]: '' } },
      });
      await pool.fail('b');
      await pool.expectRemediated('b');
      await t.expect
        .poll(async () => (await client.get(Node, node.metadata)).metadata.annotations)
        .toBeUndefined();
    });

    test('counts against the threshold until its finalizers are done', async (t) => {
      const pool = await newPool(t);
      await pool.watch({ minHealthy: 2 });
      await pool.fail('a');
      await pool.expectRemediated('a');
      const [object] = await pool.objects();
      await client.patch(object, { merge: { metadata: { finalizers: ['example.com/hold'] } } });
      await pool.recover('a');
      await pool.expectEvent('RemediationRemoved', pool.node('a'));
      await pool.fail('b');
      await pool.expectEvent('RemediationSkipped', `${pool.node('b')}: too few`);
      await client.patch(object, { merge: { metadata: { finalizers: null } } });
      await pool.expectRemediated('b');
    });

    test('that deletes its node is kept until it succeeds', async (t) => {
      const pool = await newPool(t, { generatesNames: true });
      await pool.watch();
      const node = await pool.fail('a');
      await pool.expectRemediated('a');
      const [object] = await pool.objects();
      await pool.report(object, { PermanentNodeDeletionExpected: 'True', Succeeded: 'False' });
      await pool.report(object, { PermanentNodeDeletionExpected: 'True' });
      await pool.fail('b');
      await pool.expectRemediated('a', 'b');
      await client.delete(node);
      await t.expect.poll(pool.status).toMatchObject({ observedNodes: 2 });
      t.expect(await pool.remediated()).toEqual(['a', 'b']);
      await pool.report(object, { PermanentNodeDeletionExpected: 'True', Succeeded: 'True' });
      await pool.expectRemediated('b');
    });

    test('is cleaned up after its check has moved to another kind', async (t) => {
      const pool = await newPool(t);
      await pool.watch({ remediationTemplate: await pool.template(REPLACE, 'new') });
      await pool.fail('a');
      await t.expect.poll(pool.status).toMatchObject({ phase: 'Remediating' });
      await pool.edit({ spec: { remediationTemplate: pool.reboot } });
      await t.expect.poll(pool.check).toHaveCondition('Ready', { observedGeneration: 2 });
      t.expect(await pool.remediated()).toEqual(['a']);
      await pool.recover('a');
      await pool.expectRemediated();
    });
  });

  describe.concurrent('a start waits', () => {
    test("for somebody else's lease, and leaves that alone", async (t) => {
      const pool = await newPool(t);
      const lease = await pool.holdLease('a', 'maintenance');
      const kept = await pool.holdLease('b', 'maintenance');
      await pool.watch();
      await Promise.all([pool.fail('a'), pool.fail('b')]);
      await pool.expectEvent(
        'RemediationSkipped',
        `${pool.node('a')}: its lease is held by maintenance until`,
      );
      t.expect(await pool.remediated()).toEqual([]);
      await pool.recover('b');
      await client.patch(lease, { merge: { spec: { leaseDurationSeconds: 1 } } });
      await pool.expectRemediated('a');
      t.expect((await pool.lease('a')).spec.holderIdentity).toBe(`NodeHealthCheck-${pool.id}`);
      t.expect(await pool.lease('b')).toEqual(kept);
    });

    test('for an object that somebody else made', async (t) => {
      const pool = await newPool(t, { generatesNames: true });
      const manual = await pool.create({
        ...SNR,
        metadata: { name: pool.node('a'), namespace: pool.id },
      });
      await pool.watch();
      await pool.fail('a');
      await pool.expectEvent('RemediationSkipped', "is not this check's");
      await pool.recover('a');
      await t.expect.poll(pool.status).toMatchObject({ healthyNodes: 3 });
      t.expect(await pool.objects()).toEqual([manual]);
    });

    test('for an overlapping check, so that only one remediates', async (t) => {
      const pool = await newPool(t);
      const other = `${pool.id}-other`;
      await pool.watch();
      await pool.watch(
        { remediationTemplate: await pool.template(FENCE, 'ipmi') },
        { name: other },
      );
      await pool.fail('a');
      await t.expect
        .poll(async () => {
          const statuses = await Promise.all([pool.status(), pool.status(other)]);
          return statuses
            .map(({ phase, unhealthyNodes }) => `${phase} ${unhealthyNodes?.length}`)
            .toSorted();
        })
        .toEqual(['Enabled 1', 'Remediating 1']);
      t.expect(await pool.remediated()).toEqual(['a']);
    });

    test('for a place under max-in-flight', async (t) => {
      const pool = await newPool(t);
      await Promise.all([pool.fail('a'), pool.fail('b')]);
      await pool.watch({}, { annotations: { [names.MAX_IN_FLIGHT]: '1' } });
      await pool.expectEvent('RemediationSkipped', 'max-in-flight is 1');
      t.expect(await pool.remediated()).toHaveLength(1);
      await pool.edit({ metadata: { annotations: { [names.MAX_IN_FLIGHT]: '2' } } });
      await pool.expectRemediated('a', 'b');
    });

    test("for a storm's cooldown", async (t) => {
      const pool = await newPool(t);
      await Promise.all([pool.fail('a'), pool.fail('b')]);
      await pool.watch({ minHealthy: 2, stormCooldownDuration: '1h' });
      const reason = 'HealthyNodeThresholdChange';
      t.expect(await pool.check()).toHaveCondition('StormActive', { status: true, reason });
      await pool.recover('b');
      await t.expect
        .poll(pool.check)
        .toHaveCondition('StormCooldownActive', { status: true, reason });
      t.expect(await pool.remediated()).toEqual([]);
      await pool.edit({ spec: { stormCooldownDuration: '1s' } });
      await pool.expectRemediated('a');
      await t.expect.poll(pool.check).toHaveCondition('StormActive', { status: false });
      for (const stage of ['Started', 'CooldownStarted', 'Ended']) {
        await t.expect.poll(() => pool.events(`StormRecovery${stage}`)).toHaveLength(1);
      }
    });
  });
});
