import { once } from 'node:events';
import { createServer } from 'node:net';
import { render } from '@deckhands/charts/vitest';
import { ownerReference, timestamp } from '@deckhands/kit';
import { microTimestamp } from '@deckhands/kit/internal';
import { CustomResourceDefinition } from '@deckhands/kit/kinds';
import { waitFor } from '@deckhands/testkit';
import { beforeAll, expect, test } from 'vitest';
import * as names from '../src/api/names.ts';
import { FENCE, REPLACE, SNR } from './crds.ts';
import { newPool, steps } from './pool.ts';
import { client, installCheckCrd, startBundle } from './rig.ts';

beforeAll(() => installCheckCrd("NHC's"));

/** Node a is on its second step of three, as NHC leaves it. Node b has only just failed. */
async function midEscalation(pool) {
  const ladder = [
    pool.reboot,
    await pool.template(FENCE, 'ipmi'),
    await pool.template(REPLACE, 'new'),
  ];
  const check = await pool.create(pool.manifest(steps(...ladder)));
  const node = pool.node('a');
  const timedOut = timestamp(Date.now());
  const remediation = (type, name, annotations) =>
    pool.create({
      ...type,
      metadata: {
        ...name,
        namespace: pool.id,
        labels: { 'app.kubernetes.io/part-of': 'node-healthcheck-controller' },
        annotations: { [names.NODE_NAME]: node, ...annotations },
        ownerReferences: [{ ...ownerReference(check), controller: false }],
      },
    });
  await Promise.all([pool.fail('a'), pool.fail('b')]);
  const objects = [
    await remediation(
      SNR,
      { generateName: `${node}-` },
      { [names.TEMPLATE_NAME]: 'reboot', [names.TIMED_OUT]: timedOut },
    ),
    await remediation(FENCE, { name: node }, { [names.TEMPLATE_NAME]: 'ipmi' }),
  ];
  const lease = await pool.holdLease('a', `NodeHealthCheck-${pool.id}`, 660);
  const remediations = objects.map(({ apiVersion, kind, metadata }, index) => ({
    resource: { apiVersion, kind, name: metadata.name, namespace: pool.id, uid: metadata.uid },
    started: metadata.creationTimestamp,
    templateName: ladder[index].name,
    ...(index === 0 && { timedOut }),
  }));
  const enabled = {
    type: 'Disabled',
    status: 'False',
    reason: 'NodeHealthCheckEnabled',
    message: '',
  };
  const status = {
    phase: 'Remediating',
    reason: 'Written by NHC',
    observedNodes: 3,
    healthyNodes: 2,
    unhealthyNodes: [{ name: node, remediations }],
    conditions: [{ ...enabled, lastTransitionTime: timedOut }],
  };
  await pool.edit({ status }, { subresource: 'status' });
  return { objects, lease, status };
}

/** NHC's aggregated role, and its webhook with nothing behind it that answers. */
async function leftovers(pool, t) {
  const dead = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  t.onTestFinished(() => void dead.close());
  await once(dead, 'listening');
  const role = (await render('remediation-watcher')).find((each) => each.aggregationRule);
  await pool.create({ ...role, metadata: { name: 'node-healthcheck-operator-aggregation' } });
  const webhook = await client.create({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: 'ValidatingWebhookConfiguration',
    metadata: { name: 'vnodehealthcheck.kb.io-x7k2p' },
    webhooks: [
      {
        name: names.NHC_WEBHOOK,
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        failurePolicy: 'Fail',
        clientConfig: { url: `https://127.0.0.1:${dead.address().port}/validate` },
        rules: [
          {
            apiGroups: ['remediation.medik8s.io'],
            apiVersions: ['v1alpha1'],
            operations: ['CREATE', 'UPDATE', 'DELETE'],
            resources: ['nodehealthchecks'],
          },
        ],
      },
    ],
  });
  const canPause = () =>
    pool.edit({ spec: { pauseRequests: ['x'] } }, { dryRun: true }).then(Boolean, () => false);
  const removeWebhook = async () => {
    await client.delete(webhook);
    await waitFor('the webhook to be forgotten', canPause);
  };
  t.onTestFinished(removeWebhook);
  await waitFor('the webhook to refuse edits', async () => !(await canPause()));
  return { removeWebhook };
}

test('the operator stands down while NHC leads, and then carries on its escalation', async (t) => {
  const pool = await newPool(t, { generatesNames: true });
  const { objects, lease, status } = await midEscalation(pool);
  const { removeWebhook } = await leftovers(pool, t);
  const crdName = { name: 'nodehealthchecks.remediation.medik8s.io' };
  const crd = await client.get(CustomResourceDefinition, crdName);
  await pool.bindNhc();
  const leader = await pool.leadAsNhc();

  const plan = startBundle(['plan']);
  const operator = startBundle([]);
  t.onTestFinished(() => operator.stop());
  expect(await plan.exited).toMatchObject({ code: 0 });
  expect(plan.stdout).toContain('NHC (nhc-0) holds the Lease');
  expect(plan.stdout.match(/create SelfNodeRemediation \S+/gi)).toEqual([
    expect.stringContaining(pool.node('b')),
  ]);
  await expect.poll(pool.check).toHaveCondition('Ready', { status: false, reason: 'StandingDown' });
  await pool.expectEvent('StandingDown', 'nhc-0');
  expect(await pool.status()).toEqual({
    ...status,
    conditions: [status.conditions[0], expect.anything()],
  });
  expect(await pool.objects()).toEqual(objects);

  // NHC does not release its Lease when it stops, so only the time running out shows that.
  const spec = { leaseDurationSeconds: 1, renewTime: microTimestamp(Date.now()) };
  await client.patch(leader, { merge: { spec } });
  await pool.expectRemediated('a', 'a', 'b');
  await expect.poll(pool.check).toHaveCondition('Ready', { status: true });
  expect((await pool.status()).unhealthyNodes[0]).toEqual(status.unhealthyNodes[0]);
  expect(await pool.objects()).toEqual(expect.arrayContaining(objects));
  expect(await pool.lease('a')).toEqual(lease);
  expect(await pool.check()).toHaveCondition('LeftoverWebhook', {
    status: true,
    message: /delete validatingwebhookconfiguration vnodehealthcheck.kb.io-x7k2p/,
  });
  await pool.expectEvent('LeftoverWebhook', /See the condition/);

  await pool.report(objects[1], { Succeeded: 'False' });
  await pool.expectRemediated('a', 'a', 'a', 'b');
  await pool.recover('a');
  await pool.expectRemediated('b');
  await removeWebhook();
  await expect.poll(pool.check).not.toHaveCondition('LeftoverWebhook');
  expect(await client.get(CustomResourceDefinition, crdName)).toEqual(crd);
});
