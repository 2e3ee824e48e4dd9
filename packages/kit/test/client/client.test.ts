import fc from 'fast-check';
import { waitFor } from '@deckhands/testkit';
import { afterAll, describe, expect, test } from 'vitest';
import { ConfigMap, Deployment, Namespace, Pod, Role } from '../../src/api/kinds/index.ts';
import { compileSelector } from '../../src/api/selector.ts';
import * as kit from '../../src/client/index.ts';
import { crdFor } from '../patch/support.ts';
import { clientFor, cluster, configMap, install, proxied, uniqueName } from './support.ts';

const { isConflict, KindNotServed, kindOf, manifest, reference } = kit;
const client = await kit.connect({ kubeconfig: cluster.kubeconfig });
const namespace = await cluster.createNamespace();
afterAll(() => client.close());

const namesOf = ({ items }) => items.map(({ metadata }) => metadata.name);
const app = { app: 'web' };
const podSpec = { containers: [{ name: 'a', image: 'a' }] };
const deployment = () =>
  manifest(Deployment, {
    metadata: { namespace, name: uniqueName() },
    spec: {
      selector: { matchLabels: app },
      template: { metadata: { labels: app }, spec: podSpec },
    },
  });

describe('writes', () => {
  test('an object can be created, read, updated and deleted', async () => {
    const created = await client.create(configMap(namespace, { data: { a: '1' } }));
    expect(await client.get(ConfigMap, created.metadata)).toEqual(created);
    expect((await client.update({ ...created, data: { b: '2' } })).data).toEqual({ b: '2' });
    await expect(client.update(created)).rejects.toSatisfy(isConflict);
    const twin = configMap(namespace, {}, { name: created.metadata.name });
    await expect(client.create(twin)).rejects.toSatisfy(kit.isAlreadyExists);
    await expect(client.update(twin as never)).rejects.toThrow('needs a resourceVersion');
    expect(await client.delete(created)).toEqual({ outcome: 'deleted' });
    expect(await client.delete(created)).toEqual({ outcome: 'gone' });
    expect(await client.get(ConfigMap, created.metadata)).toBeUndefined();
  });

  test('a delete honours its uid and resourceVersion', async () => {
    const wanted = configMap(namespace);
    const first = await client.create(wanted);
    await client.delete(first);
    const second = await client.create(wanted);
    expect(await client.delete(first)).toEqual({ outcome: 'gone' });
    const { resourceVersion } = first.metadata;
    await expect(client.delete(second, { resourceVersion })).rejects.toSatisfy(isConflict);
    expect(await client.get(ConfigMap, wanted.metadata)).toEqual(second);
  });

  test('a delete tells a removed object from one that lingers', async () => {
    const held = await client.create(configMap(namespace, {}, { finalizers: ['example.com/a'] }));
    const space = await client.create(manifest(Namespace, { metadata: { generateName: 'a-' } }));
    const pod = (spec) =>
      client.create(manifest(Pod, { metadata: { namespace, name: uniqueName() }, spec }));
    const running = await pod({ ...podSpec, nodeName: 'a' });
    for (const object of [held, held, space, space, running]) {
      expect((await client.delete(object)).outcome).toBe('terminating');
    }
    expect(await client.delete(running, { gracePeriodSeconds: 0 })).toEqual({ outcome: 'deleted' });
    expect(await client.delete(await pod(podSpec))).toEqual({ outcome: 'deleted' });
  });

  test('a dry run stores nothing', async () => {
    const wanted = configMap(namespace);
    await client.create(wanted, { dryRun: true });
    const object = await client.create(wanted);
    await client.patch(object, { merge: { data: { a: '1' } } }, { dryRun: true });
    await client.delete(object, { dryRun: true });
    expect(await client.get(ConfigMap, object.metadata)).toEqual(object);
  });

  test('each type of patch has its own meaning', async () => {
    const object = await client.create(deployment());
    const containers = async (patch) =>
      (await client.patch(object, patch)).spec.template.spec.containers.map(({ name }) => name);
    const only = (name) => ({
      spec: { template: { spec: { containers: [{ name, image: 'a' }] } } },
    });
    expect(await containers({ strategic: only('b') })).toEqual(['b', 'a']);
    expect(await containers({ merge: only('c') })).toEqual(['c']);
    const rename = { op: 'replace', path: '/spec/template/spec/containers/0/name', value: 'd' };
    expect(await containers({ json: [rename] })).toEqual(['d']);
  });

  test("apply creates, and takes another manager's field only by force", async () => {
    const rival = await clientFor(cluster.kubeconfig, { fieldManager: 'rival' });
    const theirs = configMap(namespace, { data: { a: 'theirs' } });
    await rival.apply(theirs);
    const ours = { ...theirs, data: { a: 'ours' } };
    await expect(client.apply(ours)).rejects.toThrow('conflict with "rival"');
    expect((await client.apply(ours, { force: true })).data).toEqual(ours.data);
  });

  test.each(['create', 'apply'])('%s keeps every character of a text', async (verb) => {
    const text = 'a\u007f b\u0085 c\u009f \u2028 \u2029 \ufeff\ufffe\uffff 😀 \0\t\n"\\ # é';
    expect((await client[verb](configMap(namespace, { data: { text } }))).data).toEqual({ text });
  });

  test('subresources can be read and written', async () => {
    const object = await client.create(deployment());
    const scale: any = await client.subresource(object, 'scale', { method: 'GET' });
    const body = { ...scale, spec: { replicas: 3 } };
    await client.subresource(object, 'scale', { method: 'PUT', body });
    const merge = { status: { replicas: 2 } };
    const latest = await client.patch(object, { merge }, { subresource: 'status' });
    expect([latest.spec.replicas, latest.status.replicas]).toEqual([3, 2]);
  });

  test('fields that a typed serializer would rename or drop pass through', async () => {
    const name = 'Mixed:Case ?#';
    const ingress = [{ from: [{ podSelector: { matchLabels: app } }] }];
    const policy = { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', spec: { ingress } };
    const created = await client.create({ ...policy, metadata: { namespace, name: 'a' } });
    expect(created.spec).toMatchObject({ ingress });
    const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role' };
    await client.create({ ...role, metadata: { namespace, name } });
    expect(await client.get(kindOf(role), { namespace, name })).toHaveProperty(
      'metadata.name',
      name,
    );
  });

  test('unknown fields can be dropped, and then the warnings reach the caller', async () => {
    const warnings = [];
    const warned = await clientFor(cluster.kubeconfig, { onWarning: (w) => warnings.push(w) });
    const object = configMap(namespace, { 'né, "w"': 1, newer: 2 });
    await warned.create(object, { fieldValidation: 'Warn' });
    expect(warnings).toEqual([String.raw`unknown field "né, \"w\""`, 'unknown field "newer"']);
  });

  test.each(['a?watch=1', 'a#b', 'A b+é', '...', '__proto__', 'a,b=c\\'])(
    'the name %j addresses just that object',
    async (name) => {
      const role = await client.create(manifest(Role, { metadata: { namespace, name } }));
      expect(await client.get(Role, { namespace, name })).toEqual(role);
      expect(await client.delete(role)).toEqual({ outcome: 'deleted' });
    },
  );

  test.each([
    [{ namespace, name: '' }, 'not a valid name'],
    [{ namespace, name: '.' }, 'not a valid name'],
    [{ namespace, name: '..' }, 'not a valid name'],
    [{ namespace, name: '%2e%2e' }, 'not a valid name'],
    [{ namespace: '..', name: 'a' }, 'not a valid name'],
    [{ namespace, name: 'a/status' }, 'not a valid name'],
    [{ namespace }, 'needs a name'],
    [{ name: 'a' }, 'needs a namespace'],
  ])('the key %j is refused before anything is deleted', async (key, message) => {
    const { proxy, client: watched } = await proxied();
    await expect(watched.delete(reference(ConfigMap, key as never))).rejects.toThrow(message);
    expect(proxy.matching({ method: 'DELETE' })).toEqual([]);
  });
});

describe('lists and watches', async () => {
  const options = { namespace: await cluster.createNamespace() };
  const { resourceVersion: start } = await client.list(ConfigMap, options);
  const names = ['a', 'b', 'c', 'd', 'e'];
  for (const name of names) {
    await client.create(configMap(options.namespace, { data: { name } }, { name }));
  }

  test('a list is read in pages, and its items say what they are', async () => {
    const { proxy, client: paging } = await proxied();
    const list = await paging.list(ConfigMap, { ...options, pageSize: 2 });
    expect(namesOf(list)).toEqual(names);
    expect(list.items[0]).toEqual(await client.get(ConfigMap, list.items[0].metadata));
    expect(proxy.matching({ path: '/configmaps' })).toHaveLength(3);
  });

  test('a list that expires starts again, and repeats no item', async () => {
    const { proxy, client: paging } = await proxied();
    const fault = proxy.answer(({ query }) => 'continue' in query, { status: 410 }, { times: 1 });
    expect(namesOf(await paging.list(ConfigMap, { ...options, pageSize: 2 }))).toEqual(names);
    expect(fault.hits).toHaveLength(1);
  });

  test('metadata-only reads leave out the rest', async () => {
    const only = { ...options, metadataOnly: true, fieldSelector: 'metadata.name=c' };
    const found = [await client.get(ConfigMap, { ...options, name: 'c' }, only)];
    found.push(...(await client.list(ConfigMap, only)).items);
    for await (const { object } of await client.watch(ConfigMap, {
      ...only,
      resourceVersion: start,
    })) {
      found.push(object);
      break;
    }
    expect(found.map(({ metadata, data }) => [metadata.name, data])).toEqual(
      Array.from({ length: 3 }, () => ['c', undefined]),
    );
  });

  test('a watch gives every change since a list', async () => {
    const { resourceVersion } = await client.list(ConfigMap, { namespace });
    const object = await client.create(configMap(namespace));
    const data = { text: '😀é\u2028\n'.repeat(20_000) };
    await client.patch(object, { merge: { data } });
    await client.delete(object);
    const events = [];
    const watch = await client.watch(ConfigMap, { namespace, resourceVersion });
    for await (const event of watch) {
      if (event.type !== 'BOOKMARK') events.push(event);
      if (event.type === 'DELETED') break;
    }
    expect(events).toMatchObject([
      { type: 'ADDED', object },
      { type: 'MODIFIED', object: { data } },
      { type: 'DELETED' },
    ]);
  });

  test('a watch ends without an error when the server ends it', async () => {
    const brief = { namespace: 'absent', resourceVersion: start, timeoutSeconds: 1 };
    const types = [];
    for await (const { type } of await client.watch(ConfigMap, brief)) types.push(type);
    expect(types.filter((type) => type !== 'BOOKMARK')).toEqual([]);
  });

  test.each([
    ['expires', ({ proxy }) => proxy.expireWatches(), { name: 'ApiError', code: 410 }],
    ['is reset', ({ proxy }) => proxy.resetConnections(), { name: 'TransportError' }],
    ['is aborted', ({ abort }) => abort.abort(new Error('enough')), { message: 'enough' }],
    ['loses its client', ({ client: own }) => own.close(), { name: 'TransportError' }],
  ])('a watch that %s throws, and closes its connection', async (_, end, error) => {
    const setUp = { ...(await proxied()), abort: new AbortController() };
    const watch = await setUp.client.watch(ConfigMap, {
      ...options,
      resourceVersion: start,
      signal: setUp.abort.signal,
    });
    const read = async () => {
      for await (const { object } of watch) if (object.metadata['name'] === 'e') end(setUp);
    };
    await expect(read()).rejects.toMatchObject(error);
    await expect.poll(() => setUp.proxy.matching({ watch: true })[0].open).toBe(false);
  });
});

test('a selector matches exactly what the server returns for it', async () => {
  const own = await cluster.createNamespace();
  // `in` and `notin` are also words of the selector language.
  const key = fc.constantFrom('a', 'in', 'notin', 'constructor', 'example.com/A_b.c');
  const value = fc.constantFrom('', 'a', 'in', 'notin', '0', 'A-b_c.d');
  const labelSets = fc.sample(fc.dictionary(key, value), { seed: 1, numRuns: 25 });
  const objects = await Promise.all(
    labelSets.map((labels) => client.create(configMap(own, {}, { labels }))),
  );
  const requirement = fc.oneof(
    fc.record({ key, operator: fc.constantFrom('Exists', 'DoesNotExist') }),
    fc.record({
      key,
      operator: fc.constantFrom('In', 'NotIn'),
      values: fc.array(value, { minLength: 1, maxLength: 4 }),
    }),
  );
  const selectors = fc.record({
    matchLabels: fc.dictionary(key, value, { maxKeys: 1 }),
    matchExpressions: fc.array(requirement, { maxLength: 2 }),
  });
  const agrees = fc.asyncProperty(selectors, async (selector) => {
    const { matches } = compileSelector(selector);
    const items = objects.filter(({ metadata }) => matches(metadata.labels));
    const answer = await client.list(ConfigMap, { namespace: own, selector });
    expect(new Set(namesOf(answer))).toEqual(new Set(namesOf({ items })));
  });
  await fc.assert(agrees, { seed: 1, numRuns: 300 });
});

describe('what is not absence', () => {
  const key = { namespace, name: 'absent' };

  test('a kind is found when its CRD arrives, and is an error before and after', async () => {
    const kind = { group: 'client.example.com', kind: 'Octopus' };
    const crd = crdFor({ ...kind, plural: 'octopodes' });
    await expect(client.get(kind, key)).rejects.toThrow(KindNotServed);
    await install(client, crd);
    expect(await waitFor('the group to be listed', () => client.resource(kind))).toMatchObject({
      version: 'v1',
      plural: 'octopodes',
    });
    expect(await client.get(kind, key)).toBeUndefined();
    await client.delete(crd);
    await expect.poll(() => client.get(kind, key).catch(String)).toMatch('is not installed');
    await expect(client.list(kind)).rejects.toThrow(KindNotServed);
  });

  test('a version that is not served names one that is', async () => {
    const old = kindOf({ apiVersion: 'apps/v1beta1', kind: 'Deployment' });
    await expect(client.get(old, key)).rejects.toMatchObject({ servedVersion: 'v1' });
  });

  test("a gateway's 404 is an error, for objects and for discovery", async () => {
    const { proxy, client: cut } = await proxied();
    await cut.resource(ConfigMap);
    const notFound = { name: 'ApiError', code: 404 };
    proxy.answer({ path: '/configmaps' }, { status: 404, body: '<h1>Not Found</h1>' });
    await expect(cut.get(ConfigMap, key)).rejects.toMatchObject(notFound);
    await expect(cut.delete(reference(ConfigMap, key))).rejects.toMatchObject(notFound);
    proxy.answer({}, { status: 404, body: 'no route' });
    await expect(cut.list(ConfigMap)).rejects.toMatchObject(notFound);
    await expect(cut.list(Deployment)).rejects.toMatchObject(notFound);
  });

  test.each(['<html>Sign in</html>', '{}', ''])('the answer %j is an error', async (body) => {
    const { proxy, client: cut } = await proxied();
    await cut.resource(ConfigMap);
    proxy.answer({}, { status: 200, body });
    const reads = [cut.get(ConfigMap, key), cut.list(ConfigMap), cut.resource(Deployment)];
    await Promise.all(reads.map((read) => expect(read).rejects.toThrow(kit.TransportError)));
  });

  test('a missing right is an error that names the rule to add', async () => {
    const weak = await clientFor(await cluster.kubeconfigFor({ serviceAccount: 'a', namespace }));
    const error = await weak.get(Deployment, key).catch((cause) => cause);
    expect(kit.isForbidden(error)).toBe(true);
    expect(kit.withRuleToAdd(error, ['get'])).toContain(
      'Add the rule {apiGroups: ["apps"], resources: ["deployments"], verbs: [get]}',
    );
  });
});
