import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { ConfigMap, Secret } from '../../src/api/kinds/index.ts';
import { manifest } from '../../src/client/index.ts';
import { base64, clientFor, cluster, configMap, proxied, uniqueName } from './support.ts';

const namespace = await cluster.createNamespace();
const everythingIn = (error) => inspect(error, { depth: null, maxStringLength: null });

test.each([
  ['illegal base64', 'patch', { merge: { data: { b: 'HUSH!' } } }],
  ['illegal base64', 'patch', { strategic: { data: { b: 'HUSH!' } } }],
  ['illegal base64', 'patch', { json: [{ op: 'add', path: '/data/b', value: 'HUSH!' }] }],
  ['unknown patch type', 'patch', { strategic: { data: { $patch: 'x', b: 'HUSH!' } } }],
  ['.stringData.b: expected string', 'apply', { stringData: { b: { c: 'HUSH' } } }],
  ['.stringData: expected map', 'apply', { stringData: 'HUSH' }],
])("a Secret's refusal says %j, and repeats none of its data (%#)", async (cause, verb, body) => {
  const client = await clientFor();
  const secret = manifest(Secret, { metadata: { namespace, name: uniqueName() } });
  await client.create({ ...secret, stringData: { a: 'HUSH' } });
  const write =
    verb === 'apply' ? client.apply({ ...secret, ...body }) : client.patch(secret, body);
  const error = await write.catch((thrown) => thrown);
  expect(error.message).toContain(cause);
  expect(everythingIn(error)).not.toMatch(new RegExp(`HUSH|${base64('HUSH')}`));
});

test('a refused patch does not repeat the object, whatever its kind', async () => {
  const client = await clientFor();
  const object = await client.create(configMap(namespace, { data: { password: 'HUSH' } }));
  const error = await client.patch(object, { merge: { data: { port: 1 } } }).catch((e) => e);
  expect(error.message).toContain('cannot unmarshal number');
  expect(everythingIn(error)).not.toContain('HUSH');
});

test.each([
  'Bad header: Bearer HUSH0123456789',
  '{"message":"Bad header Authorization: Basic HUSH0123456789=, or token eyJa.HUSH.b"}',
])("a gateway's answer %j does not repeat the credentials", async (body) => {
  const { proxy, client } = await proxied();
  proxy.answer({ method: 'GET' }, { status: 400, body });
  const error = await client.list(ConfigMap).catch((thrown) => thrown);
  expect(error.message).toContain('Bad header');
  expect(everythingIn(error)).not.toContain('HUSH');
});
