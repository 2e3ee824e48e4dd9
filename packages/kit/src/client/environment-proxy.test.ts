import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { environmentProxy } from './environment-proxy.ts';

const PROXY = 'http://127.0.0.1:3128/';

beforeEach(() => {
  for (const name of Object.keys(process.env)) {
    if (/_proxy$|^KUBERNETES_SERVICE_HOST$/i.test(name)) vi.stubEnv(name, undefined);
  }
});
afterEach(() => void vi.unstubAllEnvs());

async function proxyFor(server: string, variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  return (await environmentProxy(new URL(server)))?.href;
}

test.each([
  ['https://a.test', { HTTPS_PROXY: PROXY }, PROXY],
  ['https://a.test', { https_proxy: '127.0.0.1:3128' }, PROXY],
  ['https://a.test', { HTTPS_PROXY: PROXY, https_proxy: 'other.test' }, PROXY],
  ['https://a.test', { HTTP_PROXY: PROXY, ALL_PROXY: PROXY }, undefined],
  ['http://a.test', { HTTP_PROXY: PROXY }, PROXY],
  ['http://a.test', { HTTPS_PROXY: PROXY }, undefined],
  ['https://a.test', { HTTPS_PROXY: PROXY, no_proxy: 'a.test' }, undefined],
  ['https://a.test', { HTTPS_PROXY: PROXY, NO_PROXY: 'a.test', no_proxy: 'b.test' }, undefined],
  ['https://b.test', { HTTPS_PROXY: PROXY, NO_PROXY: 'a.test', no_proxy: 'b.test' }, PROXY],
  ['https://10.96.0.1', { HTTPS_PROXY: PROXY, KUBERNETES_SERVICE_HOST: '10.96.0.1' }, undefined],
  [
    'https://kubernetes.default.svc',
    { HTTPS_PROXY: PROXY, KUBERNETES_SERVICE_HOST: '::2' },
    undefined,
  ],
  ['https://a.test', { HTTPS_PROXY: PROXY, KUBERNETES_SERVICE_HOST: '10.96.0.1' }, PROXY],
])('%s with %j goes through %s', async (server, variables, expected) => {
  expect(await proxyFor(server, variables)).toBe(expected);
  expect(process.env.no_proxy).toBe(variables['no_proxy']);
});

test.each([
  ['', ['localhost', '127.0.0.1', '127.9.9.9', '[::1]'], ['a.test', '10.0.0.1']],
  ['a.test', ['a.test', 'b.a.test:6443'], ['ba.test', 'a.test.b']],
  ['.a.test', ['b.a.test'], ['a.test']],
  ['*.a.test', ['b.a.test'], ['a.test']],
  ['b.test, A.Test:6443 ,', ['a.test:6443', 'c.a.test:6443'], ['a.test']],
  ['b.test,*', ['a.test', '10.0.0.1'], []],
  ['10.0.0.1,10.0.0.2:6443', ['10.0.0.1', '10.0.0.2:6443'], ['10.0.0.2', '110.0.0.1']],
  ['192.168.49.2/24', ['192.168.49.200:8443'], ['192.168.50.2', 'a.test']],
  ['fd00::/8,2001:DB8:0::1', ['[fd12::1]', '[2001:db8::1]'], ['[2001:db8::2]', '10.0.0.1']],
  ['[fd00::1]:6443', ['[fd00::1]:6443'], ['[fd00::1]']],
  ['10.0.0.0/33,10.0.0.0/,/8,:1', [], ['10.0.0.0']],
])('NO_PROXY=%j exempts %j and not %j', async (NO_PROXY, direct, proxied) => {
  const exempt = [];
  for (const host of [...direct, ...proxied]) {
    if (!(await proxyFor(`https://${host}`, { HTTPS_PROXY: PROXY, NO_PROXY }))) exempt.push(host);
  }
  expect(exempt).toEqual(direct);
});

test('a proxy that cannot be used is named by its variable, and not quoted', async () => {
  const error = await proxyFor('https://a.test', { HTTPS_PROXY: 'ftp://a:SECRET@b' }).catch(String);
  expect(error).toMatch('The environment needs a URL for "HTTPS_PROXY"');
  expect(error).not.toMatch('SECRET');
});
