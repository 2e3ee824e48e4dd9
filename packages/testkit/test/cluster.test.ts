import { readdirSync, readFileSync } from 'node:fs';
import { get } from 'node:https';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { request } from '../src/cluster/request.ts';
import { clusterAt } from '../src/index.ts';
import { tempFolder } from '../src/process/temp-folder.ts';
import { sharedCluster } from '../src/vitest/index.ts';
import { crdFor, named, standIns } from './support.ts';

const cluster = sharedCluster();
const read = async (path: string) => JSON.parse((await cluster.request(path)).body);
const statusOf = async (path: string) => (await cluster.request(path)).status;
const create = async (path: string, body: object) => {
  const reply = await cluster.request(path, { method: 'POST', body });
  expect(reply).toMatchObject({ status: 201 });
  return JSON.parse(reply.body);
};

test('deleting a custom resource collects what it owns', async () => {
  const namespace = await cluster.createNamespace();
  const widgets = `/apis/example.com/v1/namespaces/${namespace}/widgets`;
  const maps = `/api/v1/namespaces/${namespace}/configmaps`;
  const type = { apiVersion: 'example.com/v1', kind: 'Widget' };
  const { name, uid } = (await create(widgets, { ...type, metadata: { name: 'owner' } })).metadata;
  await create(maps, { metadata: { name: 'owned', ownerReferences: [{ ...type, name, uid }] } });
  await cluster.request(`${widgets}/owner`, { method: 'DELETE' });
  await expect.poll(() => statusOf(`${maps}/owned`)).toBe(404);
});

test('a deleted namespace goes away', async () => {
  const path = `/api/v1/namespaces/${await cluster.createNamespace('doomed')}`;
  await create(`${path}/configmaps`, { metadata: { name: 'inside' } });
  await cluster.request(path, { method: 'DELETE' });
  await expect.poll(() => statusOf(path), { timeout: 80_000 }).toBe(404);
});

test('cluster roles are aggregated', async () => {
  const roles = '/apis/rbac.authorization.k8s.io/v1/clusterroles';
  const rule = { apiGroups: ['example.com'], resources: ['widgets'], verbs: ['get'] };
  const labels = { 'rbac.authorization.k8s.io/aggregate-to-view': 'true' };
  await create(roles, { metadata: { name: 'widget-viewer', labels }, rules: [rule] });
  await expect.poll(async () => (await read(`${roles}/view`)).rules).toContainEqual(rule);
});

test('a CRD can be used as soon as it is installed', async () => {
  await cluster.installCrds(crdFor('Gadget'));
  const input = JSON.stringify({
    apiVersion: 'example.com/v1',
    kind: 'Gadget',
    metadata: { name: 'one' },
    status: { conditions: [{ type: 'Ready', status: 'True' }] },
  });
  await cluster.kubectl(['create', '-f', '-'], { input });
  await expect
    .poll(() => read('/apis/example.com/v1/namespaces/default/gadgets/one'))
    .toHaveCondition('Ready', { status: true });
});

test.each(standIns.map((path) => parse(readFileSync(path, 'utf8'))))(
  'the installed $metadata.name has the names, scope and versions of its stand-in',
  async ({ metadata, spec: { versions, ...spec } }) => {
    const crd = await read(
      `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${metadata.name}`,
    );
    const outline = ({ name, served, storage, subresources }: any) => [
      name,
      served,
      storage,
      subresources?.status,
    ];
    expect(crd).toHaveCondition('Established', { status: true });
    expect(crd.spec).toMatchObject(spec);
    expect(crd.spec.versions.map(outline)).toEqual(expect.arrayContaining(versions.map(outline)));
  },
);

test("a ServiceAccount's kubeconfig has only that account's rights, and a new token each time", async () => {
  const account = { serviceAccount: 'robot', namespace: await cluster.createNamespace() };
  const robot = clusterAt(await cluster.kubeconfigFor(account));
  await expect(robot.kubectl(['get', 'secrets'])).rejects.toThrow(
    `"system:serviceaccount:${account.namespace}:robot" cannot list`,
  );
  expect(clusterAt(await cluster.kubeconfigFor(account)).token).not.toBe(robot.token);
});

