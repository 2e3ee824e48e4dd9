import { inspect } from 'node:util';
import { waitFor } from '@deckhands/testkit';
import { describe, expect, test } from 'vitest';
import { base64, clientFor, cluster, configMap, crdWith, install, uniqueName } from './support.ts';

const namespace = await cluster.createNamespace();
const text = { type: 'string' };

const typo = { tpyo: 'HUSH' };
const WRITES = {
  create: (client, object) =>
    client.create({ ...object, ...typo, metadata: { namespace, name: uniqueName() } }),
  update: (client, object) => client.update({ ...object, ...typo }),
  apply: (client, { metadata: { name }, ...rest }) =>
    client.apply({ ...rest, ...typo, metadata: { namespace, name } }),
  merge: (client, object) => client.patch(object, { merge: typo }),
  json: (client, object) =>
    client.patch(object, { json: [{ op: 'add', path: '/tpyo', value: 'HUSH' }] }),
  strategic: (client, object) =>
    client.patch(object, { strategic: { ...typo, data: object.data } }),
};

describe.each([
  { apiVersion: 'v1', kind: 'ConfigMap', data: { a: 'HUSH "map[a]" got \\' } },
  { apiVersion: 'v1', kind: 'Secret', data: { a: base64('HUSH') } },
  { apiVersion: 'fields.example.com/v1', kind: 'Vault', spec: { a: 'HUSH' } },
])('a $kind with an unknown field', (fields) => {
  const isCustom = 'spec' in fields;
  test.each(Object.keys(WRITES).filter((write) => !isCustom || write !== 'strategic'))(
    'is refused by %s, which names the field and repeats no contents',
    async (write) => {
      const client = await clientFor();
      if (isCustom) await install(client, crdWith('Vault', { a: text }));
      const metadata = { namespace, name: uniqueName() };
      const object = await client.create({ ...fields, metadata });
      const error = await WRITES[write](client, object).catch((thrown) => thrown);
      expect(error).toMatchObject({ name: 'ApiError', message: expect.stringContaining('tpyo') });
      const everything = inspect(error, { depth: null, maxStringLength: null });
      expect(everything).not.toMatch(new RegExp(`HUSH|${base64('HUSH')}`));
    },
  );
});

test("an unknown field in a subresource's body is refused", async () => {
  const client = await clientFor();
  const metadata = { namespace, name: uniqueName() };
  const account = await client.create({ apiVersion: 'v1', kind: 'ServiceAccount', metadata });
  const body = { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', spec: typo };
  await expect(client.subresource(account, 'token', { method: 'POST', body })).rejects.toThrow(
    'unknown field "spec.tpyo"',
  );
});

test('an object can be written after its CRD has dropped a field that it was stored with', async () => {
  const client = await clientFor();
  await install(client, crdWith('Relic', { kept: text, dropped: text }));
  const relic = (spec) => ({
    apiVersion: 'fields.example.com/v1',
    kind: 'Relic',
    metadata: { namespace, name: uniqueName() },
    spec,
  });
  const [patched, updated] = [relic({ dropped: 'a' }), relic({ dropped: 'a' })];
  for (const object of [patched, updated]) await client.create(object);
  await client.apply(crdWith('Relic', { kept: text }));
  const isRefused = () =>
    client.create(relic({ dropped: 'a' }), { dryRun: true }).then(() => false, Boolean);
  await waitFor('the field to be unknown', isRefused);

  const spec = { kept: 'b' };
  expect((await client.patch(patched, { merge: { spec } })).spec).toEqual(spec);
  const read = await client.get({ group: 'fields.example.com', kind: 'Relic' }, updated.metadata);
  expect((await client.update({ ...read, spec: { ...read['spec'], ...spec } })).spec).toEqual(spec);
});

test('an apply refuses an unknown field even where dropping is asked for', async () => {
  const applied = (await clientFor()).apply(configMap(namespace, typo), {
    fieldValidation: 'Warn',
  });
  await expect(applied).rejects.toThrow('.tpyo: field not declared');
});
