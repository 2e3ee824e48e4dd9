import { mkdir, readFile } from 'node:fs/promises';
import { delimiter } from 'node:path';
import { clusterAt } from '@deckhands/testkit';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { podConnection } from '../../src/client/connect.ts';
import { FILE_REUSE_MS } from '../../src/client/credentials.ts';
import { Client, connect, CredentialsError } from '../../src/client/index.ts';
import { base64, clientFor, cluster, folderWith, kubeconfigWith, whoAmI } from './support.ts';

const namespace = await cluster.createNamespace();
const robot = `system:serviceaccount:${namespace}:robot`;
const { token: robotToken } = clusterAt(
  await cluster.kubeconfigFor({ serviceAccount: 'robot', namespace }),
);
const { token } = cluster;
const userOf = async (client) => (await whoAmI(client)).username;

async function clientAs(user, files = {}, clusterFields = {}) {
  const folder = await folderWith({ ...files, config: kubeconfigWith(user, clusterFields) });
  return { ...folder, client: await clientFor(folder.path('config')) };
}

function letTimePass(milliseconds) {
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + milliseconds);
}
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

describe('files', () => {
  test('a tokenFile wins over a token, and is read again as it rotates', async () => {
    const { client, write } = await clientAs({ token: 'x', tokenFile: 't' }, { t: `${token}\n` });
    expect(await userOf(client)).toBe('admin');
    await write('t', robotToken);
    letTimePass(FILE_REUSE_MS);
    expect(await userOf(client)).toBe(robot);
  });

  test('a step of the wall clock does not delay reading a file again', async () => {
    const { client, write } = await clientAs({ tokenFile: 't' }, { t: token });
    await write('t', robotToken);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3_600_000 });
    letTimePass(FILE_REUSE_MS);
    expect(await userOf(client)).toBe(robot);
  });

  test('a refused token is read again at once', async () => {
    const { client, write } = await clientAs({ tokenFile: 't' }, { t: 'revoked' });
    await write('t', token);
    expect(await userOf(client)).toBe('admin');
  });

  const certificateFiles = { 'client-certificate': 'cert', 'client-key': 'key' };

  test('a rotated certificate replaces the connections made with the old one', async () => {
    const pair = await cluster.issueCertificate({ user: 'first' });
    const { client, write } = await clientAs(certificateFiles, pair);
    expect(await userOf(client)).toBe('first');
    const { cert, key } = await cluster.issueCertificate({ user: 'second' });
    await write('cert', cert);
    letTimePass(FILE_REUSE_MS);
    await expect(userOf(client)).rejects.toThrow('certificate or key is unusable');
    await write('key', key);
    expect(await userOf(client)).toBe('second');
  });

  test('an expired certificate is read again at once', async () => {
    const expired = await cluster.issueCertificate({ user: 'old', validForMs: -60_000 });
    const { cert, key } = await cluster.issueCertificate({ user: 'new' });
    const { client, write } = await clientAs(certificateFiles, expired);
    await Promise.all([write('cert', cert), write('key', key)]);
    expect(await userOf(client)).toBe('new');
  });

  test('a server is trusted only through its CA, which may rotate too', async () => {
    const { cert: stranger } = await cluster.issueCertificate({ user: 'stranger' });
    const fields = { 'certificate-authority-data': undefined, 'certificate-authority': 'ca' };
    const { client, write } = await clientAs({ token }, { ca: stranger }, fields);
    await expect(userOf(client)).rejects.toThrow(/certificate/);
    await write('ca', cluster.ca);
    letTimePass(FILE_REUSE_MS);
    expect(await userOf(client)).toBe('admin');
  });

  test('tls-server-name and insecure-skip-tls-verify decide what is checked', async () => {
    const userWith = async (fields) => userOf((await clientAs({ token }, {}, fields)).client);
    expect(await userWith({ 'tls-server-name': 'localhost' })).toBe('admin');
    await expect(userWith({ 'tls-server-name': 'other.test' })).rejects.toThrow('altnames');
    const unchecked = { 'certificate-authority-data': undefined, 'insecure-skip-tls-verify': true };
    expect(await userWith(unchecked)).toBe('admin');
  });

  test("a pod's service account gives the namespace, and a token that rotates", async () => {
    const { folder, write } = await folderWith({ token, 'ca.crt': cluster.ca, namespace: 'own\n' });
    const { hostname, port } = new URL(cluster.server);
    const client = new Client(await podConnection(hostname, port, folder));
    onTestFinished(() => client.close());
    expect([client.namespace, await userOf(client)]).toEqual(['own', 'admin']);
    await write('token', robotToken);
    letTimePass(FILE_REUSE_MS);
    expect(await userOf(client)).toBe(robot);
    expect((await podConnection('::1', '443', folder)).server.href).toBe('https://[::1]/');
  });
});

test('impersonation carries the user, uid, groups and extras', async () => {
  const extra = { 'example.com/scopes': ['a', 'b'] };
  const as = { as: 'ada', 'as-uid': '7', 'as-groups': ['one', 'two'], 'as-user-extra': extra };
  expect(await whoAmI((await clientAs({ token, ...as })).client)).toEqual({
    username: 'ada',
    uid: '7',
    groups: ['one', 'two', 'system:authenticated'],
    extra,
  });
});

