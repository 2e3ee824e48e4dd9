import type { Agent } from 'node:http';
import https from 'node:https';
import { createSecureContext, type SecureContext } from 'node:tls';
import { messageOf } from '../api/text.ts';
import type { Credentials } from './credentials.ts';
import { CredentialsError } from './errors.ts';
import { http } from './http.ts';

// Idle sockets close before the server (90 s) or a load balancer (60 s) would close them on us.
const AGENT_OPTIONS = { keepAlive: true, timeout: 45_000 };

/** Keep-alive connections that were all made with the same certificates. */
export class Pool {
  readonly agent: Promise<Agent>;
  readonly secureContext: SecureContext;
  readonly #certificates: Credentials;

  constructor(server: URL, proxy: URL | undefined, { ca, cert, key }: Credentials) {
    this.#certificates = { ca, cert, key };
    try {
      this.secureContext = createSecureContext(this.#certificates);
    } catch (error) {
      throw new CredentialsError(`The client certificate or key is unusable: ${messageOf(error)}`);
    }
    this.agent = agentFor(server, proxy);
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

async function agentFor(server: URL, proxy: URL | undefined): Promise<Agent> {
  if (!proxy) return new (server.protocol === 'http:' ? http : https).Agent(AGENT_OPTIONS);
  if (proxy.protocol === 'socks5:') {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    // As in Go, the proxy resolves the server's name.
    return new SocksProxyAgent(proxy.href.replace('socks5:', 'socks5h:'), { keepAlive: true });
  }
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return new HttpsProxyAgent(proxy, AGENT_OPTIONS);
}
