import type { IncomingMessage, ServerResponse } from 'node:http';
import { Agent, createServer, request as httpsRequest } from 'node:https';
import type { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { createAuthority } from '../certificates.ts';
import { readKubeconfig, writeKubeconfig } from '../cluster/kubeconfig.ts';
import { listenOnFreePort } from '../process/ports.ts';
import { tempFolder } from '../process/temp-folder.ts';
import { Exchange } from './exchange.ts';
import type { FaultProxy, ProxyOptions } from './fault-proxy.ts';
import { Rule, type Effect, type FaultOptions } from './faults.ts';
import { describeRequest, matches, type ProxiedRequest, type RequestMatcher } from './requests.ts';

interface Connection {
  socket: Socket;
  /** HTTP/1.1 carries one at a time. */
  exchange?: Exchange;
  thawed?: Promise<unknown>;
}

/** Starts a loopback proxy in front of the API server of a cluster, or of a kubeconfig's path. */
export async function startProxy(
  cluster: { kubeconfig: string } | string,
  { pathPrefix = '' }: ProxyOptions = {},
): Promise<FaultProxy> {
  if (!/^(\/[^/?#]+)*$/.test(pathPrefix)) {
    throw new Error(`pathPrefix must look like /k8s/clusters/one, but is ${pathPrefix}`);
  }
  const access = readKubeconfig(typeof cluster === 'string' ? cluster : cluster.kubeconfig);
  const agent = new Agent({ keepAlive: true, ca: access.ca, cert: access.cert, key: access.key });
  const authority = await createAuthority();
  const requests: ProxiedRequest[] = [];
  const connectionsByPort = new Map<number | undefined, Connection>();
  let connections = 0;
  let rules: Rule[] = [];
  let stopped = false;

  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const connection = connectionsByPort.get(incoming.socket.remotePort);
    const { url = '', method } = incoming;
    const { host: _, ...headers } = incoming.headers;
    const underPrefix = url.startsWith(`${pathPrefix}/`);
    const target = underPrefix ? url.slice(pathPrefix.length) : url;
    const body = await buffer(incoming);
    const request = describeRequest(incoming, target, body);
    requests.push(request);
    const exchange = new Exchange(request, response, {
      claim: (type) => rules.find((rule) => rule.effect.type === type && rule.claim(request)),
      thawed: async () => connection?.thawed,
      forward: () =>
        new Promise((resolve, reject) => {
          if (stopped) throw new Error('The proxy has been stopped.');
          httpsRequest(access.server + target, { agent, method, headers }, resolve)
            .on('error', reject)
            .end(body);
        }),
    });
    if (connection) connection.exchange = exchange;
    if (underPrefix) await exchange.run();
    else exchange.answer({ status: 404 });
  }

  const server = createServer(await authority.issueForLoopback(), (incoming, response) => {
    handle(incoming, response).catch(() => response.destroy());
  });
  // Like the API server, leave idle connections open.
  server.keepAliveTimeout = 0;
  server.on('connection', (socket: Socket) => {
    const { remotePort } = socket;
    connections++;
    connectionsByPort.set(remotePort, { socket });
    socket.once('close', () => connectionsByPort.delete(remotePort));
  });
  const port = await listenOnFreePort(server);
  const url = `https://127.0.0.1:${port}${pathPrefix}`;
  const folder = tempFolder();

  function inject(effect: Effect, matcher: RequestMatcher, options?: FaultOptions): Rule {
    const rule = new Rule(effect, matcher, options);
    rules = [...rules.filter(({ active }) => active), rule];
    return rule;
  }

  function disturbWatches(
    effect: Effect,
    matcher: RequestMatcher = {},
    options?: FaultOptions,
  ): Rule {
    const rule = inject(effect, matcher, options);
    for (const { exchange } of connectionsByPort.values()) {
      if (exchange?.streaming && rule.claim(exchange.request)) exchange.disturb(rule);
    }
    return rule;
  }

  function openConnections(matcher?: RequestMatcher): Connection[] {
    return [...connectionsByPort.values()].filter(
      ({ exchange }) => !matcher || (exchange?.request.open && matches(matcher, exchange.request)),
    );
  }

  function resetConnections(matcher?: RequestMatcher): void {
    for (const { socket } of openConnections(matcher)) socket.resetAndDestroy();
  }

  function listenAgain(): void {
    const refusing = rules.some(({ active, effect }) => active && effect.type === 'refuse');
    if (!stopped && !refusing) server.listen(port, '127.0.0.1');
  }

  function clearFaults(): void {
    for (const rule of rules) rule.clear();
  }

  return {
    kubeconfig: writeKubeconfig(folder.path, { ...access, server: url, ca: authority.cert }),
    server: url,
    ca: authority.cert,
    requests,
    get connections() {
      return connections;
    },
    matching: (matcher) => requests.filter((request) => matches(matcher, request)),
    answer: (matcher, answer, options) => inject({ type: 'answer', answer }, matcher, options),
    loseReply: (matcher, options) => inject({ type: 'loseReply' }, matcher, options),
    holdRequest: (matcher, options) => inject({ type: 'holdRequest' }, matcher, options),
    holdReply: (matcher, options) => inject({ type: 'holdReply' }, matcher, options),
    holdEvents: (matcher, options) => disturbWatches({ type: 'holdEvents' }, matcher, options),
    delayEvents: (matcher, ms, options) =>
      disturbWatches({ type: 'delayEvents', ms }, matcher, options),
    delayFirstEvents: (matcher, ms, options) =>
      inject({ type: 'delayFirstEvents', ms }, matcher, options),
    expireWatches: (matcher, options) => disturbWatches({ type: 'expireWatch' }, matcher, options),
    resetConnections,
    clearFaults,

    freezeConnections(matcher) {
      const rule = inject({ type: 'freeze' }, {});
      for (const connection of openConnections(matcher)) {
        connection.thawed = Promise.all([connection.thawed, rule.cleared]);
        if (connection.exchange?.request.open) rule.claim(connection.exchange.request);
      }
      return rule;
    },

    refuseConnections() {
      resetConnections();
      server.close();
      return inject({ type: 'refuse', listenAgain }, {});
    },

    async stop() {
      stopped = true;
      const closed = new Promise((resolve) => server.close(resolve));
      for (const { socket } of openConnections()) socket.destroy();
      clearFaults();
      agent.destroy();
      folder.remove();
      await closed;
    },
  };
}
