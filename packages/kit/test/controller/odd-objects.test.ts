import { expect, test } from 'vitest';
import { Event } from '../../src/api/kinds/index.ts';
import { controller, externalKind } from '../../src/index.ts';
import { admin, cluster, sandbox } from '../support/widgets.ts';

const Loose = externalKind({
  group: 'loose.example.com',
  version: 'v1',
  kind: 'Loose',
  scope: 'Namespaced',
});
const schema = {
  openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
};
await cluster.installCrds({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'looses.loose.example.com' },
  spec: {
    group: Loose.group,
    scope: Loose.scope,
    names: { kind: Loose.kind, plural: Loose.plural },
    versions: [{ name: 'v1', served: true, storage: true, schema }],
  },
});

const refusing = controller(Loose, {
  conditions: ['Ready'],
  reconcile: (_, ctx) => ctx.conditions.set('Ready', false, 'New'),
});
const expectConditions = (box, name) =>
  expect.poll(async () => (await box.get(Loose, name)).status?.conditions);

test("an owned condition that is stored twice becomes one, and others' odd entries stay", async () => {
  const box = await sandbox();
  const stale = { type: 'Ready', status: 'True', reason: 'Old' };
  const others = [{ type: 'Other', status: 'True' }, null, 'text'];
  await box.create(Loose, 'l', { status: { conditions: [stale, ...others, stale] } });
  await box.start(refusing);
  await expectConditions(box, 'l').toMatchObject([{ type: 'Ready', reason: 'New' }, ...others]);
});

test('an object that is deeper than the stack gets an Event, and stops no other', async () => {
  const box = await sandbox();
  await box.start(refusing);
  const deep = `${'{"a":'.repeat(8000)}1${'}'.repeat(8000)}`;
  const path = `/apis/loose.example.com/v1/namespaces/${box.namespace}/looses`;
  const input = `{"apiVersion":"loose.example.com/v1","kind":"Loose","metadata":{"name":"deep"},"spec":${deep}}`;
  await cluster.kubectl(['create', '--raw', `${path}?fieldValidation=Ignore`, '-f', '-'], {
    input,
  });
  await expect
    .poll(async () => (await admin.list(Event, { namespace: box.namespace })).items)
    .toMatchObject([{ reason: 'Unreadable', message: 'The object is nested too deeply' }]);

  await box.patch(Loose, 'deep', { metadata: { labels: { changed: 'yes' } } });
  await box.create(Loose, 'plain');
  await expectConditions(box, 'plain').toMatchObject([{ reason: 'New' }]);
});
