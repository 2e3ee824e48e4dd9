// What a kubeconfig context means for a connection.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { valueAt } from '../api/json.ts';
import type { Connection } from './connection.ts';
import {
  bearer,
  FILE_REUSE_MS,
  refreshing,
  type Credentials,
  type CredentialSource,
} from './credentials.ts';
import { environmentProxy } from './environment-proxy.ts';
import { runExecPlugin, type ExecPlugin } from './exec-plugin.ts';
import { parseJson } from './http.ts';
import type { KubeconfigContext } from './kubeconfig-file.ts';
import type { Section } from './kubeconfig-section.ts';
import { certificatesIn } from './trust.ts';
import { proxyUrl, serverUrl } from './urls.ts';

/** The connection that a context describes. */
export async function connectionFor(context: KubeconfigContext): Promise<Connection> {
  const { cluster, user, namespace } = context;
  const refuse = (problem: string): Error => cluster.error(problem);
  const isBare = cluster.fields.length === 1 && user.fields.length === 0;
  const server = serverUrl(cluster.required('server'), refuse, isBare ? 'http:' : 'https:');
  return {
    server,
    namespace,
    serverName: cluster.text('tls-server-name'),
    skipTlsVerify: cluster.flag('insecure-skip-tls-verify'),
    proxy: proxyUrl(cluster.text('proxy-url'), refuse) ?? (await environmentProxy(server)),
    headers: impersonation(user),
    credentials: server.protocol === 'http:' ? NO_CREDENTIALS : await credentialsOf(context),
  };
}

const NO_CREDENTIALS: CredentialSource = { current: async () => ({}), refused: () => {} };

async function credentialsOf(context: KubeconfigContext): Promise<CredentialSource> {
  const files = refreshing(async () => ({
    credentials: await storedCredentials(context),
    reuseMs: FILE_REUSE_MS,
  }));
  // A missing file is best reported now, and not by the first request.
  const { authorization, cert, ca } = await files.current();
  const exec = authorization || cert ? undefined : context.user.section('exec');
  return exec ? pluginCredentials(pluginOf(exec, context.cluster, ca), files) : files;
}

async function storedCredentials({ cluster, user }: KubeconfigContext): Promise<Credentials> {
  const token = await tokenOf(user);
  const username = user.text('username');
  const basic = Buffer.from(`${username}:${user.text('password') ?? ''}`).toString('base64');
  const cert = await pem(user, 'client-certificate');
  const key = cert && (await pem(user, 'client-key'));
  if (cert && !key) throw user.error('needs both a client certificate and its key');
  return {
    authorization: token === undefined ? username && `Basic ${basic}` : bearer(token),
    cert,
    key,
    ca: await pem(cluster, 'certificate-authority'),
  };
}

/** A `tokenFile` wins over a `token`, which stands in while that file is missing or empty. */
async function tokenOf(user: Section): Promise<string | undefined> {
  const provider = user.section('auth-provider');
  const token = user.text('token') ?? (provider && oidcToken(provider));
  if (token === undefined) return user.file('tokenFile');
  return (await user.file('tokenFile').catch(() => undefined))?.trim() || token;
}

/** The token that kubectl last stored. Renewing it here would spend kubectl's refresh token. */
function oidcToken(provider: Section): string {
  if (provider.text('name') !== 'oidc') {
    throw provider.error('is not supported; use an exec plugin');
  }
  const token = provider.section('config')?.text('id-token') ?? '';
  const claims = parseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  if (Number(valueAt(claims, ['exp'])) * 1000 > Date.now()) return token;
  throw provider.error('has no current id-token; run kubectl to renew it, or use an exec plugin');
}

/** Parsed now, because TLS skips a CA that it cannot read and then blames the server. */
async function pem(section: Section, field: string): Promise<string | undefined> {
  const data = section.text(`${field}-data`);
  const content = data ? Buffer.from(data, 'base64').toString() : await section.file(field);
  if (content === undefined) return undefined;
  if (!content.includes('-----BEGIN')) {
    throw section.error(
      data ? `needs base64 of PEM for "${field}-data"` : `needs PEM in the file in "${field}"`,
    );
  }
  if (/^(-----BEGIN |Proc-Type: 4,)ENCRYPTED/m.test(content)) {
    throw section.error(`has a "${field}" with a passphrase, which is not supported`);
  }
  if (isReadable(field, content)) return content;
  throw section.error(
    `has a "${field}" that is cut short, indented, without its line breaks, or of another type`,
  );
}

function isReadable(field: string, content: string): boolean {
  if (field === 'certificate-authority') return certificatesIn(content).length > 0;
  try {
    return Boolean(
      field === 'client-key' ? createPrivateKey(content) : new X509Certificate(content),
    );
  } catch {
    return false;
  }
}

function pluginOf(exec: Section, cluster: Section, ca: string | undefined): ExecPlugin {
  const command = exec.required('command');
  const mode = exec.text('interactiveMode');
  const interactive = mode !== 'Never' && process.getBuiltinModule('node:tty').isatty(0);
  if (mode === 'Always' && !interactive) {
    throw exec.error('has interactiveMode Always, but standard input is not a terminal');
  }
  const extension = cluster
    .sections('extensions')
    .find((item) => item.text('name') === 'client.authentication.k8s.io/exec');
  const clusterInfo = {
    server: cluster.text('server'),
    'tls-server-name': cluster.text('tls-server-name'),
    'insecure-skip-tls-verify': cluster.flag('insecure-skip-tls-verify'),
    'certificate-authority-data': ca && Buffer.from(ca).toString('base64'),
    'proxy-url': cluster.text('proxy-url'),
    config: extension?.raw('extension'),
  };
  return {
    apiVersion: exec.required('apiVersion'),
    // A bare name is looked for on PATH.
    command: /[/\\]/.test(command) ? (exec.path('command') ?? command) : command,
    args: exec.texts('args'),
    env: Object.fromEntries(
      exec.sections('env').map((item) => [item.required('name'), item.text('value') ?? '']),
    ),
    interactive,
    installHint: exec.text('installHint'),
    cluster: exec.flag('provideClusterInfo') ? clusterInfo : undefined,
  };
}

function pluginCredentials(plugin: ExecPlugin, files: CredentialSource): CredentialSource {
  return refreshing(async () => {
    const [{ credentials, reuseMs }, { ca }] = [await runExecPlugin(plugin), await files.current()];
    return { credentials: { ...credentials, ca }, reuseMs };
  });
}

function impersonation(user: Section): Record<string, string[]> {
  const extras = user.section('as-user-extra');
  const headers: [string, (string | undefined)[]][] = [
    ['impersonate-user', [user.text('as')]],
    ['impersonate-uid', [user.text('as-uid')]],
    ['impersonate-group', user.texts('as-groups')],
    ...(extras?.fields ?? []).map((key): [string, string[]] => [
      `impersonate-extra-${encodeURIComponent(key)}`,
      extras?.texts(key) ?? [],
    ]),
  ];
  const asHeader = (text: string): string => {
    if (/\p{Cc}/u.test(text))
      throw user.error('cannot impersonate a name with a control character');
    // Node sends each character of a header as one byte, and the server reads them as UTF-8.
    return Buffer.from(text).toString('latin1');
  };
  return Object.fromEntries(
    headers.flatMap(([name, texts]) => {
      const values = texts.filter((text) => text !== undefined).map(asHeader);
      return values.length > 0 ? [[name, values]] : [];
    }),
  );
}
