import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startProxy, waitFor } from '@deckhands/testkit';
import { sharedCluster } from '@deckhands/testkit/vitest';
import { onTestFinished } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { connect, manifest } from '../../src/client/index.ts';

export const cluster = sharedCluster();

/** A client that is closed when the test ends. */
export async function clientFor(kubeconfig = cluster.kubeconfig, options = {}) {
  const client = await connect({ kubeconfig, ...options });
  onTestFinished(() => client.close());
  return client;
}

/** A client behind a fault proxy. */
export async function proxied(proxyOptions = {}, clientOptions = {}) {
  const proxy = await startProxy(cluster, proxyOptions);
  onTestFinished(() => proxy.stop());
  return { proxy, client: await clientFor(proxy.kubeconfig, clientOptions) };
}

/** A CRD in the group fields.example.com, whose spec has these properties. */
export function crdWith(kind, properties) {
  const [group, plural] = ['fields.example.com', `${kind.toLowerCase()}s`];
  const openAPIV3Schema = { type: 'object', properties: { spec: { type: 'object', properties } } };
  const versions = [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
  };
}

/** Creates a CRD, and waits until its objects can be created. */
export async function install(client, crd) {
  await client.apply(crd);
  const { group, names, versions } = crd.spec;
  const kind = { group, version: versions[0].name, kind: names.kind };
  await waitFor(`${names.kind} to be served`, () => client.list(kind));
}

let count = 0;
export const uniqueName = () => `object-${++count}`;

export function configMap(namespace, fields = {}, metadata = {}) {
  return manifest(ConfigMap, {
    ...fields,
    metadata: { namespace, name: uniqueName(), ...metadata },
  });
}

const isText = (content) => typeof content === 'string' || Buffer.isBuffer(content);

/** Writes files into a folder that is removed when the test ends. Objects are written as JSON. */
export async function folderWith(files) {
  const folder = await mkdtemp(join(tmpdir(), 'kit-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  const write = (name, content) =>
    writeFile(path(name), isText(content) ? content : JSON.stringify(content));
  for (const [name, content] of Object.entries(files)) await write(name, content);
  return { folder, path, write };
}

export const base64 = (text) => Buffer.from(text).toString('base64');

/** A kubeconfig for the shared server, with these fields for its user and cluster. */
export function kubeconfigWith(user, clusterFields = {}) {
  const fields = { server: cluster.server, 'certificate-authority-data': base64(cluster.ca) };
  return {
    'current-context': 'test',
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    clusters: [{ name: 'test', cluster: { ...fields, ...clusterFields } }],
    users: [{ name: 'test', user }],
  };
}

/** A client whose kubeconfig has these fields for its cluster and user. */
export async function clientWith(clusterFields, user: object = { token: cluster.token }) {
  const { path } = await folderWith({ config: kubeconfigWith(user, clusterFields) });
  return clientFor(path('config'));
}

/** Who the server takes a client to be. */
export async function whoAmI(client) {
  const review = { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' };
  return (await client.create({ ...review, metadata: {} })).status.userInfo;
}
