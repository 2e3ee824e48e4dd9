// Each kubeconfig here is given to the real kubectl too, which must present the same credentials.
import { execFile } from 'node:child_process';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { findTool } from '@deckhands/testkit';
import { expect, test } from 'vitest';
import { certificate, echoServer, listen } from './servers.ts';
import { clientFor, folderWith } from './support.ts';

const ca = await certificate('ca');
const own = await certificate('server', { issuer: ca, hosts: ['127.0.0.1'] });
const DAMAGED = '-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n';
const FILES = { ca: ca.cert, own: own.cert, mixed: DAMAGED + ca.cert, empty: '' };
const ID_TOKEN = `e30.${Buffer.from('{"exp":9999999999}').toString('base64url')}.a`;

const SAMPLE = `kind: Config
current-context: a
contexts:
- name: a
  context: {cluster: a, user: a}
clusters:
- name: a
  cluster:
    server: https://ADDRESS
    certificate-authority: ca
users:
- name: a
  user:
    token: first
`;
const SECOND = SAMPLE.replace('first', 'second');
const withUser = (text) => SAMPLE.replace('token: first', text.replaceAll('\n', '\n    '));
const withTrust = (text) => SAMPLE.replace('certificate-authority: ca', text);
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

/** What a server answers to our client, and to kubectl. */
async function answersOf(server, template, encode = (text) => text) {
  const address = `127.0.0.1:${await listen(server)}`;
  const config = encode(template.replaceAll('ADDRESS', address));
  const { folder, path } = await folderWith({ ...FILES, config });
  // With a kubeconfig that it cannot use, kubectl would try localhost:8080.
  const env = { HOME: folder, KUBECONFIG: path('config'), KUBERNETES_MASTER: `https://${address}` };
  const { stdout } = await promisify(execFile)(findTool('kubectl'), ['get', '--raw', '/'], { env });
  const client = await clientFor(path('config'));
  const ours = await client.request({ method: 'POST', path: '/', body: 'é' });
  return { ours, kubectls: JSON.parse(stdout) };
}

test.each([
  ['a second kind line', `${SAMPLE}kind: Config\n`],
  ['a repeated token', withUser('token: first\ntoken: second')],
  ['another appended to it', SAMPLE + SECOND],
  ['a second document', `${SAMPLE}---\n${SECOND}`],
  ['a broken second document', `${SAMPLE}---\n{{ "`],
  ['unused entries that have no name', `${SAMPLE}- user: {token: b}\n`],
  ['an unused entry that is empty', `${SAMPLE}-\n`],
  [
    'pasting mistakes in an unused entry',
    `${SAMPLE}- name: b\n  user:\n    token: “b”\n    \u00a0as: b\n`,
  ],
  ['a comment that follows a quote at once', withUser('token: "first"# old')],
  ['hundreds of aliases', `${SAMPLE}a: &a 1\nb: [${'*a,'.repeat(300)}]\n`],
  ['yes for true', withTrust('insecure-skip-tls-verify: yes')],
  ['Off for false', withTrust('certificate-authority: ca\n    insecure-skip-tls-verify: Off')],
  ['a damaged certificate among its CAs', withTrust('certificate-authority: mixed')],
  ["the server's own certificate as its CA", withTrust('certificate-authority: own')],
  ['a token beside a missing tokenFile', withUser('token: first\ntokenFile: absent')],
  ['a token beside an empty tokenFile', withUser('token: first\ntokenFile: empty')],
  ['a key that has no certificate', withUser('token: first\nclient-key: absent')],
  ['a name outside ASCII to impersonate', withUser('token: first\nas: José 李')],
  [
    "the oidc provider's token",
    withUser(`auth-provider:
  name: oidc
  config: {idp-issuer-url: "https://ADDRESS", client-id: a, id-token: ${ID_TOKEN}}`),
  ],
])('a kubeconfig with %s means what it does to kubectl', async (_, template) => {
  const { ours, kubectls } = await answersOf(echoServer(own), template);
  expect(ours).toEqual(kubectls);
});

test.each([
  ['little', utf16],
  ['big', (text) => utf16(text).swap16()],
])('a kubeconfig in %s-endian UTF-16 means what it does to kubectl', async (_, encode) => {
  const { ours, kubectls } = await answersOf(echoServer(own), SAMPLE, encode);
  expect(ours).toEqual(kubectls);
});

test.each([
  ['a user that is missing', SAMPLE.replace('https', 'http').replace('user: a', 'user: b')],
  [
    'a plugin that fails',
    withUser('exec: {apiVersion: client.authentication.k8s.io/v1beta1, command: absent}').replace(
      'https',
      'http',
    ),
  ],
  ['no scheme, CA or user', withTrust('').replace('https://', '').replace(', user: a', '')],
])('a server on plain HTTP is reached with %s, as by kubectl', async (_, template) => {
  const { ours, kubectls } = await answersOf(
    createServer((_request, response) => response.end('{}')),
    template,
  );
  expect(ours).toEqual(kubectls);
});
