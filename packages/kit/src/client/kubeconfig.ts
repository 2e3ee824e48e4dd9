// What a kubeconfig context means for a connection.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { isRecord } from '../api/json.ts';
import {
  bearer,
  FILE_REUSE_MS,
  refreshing,
  type Credentials,
  type CredentialSource,
} from './credentials.ts';
import { runExecPlugin, type ExecPlugin } from './exec-plugin.ts';
import type { KubeconfigContext } from './kubeconfig-file.ts';
import type { Section } from './kubeconfig-section.ts';
import type { Connection } from './transport.ts';
import { proxyUrl, serverUrl } from './urls.ts';

/** The connection that a context describes. */
export async function connectionFor(context: KubeconfigContext): Promise<Connection> {
  const { cluster, user, namespace } = context;
  if (user.raw('auth-provider') !== undefined) {
    throw user.error('has an auth-provider, which is not supported; use an exec plugin');
  }
  const exec = user.section('exec');
  const files = refreshing(async () => ({
    credentials: await storedCredentials(context),
    until: Date.now() + FILE_REUSE_MS,
  }));
  // A missing file is best reported now, and not by the first request.
  const { authorization, cert, ca } = await files.current();
  const usesPlugin = exec && !authorization && !cert;
  return {
    server: serverUrl(cluster.required('server'), (problem) => cluster.error(problem)),
    namespace,
    serverName: cluster.text('tls-server-name'),
    skipTlsVerify: cluster.flag('insecure-skip-tls-verify'),
    proxy: proxyUrl(cluster.text('proxy-url'), (problem) => cluster.error(problem)),
    headers: impersonation(user),
    credentials: usesPlugin ? pluginCredentials(pluginOf(exec, cluster, ca), files) : files,
  };
}

async function storedCredentials({ cluster, user }: KubeconfigContext): Promise<Credentials> {
  const token = (await user.file('tokenFile')) ?? user.text('token');
  const username = user.text('username');
  const basic = Buffer.from(`${username}:${user.text('password') ?? ''}`).toString('base64');
  const [cert, key] = [await pem(user, 'client-certificate'), await pem(user, 'client-key')];
  if (!cert !== !key) throw user.error('needs both a client certificate and its key');
  return {
    authorization: token === undefined ? username && `Basic ${basic}` : bearer(token),
    cert,
    key,
    ca: await pem(cluster, 'certificate-authority'),
  };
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
  try {
    const parsed =
      field === 'client-key' ? createPrivateKey(content) : new X509Certificate(content);
    return parsed && content;
  } catch {
    throw section.error(
      `has a "${field}" that is cut short, indented, without its line breaks, or of another type`,
    );
  }
}

function pluginOf(exec: Section, cluster: Section, ca: string | undefined): ExecPlugin {
  const command = exec.required('command');
  if (exec.text('interactiveMode') === 'Always') {
    throw exec.error('has interactiveMode Always, but a plugin is given no standard input');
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
    installHint: exec.text('installHint'),
    cluster: exec.flag('provideClusterInfo') ? clusterInfo : undefined,
  };
}

function pluginCredentials(plugin: ExecPlugin, files: CredentialSource): CredentialSource {
  return refreshing(async () => {
    const [{ credentials, until }, { ca }] = [await runExecPlugin(plugin), await files.current()];
    return { credentials: { ...credentials, ca }, until };
  });
}

function impersonation(user: Section): Record<string, string | string[]> {
  const extras = user.section('as-user-extra');
  const extraFields = user.raw('as-user-extra');
  const headers: [string, string | string[] | undefined][] = [
    ['impersonate-user', user.text('as')],
    ['impersonate-uid', user.text('as-uid')],
    ['impersonate-group', user.texts('as-groups')],
    ...Object.keys(isRecord(extraFields) ? extraFields : {}).map((key): [string, string[]] => [
      `impersonate-extra-${encodeURIComponent(key)}`,
      extras?.texts(key) ?? [],
    ]),
  ];
  // A header cannot carry anything else, so the server would see another name.
  if (headers.flat(2).some((text) => /[^ -~]/.test(text ?? ''))) {
    throw user.error('can impersonate only names in printable ASCII');
  }
  return Object.fromEntries(
    headers.flatMap(([name, value]) => (value?.length ? [[name, value]] : [])),
  );
}
