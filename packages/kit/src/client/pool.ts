import type { Agent } from 'node:http';
import https from 'node:https';
import { createSecureContext, type ConnectionOptions, type SecureContext } from 'node:tls';
import { messageOf } from '../api/text.ts';
import type { Connection } from './connection.ts';
import type { Credentials } from './credentials.ts';
import { CredentialsError } from './errors.ts';
import { http } from './http.ts';
import { alsoTrusting, expecting, trusting } from './trust.ts';
import { hostOf } from './urls.ts';

// Idle sockets close before the server (90 s) or a load balancer (60 s) would close them on us.
const AGENT_OPTIONS = { keepAlive: true, timeout: 45_000 };

/** Keep-alive connections that were all made with the same certificates. */
export class Pool {
  readonly agent: Promise<Agent>;
  readonly #certificates: Credentials;

  constructor(connection: Connection, { ca, cert, key }: Credentials) {
    const { server, serverName, skipTlsVerify } = connection;
    this.#certificates = { ca, cert, key };
    this.agent = agentFor(connection, ca, {
      ...expecting(serverName ?? hostOf(server)),
      secureContext: secureContextOf(this.#certificates),
      rejectUnauthorized: !skipTlsVerify,
    });
  }

  /** Whether these connections present and trust what `credentials` would. */
  serves({ ca, cert, key }: Credentials): boolean {
    const own = this.#certificates;
    return own.ca === ca && own.cert === cert && own.key === key;
  }

  /** Closes the idle connections now, and the others when their requests end. */
  async retire(): Promise<void> {
    const agent = await this.agent;
    agent.maxFreeSockets = 0;
    for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
  }
}

function secureContextOf({ ca, cert, key }: Credentials): SecureContext {
  try {
    return createSecureContext({ ...trusting(ca), cert, key });
  } catch (error) {
    throw new CredentialsError(`The client certificate or key is unusable: ${messageOf(error)}`);
  }
}

async function agentFor(
  { server, proxy }: Connection,
  ca: string | undefined,
  toServer: ConnectionOptions,
): Promise<Agent> {
  if (!proxy) {
    return new (server.protocol === 'http:' ? http : https).Agent({
      ...AGENT_OPTIONS,
      ...toServer,
    });
  }
  const agent = await tunnellingAgent(proxy, ca);
  // What such an agent's constructor is given is for the connection to the proxy.
  return Object.assign(agent, { options: { ...agent.options, ...toServer } });
}

/** Keeps tunnels through a proxy. `ca` is one more authority for the proxy's own certificate. */
export async function tunnellingAgent(
  proxy: URL,
  ca?: string,
): Promise<Agent & { options: object }> {
  if (proxy.protocol.startsWith('socks')) {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // As in Go, the proxy resolves the server's name.
    return new SocksProxyAgent(proxy.href.replace('socks5:', 'socks5h:'), { keepAlive: true });
  }
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  const toProxy = proxy.protocol === 'https:' && {
    ...expecting(hostOf(proxy)),
    secureContext: createSecureContext(alsoTrusting(ca)),
  };
  return new HttpsProxyAgent(proxy, { ...AGENT_OPTIONS, ...toProxy });
}
