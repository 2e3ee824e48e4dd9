import { readdirSync } from 'node:fs';
import { kindOf } from '@deckhands/kit';
import { expect, onTestFinished, test } from 'vitest';
import { statusAggregator } from '../src/operator.ts';
import {
  applyFile,
  client,
  cluster,
  createAggregate,
  DEPLOYMENTS,
  documentsOf,
  pathOf,
} from './harness.ts';

const rule = { condition: 'Degraded', when: 'true', reason: 'Broken' };
const itself = {
  apiVersion: 'deckhands.dev/v1alpha1',
  kind: 'ClusterStatusAggregate',
  names: ['bad'],
};

test.concurrent.for<any[]>([
  ['give names or selector, not both', { names: ['a'], selector: {} }],
  ['give namespaces or namespaceSelector', { namespaces: ['a'], namespaceSelector: {} }],
  ['give apiVersion and kind, or release', { kind: undefined }],
  ['a release takes no apiVersion', { release: { kind: 'Helm', name: 'a', namespace: 'a' } }],
  ['a rule reports a problem', { rules: [{ ...rule, status: 'False' }] }],
  ['a rule reports a problem', { rules: [{ ...rule, condition: 'Available', status: 'True' }] }],
  ['rules[0].reason', { rules: [{ ...rule, reason: 'two words' }] }],
  ['rules[0].for', { rules: [{ ...rule, for: '5 minutes' }] }],
  ['must be at most 8760h', { rules: [{ ...rule, for: '9000h' }] }],
  ['minAvailable', { minAvailable: '150%' }],
  ['an aggregate cannot be its own source', itself],
])('a mistake is refused when applied: %s', async ([message, mistake]) => {
  const creation = createAggregate({ name: 'bad' }, [{ ...DEPLOYMENTS, ...mistake }]);
  await expect(creation).rejects.toThrow(message);
});

test('an aggregate needs sources, each with its own name', async () => {
  await expect(createAggregate({ name: 'bad' }, [])).rejects.toThrow('at least 1 items');
  await expect(createAggregate({ name: 'bad' }, [DEPLOYMENTS, DEPLOYMENTS])).rejects.toThrow(
    'Duplicate value',
  );
});

test('the expressions of an aggregate have a limit in all', async () => {
  const rules = Array.from({ length: 16 }, () => ({ ...rule, when: 'x'.repeat(1024) }));
  const sources = ['a', 'b', 'c', 'd'].map((name) => ({ ...DEPLOYMENTS, name, rules }));
  await client.delete(await createAggregate({ name: 'big' }, sources));
  await expect(
    createAggregate({ name: 'bad' }, [...sources, { ...DEPLOYMENTS, filter: 'x' }]),
  ).rejects.toThrow('more than 65536 characters in all');
});

test('every example is stored whole, and every expression in it compiles', async () => {
  const namespace = await cluster.createNamespace();
  const files = readdirSync(pathOf('examples')).filter((file) => file.endsWith('.yaml'));
  expect(files).not.toEqual([]);
  for (const file of files) {
    await applyFile(`examples/${file}`, namespace);
    for (const object of documentsOf(`examples/${file}`)) {
      const stored = await client.get(kindOf(object), { namespace, ...object.metadata });
      onTestFinished(async () => {
        await client.delete(stored!);
      });
      expect(stored).toMatchObject(object);
    }
  }
  const plan = await statusAggregator.plan({ kubeconfig: cluster.kubeconfig });
  expect(plan.map(({ error }) => error)).toEqual([undefined, undefined, undefined, undefined]);
  expect(JSON.stringify(plan)).not.toContain('InvalidExpression');
});
