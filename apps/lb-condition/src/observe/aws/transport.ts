// The SDK ignores HTTPS_PROXY and NO_PROXY. This gives its requests the kit's reading of them.
import { messageOf } from '@deckhands/kit';
import { ensure, environmentProxy, tunnellingAgent } from '@deckhands/kit/internal';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { PollFailure } from '../failure.ts';

type Handle = NodeHttpHandler['handle'];

/** A request handler that chooses a route for each host, since `NO_PROXY` may name only some. */
export class Transport {
  readonly #timeoutMs: number;
  readonly #routes = new Map<string, Promise<NodeHttpHandler>>();

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  readonly handle: Handle = async (request, options) => {
    const { protocol, hostname, port } = request;
    const origin = `${protocol}//${hostname}${port ? `:${port}` : ''}`;
    const route = await ensure(this.#routes, origin, () => this.#routeTo(new URL(origin)));
    return route.handle(request, options);
  };

  close(): void {
    for (const route of this.#routes.values()) {
      route.then((handler) => handler.destroy()).catch(() => {});
    }
  }

  async #routeTo(origin: URL): Promise<NodeHttpHandler> {
    const proxy = await environmentProxy(origin).catch((error: unknown) => {
      throw new PollFailure('RequestFailed', messageOf(error));
    });
    const agent = proxy && (await tunnellingAgent(proxy));
    return new NodeHttpHandler({
      httpAgent: agent,
      httpsAgent: agent,
      // For the credential chain's own requests, such as IRSA's, which take no signal.
      requestTimeout: this.#timeoutMs,
      throwOnRequestTimeout: true,
    });
  }
}
