import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import tty from 'node:tty';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { connect } from './connect.ts';
import { CredentialsError } from './errors.ts';
import { readContext } from './kubeconfig-file.ts';
import { connectionFor } from './kubeconfig.ts';

const SAMPLE = `current-context: a
contexts:
- name: a
  context: {cluster: a, user: a, namespace: web}
clusters:
- name: a
  cluster:
    server: https://127.0.0.1:6443
users:
- name: a
  user:
    token: SECRET
`;
const CERTIFICATE = btoa(rootCertificates[0]);
const withUser = (text: string) => SAMPLE.replace('token: SECRET', text);
const withKey = (text: string) => withUser(`client-certificate-data: ${CERTIFICATE}\n    ${text}`);
const withCluster = (text: string) => SAMPLE.replace('server:', `${text}\n    server:`);

async function load(content: string | Buffer) {
  const folder = await mkdtemp(join(tmpdir(), 'kit-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, 'config'), content);
  return connectionFor(await readContext([join(folder, 'config')], undefined));
}

test.each([
  ['as kubectl writes it', SAMPLE],
  ['with a byte order mark and CRLF', `\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`],
  ['with lone CRs', SAMPLE.replaceAll('\n', '\r')],
  ['between document markers', `---\n${SAMPLE}---\n`],
  ['with no scheme', SAMPLE.replace('https://', '')],
  ['with a token in a block', withUser('token: |\n      SECRET')],
  ['with anchors', `base: &base {token: SECRET}\n${withUser('<<: *base')}`],
  ['with empty fields', withCluster('proxy-url: ""\n    extensions: null')],
  ['with a plugin beside the token', withUser('token: SECRET\n    exec: {command: absent}')],
])('a kubeconfig is read %s', async (_, content) => {
  const { server, namespace, credentials } = await load(content);
  const { authorization } = await credentials.current();
  expect([server.href, namespace, authorization]).toEqual([
    'https://127.0.0.1:6443/',
    'web',
    'Bearer SECRET',
  ]);
});

test.each([
  ['is empty', '# SECRET\n'],
  ['has no current-context', 'kind: Config'],
  ['no-break space at line 12', withUser('token:\u00a0SECRET')],
  ['no-break space at line 12', SAMPLE.replace('    token', '\u00a0\u00a0token')],
  ['no-break space at line 3', SAMPLE.replaceAll('- ', '-\u00a0')],
  ['curly quote at line 1', SAMPLE.replace('context: a', 'context: “a”')],
  ['curly quote at line 12', withUser('token: “SECRET”')],
  ['Markdown fence at line 1', `\`\`\`yaml\n${SAMPLE}\`\`\``],
  ['user "a" is defined twice', `${SAMPLE}- name: a\n  user: {token: SECRET2}`],
  ['to be percent-encoded', withCluster('proxy-url: http://a:123#SECRET@127.0.0.1')],
  ['to be percent-encoded', withCluster('proxy-url: a:%SECRET@127.0.0.1')],
  [
    'is cut short',
    withCluster(`certificate-authority-data: ${btoa('-----BEGIN CERTIFICATE-----')}`),
  ],
  ['with a passphrase', withKey(`client-key-data: ${btoa('-----BEGIN ENCRYPTED SECRET')}`)],
  ['name too long', withKey(`client-key: ${'SECRET'.repeat(99)}`)],
  ['with a control character', withUser('as: "a\\nb"')],
  [
    'needs text for each of "args"',
    withUser('exec: {apiVersion: a, command: a, args: ["SECRET\\0"]}'),
  ],
  ['the top level must be a mapping', 'SECRET'],
  ['as UTF-8', Buffer.from(SAMPLE, 'utf16le')],
  ['is not valid YAML: missing char at line 13', withUser('token: "SECRET')],
  ['is not valid YAML: bad alias', withUser('token: *SECRET')],
  ['has no context "b". Its contexts: a', SAMPLE.replace('context: a', 'context: b')],
  ['has no user "b"', SAMPLE.replace('user: a', 'user: b')],
  ['cluster "a" has no "server"', SAMPLE.replace('server', 'host')],
  ['needs a URL for "proxy-url"', withCluster('proxy-url: ftp://a:SECRET@127.0.0.1')],
  ['needs true or false', withCluster('insecure-skip-tls-verify: "false"')],
  ['needs base64 of PEM', withKey('client-key-data: SECRET')],
  ['is cut short', withKey(`client-key-data: ${btoa('-----BEGIN SECRET')}`)],
  ['needs both', withKey('')],
  ['needs text for "token"', withUser('token: [SECRET]')],
  ['has a line break', withUser('token: "SECRET\\nSECRET"')],
  ['Cannot read the file in "tokenFile" of user "a"', withUser('tokenFile: SECRET')],
  ['use an exec plugin', withUser('auth-provider: {name: gcp}')],
  [
    'run kubectl to renew it',
    withUser(`auth-provider: {name: oidc, config: {id-token: SECRET.${btoa('{"exp":1}')}.a}}`),
  ],
  ['is not a terminal', withUser('exec: {command: a, interactiveMode: Always}')],
])('a bad kubeconfig gets "%s", and no secret is quoted', async (cause, content) => {
  const error = await load(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(CredentialsError);
  expect(error.message).toContain(cause);
  expect(inspect(error)).not.toContain('SECRET');
});

test.each([
  ['Always', true],
  ['IfAvailable', true],
  ['Never', false],
])('at a terminal, a plugin whose interactiveMode is %s may ask: %s', async (mode, mayAsk) => {
  const isTerminal = vi.spyOn(tty, 'isatty').mockReturnValue(true);
  onTestFinished(() => isTerminal.mockRestore());
  const script = `const { spec } = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
    console.log(JSON.stringify({ status: { token: String(spec.interactive) } }))`;
  const exec = {
    apiVersion: 'a',
    command: process.execPath,
    args: ['-e', script],
    interactiveMode: mode,
  };
  const { credentials } = await load(withUser(`exec: ${JSON.stringify(exec)}`));
  expect((await credentials.current()).authorization).toBe(`Bearer ${mayAsk}`);
});

test('a kubeconfig that is given in place of its name is not quoted', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const contents of [SAMPLE, btoa(SAMPLE), '{"token":"SECRET"}']) {
    vi.stubEnv('KUBECONFIG', contents);
    for (const options of [{}, { kubeconfig: contents }]) {
      const error = await connect(options).catch((thrown) => thrown);
      expect(error.message).toContain("what looks like a file's contents");
      expect(inspect(error)).not.toContain(contents.slice(-20).trim());
    }
  }
});

test('any names and token are read back, from YAML or JSON with any line ends', async () => {
  const name = fc.oneof(
    fc.constantFrom('__proto__', 'constructor', 'true', '1e3', 'null', '<<', 'a: b #c'),
    fc.string({ minLength: 1 }),
  );
  const format = fc.constantFrom(stringify, (value) => JSON.stringify(value, undefined, '\t'));
  const ends = fc.constantFrom('\n', '\r\n', '\r');
  const token = fc.stringMatching(/^[!-~]+$/);
  const holds = fc.asyncProperty(name, token, format, ends, async (each, secret, write, end) => {
    const text = write({
      'current-context': each,
      contexts: [{ name: each, context: { cluster: each, user: each, namespace: each } }],
      clusters: [{ name: each, cluster: { server: '127.0.0.1' } }],
      users: [{ name: each, user: { token: secret } }],
    });
    const { namespace, credentials } = await load(text.replaceAll('\n', end));
    const { authorization } = await credentials.current();
    expect([namespace, authorization]).toEqual([each, `Bearer ${secret}`]);
  });
  await fc.assert(holds, { seed: 1, numRuns: 100 });
});

test('after any slip of the hand, neither an error nor a warning quotes the token', async () => {
  const warn = vi.spyOn(process, 'emitWarning');
  onTestFinished(() => warn.mockRestore());
  const slip = fc.constantFrom(...'\t\n"\'{}[]:*&!|>%@#?-\\\0'.split(''), '{{ ', '? [', '');
  const at = fc.integer({ min: SAMPLE.indexOf('  user:\n'), max: SAMPLE.indexOf('SECRET') });
  const end = fc.constantFrom('', ' }}', ']', '"', ': a');
  const holds = fc.asyncProperty(slip, at, end, async (typed, index, closing) => {
    const text = `${SAMPLE.slice(0, index)}${typed}${SAMPLE.slice(index).trimEnd()}${closing}\n`;
    const error = await load(text).then(
      () => new CredentialsError(),
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(CredentialsError);
    expect(inspect([error, warn.mock.calls])).not.toContain('SECRET');
  });
  const examples = [['{{ ', SAMPLE.indexOf('SECRET'), ' }}']];
  await fc.assert(holds, { seed: 1, numRuns: 300, examples });
});
