import { inspect } from 'node:util';
import * as k8s from '@kubernetes/client-node';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { conditions, defineKind } from '../../src/api/index.ts';
import {
  ConfigMap,
  CustomResourceDefinition,
  Lease,
  NetworkPolicy,
  Service,
} from '../../src/api/kinds/index.ts';
import { connect, kindOf } from '../../src/client/index.ts';
import { editModel } from '../../src/patch/index.ts';
import { labelChanged, onChange } from '../../src/predicates/index.ts';
import { admin, cluster, sandbox, Widget } from '../support/widgets.ts';

function configFor(file = cluster.kubeconfig) {
  const config = new k8s.KubeConfig();
  config.loadFromFile(file);
  return config;
}

async function connected(kubeconfig) {
  const client = await connect({ kubeconfig });
  onTestFinished(() => client.close());
  return client;
}

async function whoAmI(client) {
  const review = await client.create({
    apiVersion: 'authentication.k8s.io/v1',
    kind: 'SelfSubjectReview',
    metadata: {},
  });
  return review.status.userInfo.username;
}

test("a KubeConfig's token and namespace are used, over one connection", async () => {
  const box = await sandbox(
    await cluster.kubeconfigFor({ serviceAccount: 'robot', namespace: 'kube-public' }),
  );
  const client = await connected(configFor(box.proxy.kubeconfig));
  for (let count = 0; count < 5; count++)
    expect(await whoAmI(client)).toBe('system:serviceaccount:kube-public:robot');
  expect([client.namespace, box.proxy.connections]).toEqual(['kube-public', 1]);
});

test("a KubeConfig's client certificate and impersonation are used", async () => {
  const { cert, key } = await cluster.issueCertificate({ user: 'ada', groups: ['system:masters'] });
  const config = configFor();
  config.users = [{ name: config.users[0].name, certData: btoa(cert), keyData: btoa(key) }];
  expect(await whoAmI(await connected(config))).toBe('ada');
  config.users[0].impersonateUser = 'grace';
  expect(await whoAmI(await connected(config))).toBe('grace');
});

test("a KubeConfig's broken plugin or proxy is not quoted", async () => {
  const [plugged, proxied] = [configFor(), configFor()];
  const exec = { command: process.execPath, args: ['-p', '"HUSH"'] };
  plugged.users = [{ name: plugged.users[0].name, exec }];
  proxied.clusters[0].proxyUrl = 'http://ada:HUSH@127.0.0.1:port';
  for (const kubeconfig of [plugged, proxied]) {
    const error = await connect({ kubeconfig }).catch((thrown) => thrown);
    expect(error.name).toBe('CredentialsError');
    expect(inspect(error)).not.toContain('HUSH');
  }
});

test("a KubeConfig that has moved to another context lends that one's credentials to nobody", async () => {
  const config = configFor();
  const client = await connected(config);
  config.setCurrentContext('production');
  await expect(whoAmI(client)).rejects.toThrow('has left the context');
});

test('a listed model with no kind is edited under its renamed fields, and loses none', async () => {
  const box = await sandbox();
  const from = (app) => [{ podSelector: { matchLabels: { app } } }];
  await box.create(NetworkPolicy, 'web', {
    spec: { podSelector: {}, ingress: [{ from: from('proxy') }] },
  });
  const { items } = await configFor()
    .makeApiClient(k8s.NetworkingV1Api)
    .listNamespacedNetworkPolicy(box);
  expect(items[0].kind).toBeUndefined();

  const { object } = await editModel(admin, NetworkPolicy, items[0], (draft) =>
    draft.spec.ingress.push({ _from: from('monitor') }),
  );
  expect(object.spec.ingress).toEqual([{ _from: from('proxy') }, { _from: from('monitor') }]);
  expect((await box.get(NetworkPolicy, 'web')).spec.ingress).toEqual([
    { from: from('proxy') },
    { from: from('monitor') },
  ]);
});

