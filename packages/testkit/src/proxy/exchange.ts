import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { failureStatus, type Answer, type Effect, type Rule } from './faults.ts';
import type { ProxiedRequest } from './requests.ts';

/** What an exchange needs from the proxy. */
export interface Route {
  /** The oldest fault of this type that applies to the request. It counts as hit. */
  claim(type: Effect['type']): Rule | undefined;
  /** Sends the request to the API server. */
  forward(): Promise<IncomingMessage>;
  /** Settles when the client's connection is not frozen. */
  thawed(): Promise<unknown>;
}

/** One request and its reply, on their way through the faults. */
export class Exchange {
  readonly request: ProxiedRequest;
  readonly #response: ServerResponse;
  readonly #route: Route;
  readonly #eventRules: Rule[] = [];
  #upstream: IncomingMessage | undefined;
  /** The queue of writes to the client. */
  #delivery: Promise<unknown> = Promise.resolve();
  #streaming = false;

  constructor(request: ProxiedRequest, response: ServerResponse, route: Route) {
    this.request = request;
    this.#response = response;
    this.#route = route;
    response.once('close', () => {
      request.open = false;
      request.endedAt = performance.now();
      this.#upstream?.destroy();
    });
  }

  /** Whether this is a watch whose events are flowing. */
  get streaming(): boolean {
    return this.#streaming && this.request.open;
  }

  /** Carries the request to the API server and the reply back. Never rejects. */
  async run(): Promise<void> {
    try {
      await this.#route.thawed();
      await this.#route.claim('holdRequest')?.cleared;
      const effect = this.#route.claim('answer')?.effect;
      if (effect?.type === 'answer') this.answer(effect.answer);
      else await this.#relay(await this.#route.forward());
    } catch {
      // The client sees a broken connection, as it would without the proxy.
      this.#deliver(() => this.#response.writableEnded || this.#response.destroy());
    }
  }

  /** Replies without asking the API server. */
  answer({ status, headers, body }: Answer): void {
    this.request.status = status;
    this.#deliver(() =>
      this.#response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(body ?? JSON.stringify(failureStatus(status, `injected fault: ${status}`))),
    );
  }

  /** Applies a fault to the rest of this watch. */
  disturb(rule: Rule): void {
    if (rule.effect.type !== 'expireWatch') return void this.#eventRules.push(rule);
    this.#streaming = false;
    const event = { type: 'ERROR', object: failureStatus(410, 'too old resource version') };
    // Events that are being held are dropped: the client never learns of them.
    void this.#route.thawed().then(() => this.#response.end(`${JSON.stringify(event)}\n`));
  }

  async #relay(upstream: IncomingMessage): Promise<void> {
    const status = upstream.statusCode ?? 502;
    const isStream = this.request.watch && status === 200;
    const body = isStream ? undefined : await buffer(upstream);
    this.#upstream = upstream;
    this.request.status = status;
    if (this.request.method !== 'GET') this.request.reply = body?.toString();

    await this.#route.claim('holdReply')?.cleared;
    await this.#route.thawed();
    if (this.#route.claim('loseReply') || !this.request.open) {
      upstream.destroy();
      this.#response.destroy();
      return;
    }
    const { connection: _, ...headers } = upstream.headers;
    this.#response.writeHead(status, headers);
    if (body) return void this.#response.end(body);

    this.#response.flushHeaders();
    this.#streaming = true;
    const slowStart = this.#route.claim('delayFirstEvents');
    if (slowStart) this.#delivery = endOf(slowStart);
    for (const type of ['holdEvents', 'delayEvents', 'expireWatch'] as const) {
      const rule = this.#route.claim(type);
      if (rule) this.disturb(rule);
    }
    for await (const events of wholeEvents(upstream)) {
      this.#deliver(() => this.#streaming && this.#response.write(events));
    }
    this.#deliver(() => {
      if (this.#streaming) this.#response.end();
      this.#streaming = false;
    });
  }

  /** Runs `write` after earlier writes, once no fault stands in its way. */
  #deliver(write: () => unknown): void {
    this.#delivery = Promise.all([this.#delivery, ...this.#eventRules.map(endOf)])
      .then(() => this.#route.thawed())
      .then(write);
  }
}

/** Settles when a fault lets go of what it takes hold of now. */
function endOf({ effect, cleared }: Rule): Promise<void> {
  if (!('ms' in effect)) return cleared;
  return Promise.race([cleared, sleep(effect.ms, undefined, { ref: false })]);
}

/** Regroups a JSON watch at line ends, so that an injected event never lands inside a real one. */
async function* wholeEvents(upstream: IncomingMessage): AsyncGenerator<Buffer> {
  const isJson = upstream.headers['content-type']?.startsWith('application/json');
  const chunks: AsyncIterable<Buffer> = upstream;
  let pending = Buffer.alloc(0);
  for await (const chunk of chunks) {
    pending = Buffer.concat([pending, chunk]);
    const end = isJson ? pending.lastIndexOf('\n') + 1 : pending.length;
    if (end > 0) yield pending.subarray(0, end);
    pending = pending.subarray(end);
  }
}
