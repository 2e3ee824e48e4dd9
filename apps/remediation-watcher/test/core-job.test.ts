import { kindOf } from '@deckhands/kit';
import { Event, Node } from '@deckhands/kit/kinds';
import { expect, onTestFinished, test } from 'vitest';
import { NodeHealthCheck } from '../src/api/check.ts';
import { SNR } from './crds.ts';
import { client, objectsIn, startBundle, withEachCrd } from './rig.ts';

const LABEL = 'remediation.medik8s.io/exclude-from-remediation';
const demo = (file) => objectsIn(`examples/demo/${file}.yaml`);
const check = () => client.get(NodeHealthCheck, { name: 'demo-workers' });
const remediations = async () =>
  (await client.list(kindOf(SNR), { namespace: 'self-node-remediation' })).items;

withEachCrd(() => {
  test('an excluded node is skipped, and remediated once the label alone is removed', async () => {
    const operator = startBundle([]);
    const [namespace, ...objects] = ['01-template', '02-nodes', '03-check'].flatMap(demo);
    onTestFinished(async () => {
      await operator.stop();
      for (const object of [...objects, ...(await remediations())]) await client.delete(object);
    });
    await client.apply(namespace);
    for (const object of objects) await client.create(object);
    await expect.poll(check).toHaveCondition('Ready', { status: true, reason: 'AsExpected' });

    const node = await client.get(Node, { name: 'worker-2' });
    await client.patch(node, { merge: demo('04-node-fails.patch')[0] }, { subresource: 'status' });
    const fieldSelector = `involvedObject.uid=${(await check()).metadata.uid},reason=RemediationSkipped`;
    await expect
      .poll(async () => (await client.list(Event, { fieldSelector })).items)
      .toMatchObject([{ type: 'Warning', message: expect.stringContaining(LABEL) }]);
    await operator.waitForOutput(new RegExp(`worker-2.*${LABEL}`));
    await expect
      .poll(async () => (await check()).status)
      .toMatchObject({ phase: 'Enabled', healthyNodes: 2, unhealthyNodes: [{ name: 'worker-2' }] });
    expect(await remediations()).toEqual([]);

    await client.patch(node, { merge: demo('05-remove-label.patch')[0] });
    await expect
      .poll(remediations)
      .toMatchObject([
        { metadata: { name: 'worker-2' }, spec: { remediationStrategy: 'Automatic' } },
      ]);
    await expect.poll(async () => (await check()).status.phase).toBe('Remediating');
  });
});
