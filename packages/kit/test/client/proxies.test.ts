import dns from 'node:dns';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { KubeConfig } from '@kubernetes/client-node';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { podConnection } from '../../src/client/connect.ts';
import { certificate, httpProxy, listen, socksProxy } from './servers.ts';
import {
  base64,
  clientFor,
  clientWith,
  cluster,
  folderWith,
  kubeconfigWith,
  whoAmI,
} from './support.ts';

const serverPort = Number(new URL(cluster.server).port);

describe.each([
  ['an HTTP', httpProxy],
  ['a SOCKS', socksProxy],
])('through %s proxy', (_, startProxy) => {
  test('requests share one tunnel, which carries the client certificate', async () => {
    const { url, targets } = await startProxy(serverPort);
    const { cert, key } = await cluster.issueCertificate({ user: 'tunnelled' });
    const user = { 'client-certificate-data': base64(cert), 'client-key-data': base64(key) };
    const client = await clientWith({ 'proxy-url': url }, user);
    for (let round = 0; round < 5; round++) {
      expect((await whoAmI(client)).username).toBe('tunnelled');
    }
    expect(targets).toEqual([`127.0.0.1:${serverPort}`]);
  });

  test("the proxy resolves the server's name", async () => {
    const { url, targets } = await startProxy(serverPort);
    const server = `https://localhost:${serverPort}`;
    await whoAmI(await clientWith({ 'proxy-url': url, server }));
    expect(targets).toEqual([`localhost:${serverPort}`]);
  });

  test("the certificate must be for the server's address, and not the proxy's", async () => {
    const fields = { 'proxy-url': (await startProxy(serverPort)).url, server: 'https://127.0.0.2' };
    await expect(whoAmI(await clientWith(fields))).rejects.toThrow('127.0.0.2 is not in the cert');
    const named = await clientWith({ ...fields, 'tls-server-name': 'localhost' });
    expect((await whoAmI(named)).username).toBe('admin');
  });
});

test.each(['http', 'socks5'])('a deadline holds while a %s proxy stays silent', async (scheme) => {
  const client = await clientWith({
    'proxy-url': `${scheme}://127.0.0.1:${await listen(createServer())}`,
  });
  const request = client.request({ method: 'GET', path: '/version', timeoutMs: 100 });
  await expect(request).rejects.toThrow('got no answer within 0.1s');
});

test('a token is never sent over plain HTTP', async () => {
  const echo = createHttpServer(({ headers }, response) => response.end(JSON.stringify(headers)));
  const client = await clientWith({ server: `http://127.0.0.1:${await listen(echo)}` });
  const headers = await client.request({ method: 'GET', path: '/' });
  expect(headers).toMatchObject({ 'user-agent': 'deckhands' });
  expect(headers).not.toHaveProperty('authorization');
});

describe('HTTPS_PROXY', () => {
  // Only the test's proxy knows this name.
  const fields = { server: 'https://cluster.invalid:6443', 'tls-server-name': 'localhost' };

  beforeEach(() => {
    for (const name of ['NO_PROXY', 'no_proxy']) vi.stubEnv(name, undefined);
    const { lookup } = dns;
    vi.spyOn(dns, 'lookup').mockImplementation((name, ...rest: [any]) => {
      if (name === '127.0.0.1') lookup(name, ...rest);
      else process.nextTick(rest.at(-1), new Error(`${name} was looked up`));
    });
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
  });

  test.each([httpProxy, socksProxy])('is the way to the server (%#)', async (startProxy) => {
    const { url, targets } = await startProxy(serverPort);
    vi.stubEnv('HTTPS_PROXY', url);
    expect((await whoAmI(await clientWith(fields))).username).toBe('admin');
    expect(targets).toEqual(['cluster.invalid:6443']);
  });

  test("is the way for client-node's KubeConfig too", async () => {
    vi.stubEnv('HTTPS_PROXY', (await httpProxy(serverPort)).url);
    const kubeconfig = new KubeConfig();
    kubeconfig.loadFromString(JSON.stringify(kubeconfigWith({ token: cluster.token }, fields)));
    expect((await whoAmI(await clientFor(kubeconfig as never))).username).toBe('admin');
  });

  test('gives way to proxy-url, and so does NO_PROXY', async () => {
    const [ambient, chosen] = [await httpProxy(serverPort), await httpProxy(serverPort)];
    vi.stubEnv('HTTPS_PROXY', ambient.url);
    await whoAmI(await clientWith({ ...fields, 'proxy-url': chosen.url }));
    vi.stubEnv('NO_PROXY', '*');
    await whoAmI(await clientWith({ ...fields, 'proxy-url': chosen.url }));
    expect([ambient.targets.length, chosen.targets.length]).toEqual([0, 2]);
  });

  test("is not used by a pod's own connection", async () => {
    vi.stubEnv('HTTPS_PROXY', (await httpProxy(serverPort)).url);
    const { folder } = await folderWith({ namespace: 'own' });
    expect((await podConnection('cluster.invalid', '443', folder)).proxy).toBeUndefined();
  });
});

test("a proxy's refusal is not taken for the server's, and passes no fence", async () => {
  const { url } = await httpProxy(serverPort);
  const client = await clientWith({ 'proxy-url': url.replace('ada', 'eve') });
  const fence = vi.fn();
  const error = await client.request({ method: 'POST', path: '/api', fence }).catch((e) => e);
  expect(error.name).toBe('TransportError');
  expect(error.message).toMatch(/through the proxy 127.0.0.1:\d+ failed: the proxy answered 407$/);
  expect(fence).not.toHaveBeenCalled();
});

test("an HTTPS proxy is trusted through the kubeconfig's CA, and not without", async () => {
  const issuer = await certificate('company');
  const own = await certificate('proxy', { issuer, hosts: ['127.0.0.1'] });
  const fields = { 'proxy-url': (await httpProxy(serverPort, own)).url };
  await expect(whoAmI(await clientWith(fields))).rejects.toThrow('unable to get local issuer');
  const both = { ...fields, 'certificate-authority-data': base64(cluster.ca + issuer.cert) };
  expect((await whoAmI(await clientWith(both))).username).toBe('admin');
});