test("fields that a model has dropped survive an edit to their list, and users' keys keep their names", async () => {
  const box = await sandbox();
  const ports = [{ name: 'http', port: 80, appProtocol: 'h2c' }];
  const stored = await box.create(Service, 'web', { spec: { ports } });
  // As a library that is older than the server would give it.
  const model = { metadata: stored.metadata, spec: { ports: [{ name: 'http', port: 80 }] } };
  await editModel(admin, Service, model, (draft) =>
    draft.spec.ports.push({ name: 'tls', port: 443 }),
  );
  expect((await box.get(Service, 'web')).spec.ports).toMatchObject([...ports, { port: 443 }]);

  const map = await box.create(ConfigMap, 'keys', { data: { default: '2020-01-01T00:00:00Z' } });
  await editModel(admin, ConfigMap, map, ({ data }) => (data._default = data.default));
  expect((await box.get(ConfigMap, 'keys')).data).toEqual({
    default: map.data.default,
    _default: map.data.default,
  });
});

test("a CRD's schema keeps its defaults and extensions", async () => {
  const crd = defineKind({
    ...Widget,
    group: 'models.example.com',
    spec: z.object({ size: z.int().default(1) }),
    status: z.object({ conditions }),
  }).definition.crd();
  const stored = await admin.create(crd);
  const model = await configFor()
    .makeApiClient(k8s.ApiextensionsV1Api)
    .readCustomResourceDefinition(stored.metadata);
  const sizeOf = ({ spec }) =>
    spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size;
  await editModel(admin, CustomResourceDefinition, model, (draft) => sizeOf(draft)._default++);
  sizeOf(stored).default = 2;
  expect((await admin.get(CustomResourceDefinition, stored.metadata)).spec).toEqual(stored.spec);
});

test('times are Dates in the draft, go back in the form that each field needs, and alone cause no write', async () => {
  const box = await sandbox();
  const acquireTime = '2020-01-01T00:00:00.123456Z';
  await box.create(Lease, 'lock', { spec: { acquireTime } });
  const model = await configFor()
    .makeApiClient(k8s.CoordinationV1Api)
    .readNamespacedLease({ name: 'lock', namespace: box.namespace });
  expect(
    (await editModel(admin, Lease, model, ({ metadata }) => metadata.creationTimestamp.getTime()))
      .outcome,
  ).toBe('unchanged');
  await editModel(
    admin,
    Lease,
    model,
    ({ spec }) => (spec.renewTime = new Date(spec.acquireTime.getTime() + 1000)),
  );
  expect((await box.get(Lease, 'lock')).spec).toEqual({
    acquireTime,
    renewTime: '2020-01-01T00:00:01.123000Z',
  });
});

test('a custom resource is edited as it is, and a model of a replaced object is gone', async () => {
  const box = await sandbox();
  const stored = await box.create(Widget, 'w');
  const model = await k8s.KubernetesObjectApi.makeApiClient(configFor()).read(stored);
  const grow = (draft) => (draft.spec.size = draft.metadata.creationTimestamp.getUTCFullYear());
  expect((await editModel(admin, kindOf(stored), model, grow)).object.spec.size).toBeGreaterThan(
    2000,
  );
  await box.remove(Widget, 'w');
  await box.create(Widget, 'w');
  expect(await editModel(admin, Widget, model, grow)).toEqual({ outcome: 'gone' });
});

test("a predicate filters an informer's events, and the listener gets the old object", async () => {
  const box = await sandbox();
  await box.create(ConfigMap, 'a');
  const config = configFor();
  const list = () => config.makeApiClient(k8s.CoreV1Api).listNamespacedConfigMap(box);
  const informer = k8s.makeInformer(config, `/api/v1/namespaces/${box.namespace}/configmaps`, list);
  const heard = [];
  const stop = onChange(informer, labelChanged('tier'), ({ type, old, object }) =>
    heard.push([type, ...[old, object].map((each) => each?.metadata.labels?.tier)]),
  );
  informer.on('error', () => {});
  await informer.start();
  onTestFinished(() => informer.stop());

  await box.patch(ConfigMap, 'a', { data: { beat: '1' } });
  await box.patch(ConfigMap, 'a', { metadata: { labels: { tier: 'gold' } } });
  await box.patch(ConfigMap, 'a', { metadata: { labels: { tier: null } } });
  await box.remove(ConfigMap, 'a');
  await expect
    .poll(() => heard)
    .toEqual([
      ['create', undefined, undefined],
      ['update', undefined, 'gold'],
      ['update', 'gold', undefined],
      ['delete', undefined, undefined],
    ]);
  stop();
  await box.create(ConfigMap, 'b');
  await expect.poll(() => informer.list()).toHaveLength(1);
  expect(heard).toHaveLength(4);
});
