import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { messageOf } from '../api/text.ts';
import { http } from '../client/http.ts';
import { parseAddress } from './address.ts';

/** What an endpoint answers. */
export interface Answer {
  readonly ok: boolean;
  readonly body: string;
  readonly contentType?: string;
}

/** A listening server. */
export interface Endpoints {
  readonly url: string;
  close(): void;
}

/** Serves a few paths at `HOST:PORT` or `:PORT`. The address `0` serves nothing. */
export async function serve(
  address: string,
  routes: ReadonlyMap<string, () => Answer | Promise<Answer>>,
): Promise<Endpoints | undefined> {
  const wanted = parseAddress(address);
  if (!wanted) return undefined;
  const { host, port } = wanted;

  const server = http.createServer((request, response) => {
    const route = routes.get(request.url?.split('?')[0] ?? '');
    if (!route) return void response.writeHead(404).end();
    void Promise.resolve()
      .then(route)
      .catch((error: unknown): Answer => ({ ok: false, body: messageOf(error) }))
      .then(({ ok, body, contentType = 'text/plain; charset=utf-8' }) =>
        response.writeHead(ok ? 200 : 503, { 'content-type': contentType }).end(body),
      );
  });
  await once(server.listen(port, host), 'listening');
  const bound = server.address();
  const shownHost = host && isIPv6(host) ? `[${host}]` : (host ?? 'localhost');
  return {
    url: `http://${shownHost}:${typeof bound === 'object' ? bound?.port : port}`,
    close: () => server.close().closeAllConnections(),
  };
}
