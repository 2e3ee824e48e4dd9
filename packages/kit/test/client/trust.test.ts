import tls from 'node:tls';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { certificate, echoServer, httpProxy, listen, socksProxy } from './servers.ts';
import { base64, clientWith } from './support.ts';

const root = await certificate('root');
const intermediate = await certificate('intermediate', { issuer: root });
const sibling = await certificate('sibling', { issuer: root });
const serving = (...hosts) => certificate('server', { issuer: intermediate, hosts });

async function answerWith(ca, fields) {
  const trusted = { 'certificate-authority-data': ca && base64(ca.cert), ...fields };
  const client = await clientWith(trusted, { token: 'a' });
  return client.request({ method: 'POST', path: '/' }).then(() => 'accepted', String);
}

describe.each([
  ['directly', async () => ({ url: undefined })],
  ['through an HTTP proxy', httpProxy],
  ['through a SOCKS proxy', socksProxy],
])('%s', (_, startProxy) => {
  async function fieldsFor(pair) {
    const port = await listen(echoServer(pair));
    return { server: `https://127.0.0.1:${port}`, 'proxy-url': (await startProxy(port)).url };
  }

  test('an intermediate CA vouches for its own servers, and for no others', async () => {
    const own = await serving('127.0.0.1');
    const fields = await fieldsFor({ ...own, cert: own.cert + intermediate.cert });
    expect(await answerWith(intermediate, fields)).toBe('accepted');
    expect(await answerWith(root, fields)).toBe('accepted');
    expect(await answerWith(sibling, fields)).toMatch('unable to get local issuer');
  });

  test("an IPv6 address is matched, even where Node's own check cannot", async () => {
    const broken = vi.spyOn(tls, 'checkServerIdentity').mockReturnValue(new Error('no DNS name'));
    onTestFinished(() => broken.mockRestore());
    const fields = await fieldsFor(await serving('fd00::1', '127.0.0.1'));
    const named = (name, ca = intermediate) =>
      answerWith(ca, { ...fields, 'tls-server-name': name });
    expect(await named('FD00:0::1')).toBe('accepted');
    expect(await named('fd00::2')).toMatch("fd00::2 is not in the cert's altnames");
    expect(await named('fd00::1', sibling)).toMatch('unable to get local issuer');
  });
});

test.each([httpProxy, socksProxy])("a server's own IPv6 address is checked (%#)", async (start) => {
  // The proxy stands in for an IPv6 network, which a test machine may lack.
  const { url } = await start(await listen(echoServer(await serving('::1'))));
  const at = (server) => answerWith(intermediate, { server, 'proxy-url': url });
  expect(await at('https://[::1]:6443')).toBe('accepted');
  expect(await at('https://[::2]:6443')).toMatch("::2 is not in the cert's altnames");
});

test("the operating system's authorities are trusted only if the kubeconfig names none", async () => {
  const original = tls['getCACertificates'];
  tls['getCACertificates'] = (store) => (store === 'system' ? [root.cert] : []);
  onTestFinished(() => void (tls['getCACertificates'] = original));
  const own = await certificate('server', { issuer: root, hosts: ['127.0.0.1'] });
  const fields = { server: `https://127.0.0.1:${await listen(echoServer(own))}` };
  expect(await answerWith(undefined, fields)).toBe('accepted');
  expect(await answerWith(sibling, fields)).toMatch('unable to get local issuer');
});