describe('exec plugins', () => {
  const apiVersion = 'client.authentication.k8s.io/v1';
  // Notes each run, and prints the file `answer`.
  const script = `
    const fs = require('node:fs');
    fs.appendFileSync(process.env.FOLDER + '/runs', process.env.KUBERNETES_EXEC_INFO + '\\n');
    console.log(fs.readFileSync(process.env.FOLDER + '/answer', 'utf8'));`;

  async function withPlugin(answer, overrides = {}) {
    const { folder, path, write } = await folderWith({ answer, runs: '' });
    const env = [{ name: 'FOLDER', value: folder }];
    const exec = { apiVersion, command: process.execPath, args: ['-e', script], env, ...overrides };
    const runs = async () => (await readFile(path('runs'), 'utf8')).split('\n').filter(Boolean);
    return { client: (await clientAs({ exec })).client, write, runs };
  }

  test('one process serves every request until its token expires', async () => {
    const expirationTimestamp = new Date(Date.now() + 3_600_000).toISOString();
    const { client, write, runs } = await withPlugin({ status: { token, expirationTimestamp } });
    const users = async () => new Set(await Promise.all([1, 2, 3, 4].map(() => userOf(client))));
    expect(await users()).toEqual(new Set(['admin']));
    expect(await runs()).toHaveLength(1);
    await write('answer', { status: { token: robotToken } });
    letTimePass(3_600_000);
    expect(await users()).toEqual(new Set([robot]));
    expect(await runs()).toHaveLength(2);
  });

  test('a plugin runs again when its token is refused', async () => {
    const { client, write } = await withPlugin({ status: { token: 'revoked' } });
    await expect(userOf(client)).rejects.toMatchObject({ code: 401 });
    await write('answer', { status: { token } });
    expect(await userOf(client)).toBe('admin');
  });

  test('a plugin can give a certificate, and be told about the cluster', async () => {
    const { cert, key } = await cluster.issueCertificate({ user: 'plugged' });
    const status = { clientCertificateData: cert, clientKeyData: key };
    const { client, runs } = await withPlugin({ status }, { provideClusterInfo: true });
    expect(await userOf(client)).toBe('plugged');
    const told = { server: cluster.server, 'certificate-authority-data': base64(cluster.ca) };
    expect(JSON.parse((await runs())[0])).toMatchObject({
      apiVersion,
      kind: 'ExecCredential',
      spec: { interactive: false, cluster: told },
    });
  });

  test.each([
    [/could not be run: .*ENOENT\. Get it/, '', { command: './absent', installHint: 'Get it' }],
    [/exit code 3/, '', { args: ['-e', 'process.exit(3)'] }],
    [/did not print JSON$/, 'token: SECRET', {}],
    [/neither a token nor a certificate/, { status: {} }, {}],
    [/expiry that is not a time/, { status: { token, expirationTimestamp: 'soon' } }, {}],
  ])('a broken plugin gives %s', async (message, answer, overrides) => {
    const error = await userOf((await withPlugin(answer, overrides)).client).catch((e) => e);
    expect(error).toBeInstanceOf(CredentialsError);
    expect(error.message).toMatch(message);
  });
});

describe('finding credentials', () => {
  beforeEach(async () => {
    vi.stubEnv('HOME', (await folderWith({})).folder);
    vi.stubEnv('KUBECONFIG', undefined);
    vi.stubEnv('KUBERNETES_SERVICE_HOST', undefined);
  });

  test('with none, connecting fails and says where it looked', async () => {
    await expect(connect()).rejects.toThrow(/No Kubernetes credentials: KUBECONFIG.*pod.*\.kube/);
  });

  test('a kubeconfig that is named but missing is never replaced by another', async () => {
    const { path } = await folderWith({});
    vi.stubEnv('KUBECONFIG', cluster.kubeconfig);
    await expect(connect({ kubeconfig: path('absent') })).rejects.toThrow('Cannot read');
    await expect(connect({ kubeconfig: '' })).rejects.toThrow('is empty');
    await expect(connect({ context: '' })).rejects.toThrow('has no context ""');
    vi.stubEnv('KUBECONFIG', path('absent'));
    await expect(connect()).rejects.toThrow('KUBECONFIG names no file that exists');
  });

  test('the files in KUBECONFIG merge, and the first to name something wins', async () => {
    const context = { cluster: 'test', user: 'test', namespace: 'chosen' };
    const { path } = await folderWith({
      first: { users: [{ name: 'test', user: { token: robotToken } }] },
      second: kubeconfigWith({ token }),
      third: { 'current-context': 'other', contexts: [{ name: 'other', context }] },
    });
    vi.stubEnv('KUBECONFIG', ['first', 'absent', 'second', 'third'].map(path).join(delimiter));
    const [current, other] = [await connect(), await connect({ context: 'other' })];
    onTestFinished(() => current.close());
    expect([current.namespace, other.namespace]).toEqual(['default', 'chosen']);
    expect(await userOf(current)).toBe(robot);
  });

  test('the home file is the last resort', async () => {
    const { folder, path, write } = await folderWith({});
    await mkdir(path('.kube'));
    await write('.kube/config', kubeconfigWith({ token }));
    vi.stubEnv('HOME', folder);
    const client = await connect();
    onTestFinished(() => client.close());
    expect(await userOf(client)).toBe('admin');
  });
});