test('a kubeconfig with roles has those rights at once, and no others', async () => {
  const rule = (resource) => ({ apiGroups: [''], resources: [resource], verbs: ['list'] });
  const robot = clusterAt(
    await cluster.kubeconfigWith([
      { kind: 'ClusterRole', rules: [rule('nodes')] },
      { kind: 'Role', metadata: { namespace: 'default' }, rules: [rule('pods')] },
    ]),
  );
  const paths = ['nodes', 'namespaces/default/pods', 'pods', 'secrets'];
  const replies = await Promise.all(paths.map((path) => robot.request(`/api/v1/${path}`)));
  expect(replies.map(({ status }) => status)).toEqual([200, 200, 403, 403]);
});

test('an issued certificate names its user, until it expires', async () => {
  const whoAmI = async (validForMs?: number) => {
    const pair = await cluster.issueCertificate({ user: 'a, b', groups: ['x', 'y'], validForMs });
    const access = { server: cluster.server, ca: cluster.ca, ...pair };
    const path = '/apis/authentication.k8s.io/v1/selfsubjectreviews';
    return JSON.parse((await request(access, path, { method: 'POST', body: {} })).body);
  };
  expect((await whoAmI()).status.userInfo).toMatchObject({
    username: 'a, b',
    groups: ['x', 'y', 'system:authenticated'],
  });
  expect(await whoAmI(-60_000)).toMatchObject({ code: 401 });
});

test("the server is trusted only through the kubeconfig's CA", async () => {
  const error = await new Promise((resolve) => get(cluster.server, resolve).on('error', resolve));
  expect(error).toMatchObject({ code: 'UNABLE_TO_VERIFY_LEAF_SIGNATURE' });
});

test("kubectl ignores the user's kubeconfig and writes nothing in their home", async () => {
  const home = tempFolder();
  vi.stubEnv('HOME', home.path);
  vi.stubEnv('KUBECONFIG', `${home.path}/config`);
  vi.stubEnv('KUBECACHEDIR', `${home.path}/cache`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await cluster.kubectl(['get', 'ns', 'default', '-o', 'name'])).toBe('namespace/default\n');
  expect(readdirSync(home.path)).toEqual([]);
});

test('requests are counted by label', async () => {
  const labels = { verb: 'POST', resource: 'secrets' };
  const before = await cluster.requestCount(labels);
  await cluster.request('/api/v1/namespaces/default/secrets', named('counted'));
  await expect.poll(() => cluster.requestCount(labels)).toBe(before + 1);
});

test('objects survive a restart, and after compact() an old watch gets 410', async () => {
  const maps = `/api/v1/namespaces/${await cluster.createNamespace()}/configmaps`;
  await create(maps, { metadata: { name: 'kept' } });
  await cluster.request('/api/v1/namespaces/default/secrets', named('before-restart'));
  await cluster.restartApiServer();
  expect(await cluster.requestCount({ resource: 'secrets', verb: 'POST' })).toBe(0);
  expect(await statusOf(`${maps}/kept`)).toBe(200);

  const { resourceVersion } = (await read(maps)).metadata;
  await cluster.compact();
  await expect
    .poll(() => read(`${maps}?watch=true&timeoutSeconds=5&resourceVersion=${resourceVersion}`))
    .toMatchObject({ type: 'ERROR', object: { code: 410 } });
});

test('a restore undoes everything since its snapshot, and takes resourceVersions back', async () => {
  const maps = `/api/v1/namespaces/${await cluster.createNamespace()}/configmaps`;
  await create(maps, { metadata: { name: 'kept' } });
  const snapshot = await cluster.snapshotEtcd();
  await cluster.request(`${maps}/kept`, { method: 'DELETE' });
  for (let count = 0; count < 50; count++) await cluster.request(maps, named(`lost-${count}`));
  const before = await read(maps);

  await expect(cluster.restoreEtcd('other')).rejects.toThrow('has no snapshot "other"');
  await cluster.restoreEtcd(snapshot);
  const after = await read(maps);
  expect(after.items.map(({ metadata }) => metadata.name)).toEqual(['kept']);
  expect(Number(after.metadata.resourceVersion)).toBeLessThan(
    Number(before.metadata.resourceVersion),
  );
  const account = `/api/v1/namespaces/${await cluster.createNamespace()}/serviceaccounts/default`;
  await expect.poll(() => statusOf(account)).toBe(200);
});
