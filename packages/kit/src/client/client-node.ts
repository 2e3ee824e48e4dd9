// Connects through the KubeConfig of a program that already uses @kubernetes/client-node.
import type { RequestOptions } from 'node:https';
import { isRecord, textAt } from '../api/json.ts';
import type { Connection } from './connection.ts';
import { FILE_REUSE_MS, refreshing } from './credentials.ts';
import { environmentProxy } from './environment-proxy.ts';
import { CredentialsError } from './errors.ts';
import { proxyUrl, serverUrl } from './urls.ts';

/** As much of client-node's `KubeConfig`, 1.x or 2.x, as a connection needs. */
export interface KubeConfigLike {
  getCurrentContext(): string;
  getContextObject(name: string): { readonly namespace?: string | undefined } | null;
  getCurrentCluster(): {
    readonly server: string;
    readonly skipTLSVerify?: boolean | undefined;
    readonly tlsServerName?: string | undefined;
    readonly proxyUrl?: string | undefined;
  } | null;
  applyToHTTPSOptions(options: RequestOptions): Promise<void>;
}

/** The connection of a `KubeConfig`'s current context. Its own authenticators give the credentials. */
export async function connectionOf(config: KubeConfigLike): Promise<Connection> {
  const context = config.getCurrentContext();
  const cluster = config.getCurrentCluster();
  if (!cluster) throw refuse('has no current cluster');
  const namespace = config.getContextObject(context)?.namespace ?? 'default';

  const applied = async (): Promise<{
    options: RequestOptions;
    headers: Record<string, string>;
  }> => {
    // Otherwise another cluster's credentials would be sent to this one.
    if (config.getCurrentContext() !== context) {
      throw refuse(`has left the context "${context}"; connect again`);
    }
    const options: RequestOptions = {};
    await config.applyToHTTPSOptions(options).catch((cause: unknown) => {
      // The library's errors about a plugin quote what it printed, which may be a token.
      const why = textAt(cause, ['code']) ?? 'run its credential plugin by hand to see why';
      throw refuse(`gave no credentials: ${why}`);
    });
    const given = Object.entries(isRecord(options.headers) ? options.headers : {});
    return {
      options,
      headers: Object.fromEntries(
        given.map(([name, value]) => [name.toLowerCase(), String(value)]),
      ),
    };
  };

  const { authorization: _, ...impersonation } = (await applied()).headers;
  const server = serverUrl(cluster.server, refuse);
  return {
    server,
    namespace,
    serverName: cluster.tlsServerName || undefined,
    skipTlsVerify: cluster.skipTLSVerify ?? false,
    proxy: proxyUrl(cluster.proxyUrl, refuse) ?? (await environmentProxy(server)),
    headers: impersonation,
    credentials: refreshing(async () => {
      const { options, headers } = await applied();
      const [ca, cert, key] = [options.ca, options.cert, options.key].map(pemOf);
      const basic = options.auth
        ? `Basic ${Buffer.from(options.auth).toString('base64')}`
        : undefined;
      const authorization = headers.authorization ?? basic;
      return { credentials: { authorization, ca, cert, key }, reuseMs: FILE_REUSE_MS };
    }),
  };
}

function refuse(problem: string): CredentialsError {
  return new CredentialsError(`The KubeConfig ${problem}`);
}

function pemOf(value: unknown): string | undefined {
  return typeof value === 'string' || Buffer.isBuffer(value) ? value.toString() : undefined;
}
