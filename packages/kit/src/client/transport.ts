import type { IncomingMessage } from 'node:http';
import type https from 'node:https';
import { urlToHttpOptions } from 'node:url';
import { formatDuration } from '../api/time.ts';
import { messageOf } from '../api/text.ts';
import type { Connection } from './connection.ts';
import type { Credentials } from './credentials.ts';
import { Deadline } from './deadline.ts';
import { ApiError, hasStatus, TransportError } from './errors.ts';
import {
  Fenced,
  parseJson,
  queryString,
  responseTo,
  textOf,
  warningsOf,
  type Exchange,
  type Query,
} from './http.ts';
import { Pool } from './pool.ts';
import { retryDelay } from './retry.ts';
import { serialize } from './serialize.ts';
import { abortable, onAbort, pause, sharedAbortController } from './waiting.ts';

/** What every request accepts. */
export interface RequestOptions {
  /** Ends the request, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** The deadline, retries included. For a watch it covers only opening it. Default: 30 s. */
  readonly timeoutMs?: number | undefined;
  /** Stops the deadline while a plugin signs in. Default: true for a watch, or with no `timeoutMs`. */
  readonly waitsForSignIn?: boolean | undefined;
  /** Called once for each attempt, on its open socket. It is sent at once, unless this throws. */
  readonly fence?: (() => void) | undefined;
}

/** A request for any path. */
export interface Request extends RequestOptions {
  readonly method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  readonly path: string;
  readonly query?: Query;
  readonly body?: unknown;
  /** Default: JSON. */
  readonly contentType?: string;
  /** Default: JSON. */
  readonly accept?: string | undefined;
}

/** Hooks into every request. */
export interface TransportOptions {
  /** Names the program in the server's audit log. Default: `deckhands`. */
  readonly userAgent?: string;
  /** Called after each attempt that no fence stopped. `code` is absent if no answer came. */
  readonly onResponse?: (attempt: { method: string; host: string; code?: number }) => void;
  /** Called with each of the server's warnings, such as for a deprecated version or an unknown field. */
  readonly onWarning?: (warning: string) => void;
}

/** A request's deadline, unless it has its own. */
export const DEFAULT_TIMEOUT_MS = 30_000;

type Reader<T> = (response: IncomingMessage) => Promise<T>;

/** Sends requests over reused connections, with credentials, deadlines and safe retries. */
export class Transport {
  readonly #connection: Connection;
  readonly #options: TransportOptions;
  readonly #closed = sharedAbortController();
  readonly #server: Pick<https.RequestOptions, 'protocol' | 'hostname' | 'port' | 'path'>;
  #pool: Pool | undefined;

  constructor(connection: Connection, options: TransportOptions) {
    this.#connection = connection;
    this.#options = options;
    const { server } = connection;
    const { protocol, hostname, port } = urlToHttpOptions(server);
    this.#server = { protocol, hostname, port, path: server.pathname.replace(/\/+$/, '') };
  }

  /** Sends a request and parses the answer. */
  json(request: Request): Promise<unknown> {
    return this.#send(request, async (response): Promise<unknown> => {
      const body = await textOf(response);
      const parsed = parseJson(body);
      if (parsed === body) throw new Error('the answer is not JSON');
      return parsed;
    });
  }

  /** Sends a request and returns the answer as soon as it begins. The caller must destroy it. */
  async stream(request: Request): Promise<IncomingMessage> {
    const response = await this.#send(request, async (opened) => opened);
    const stops = [request.signal, this.#closed.signal].map((signal) =>
      onAbort(signal, () => response.destroy()),
    );
    return response.once('close', () => stops.forEach((stop) => stop()));
  }

  /** Stops using the present connections. When one has died silently, its siblings often have. */
  retireConnections(): void {
    void this.#pool?.retire();
    this.#pool = undefined;
  }

  /** Ends every request and connection. */
  close(): void {
    this.#closed.abort(new TransportError('The client is closed'));
    this.retireConnections();
  }

  async #send<T>(request: Request, read: Reader<T>): Promise<T> {
    const { method, path, fence, timeoutMs = DEFAULT_TIMEOUT_MS } = request;
    const { waitsForSignIn = request.timeoutMs === undefined } = request;
    // As text, a body would take the headers with it into UTF-8.
    const body = request.body === undefined ? undefined : Buffer.from(serialize(request.body));
    const controller = new AbortController();
    const { signal } = controller;
    let awaited = 'answer';
    const deadline = new Deadline(timeoutMs, (waitedMs) => {
      this.retireConnections();
      const message = `${method} ${path} got no ${awaited} within ${formatDuration(waitedMs)}`;
      controller.abort(new TransportError(message));
    });
    const stops = [request.signal, this.#closed.signal].map((outer) =>
      onAbort(outer, () => controller.abort(outer?.reason)),
    );
    try {
      for (let attempts = 1; ; attempts++) {
        signal.throwIfAborted();
        let credentials = this.#connection.credentials.current();
        if (credentials instanceof Promise) {
          awaited = 'credentials';
          const signIn = abortable(credentials, signal);
          credentials = await (waitsForSignIn ? deadline.pausedFor(signIn) : signIn);
          awaited = 'answer';
        }
        const result = await this.#attempt(request, { body, fence, signal }, credentials, read);
        if ('value' in result) return result.value;
        signal.throwIfAborted();
        const delay = retryDelay({ ...result, method, attempts });
        if (delay === undefined || delay >= deadline.remainingMs) throw result.error;
        await pause(delay, signal);
      }
    } finally {
      deadline.clear();
      for (const stop of stops) stop();
    }
  }

  async #attempt<T>(
    request: Request,
    exchange: Exchange,
    credentials: Credentials,
    read: Reader<T>,
  ): Promise<{ value: T } | { error: Error; retryAfter?: string | undefined }> {
    const { server, proxy, credentials: source } = this.#connection;
    const options = await this.#httpOptions(request, credentials);
    const what = `${request.method} ${request.path}`;

    let code: number | undefined;
    let wasFenced = false;
    try {
      const response = await responseTo(options, exchange);
      code = response.statusCode ?? 0;
      for (const warning of warningsOf(response)) this.#options.onWarning?.(warning);
      if (code >= 200 && code < 300) return { value: await read(response) };

      const error = new ApiError(code, parseJson(await textOf(response)), what);
      if (hasStatus(error, 401)) source.refused(credentials);
      return { error, retryAfter: response.headers['retry-after'] };
    } catch (cause) {
      if (cause instanceof Fenced) {
        wasFenced = true;
        throw cause.cause;
      }
      const route = proxy ? `${server.host} through the proxy ${proxy.host}` : server.host;
      const message = `${what} to ${route} failed: ${messageOf(cause)}`;
      return { error: new TransportError(message, { cause }) };
    } finally {
      if (!wasFenced)
        this.#options.onResponse?.({ method: request.method, host: server.host, code });
    }
  }

  #newPool(credentials: Credentials): Pool {
    try {
      return new Pool(this.#connection, credentials);
    } catch (error) {
      // A certificate and key that were read in mid-rotation may not match, so read them again.
      this.#connection.credentials.refused(credentials);
      throw error;
    }
  }

  async #httpOptions(request: Request, credentials: Credentials): Promise<https.RequestOptions> {
    if (this.#pool?.serves(credentials) === false) this.retireConnections();
    const { agent } = (this.#pool ??= this.#newPool(credentials));
    const { protocol, hostname, port, path } = this.#server;
    // As in kubectl, credentials never travel in the clear.
    const authorization = protocol === 'https:' && credentials.authorization;
    return {
      protocol,
      hostname,
      port,
      method: request.method,
      path: `${path}${request.path}${queryString(request.query)}`,
      agent: await agent,
      headers: {
        ...this.#connection.headers,
        ...(authorization && { authorization }),
        ...(request.body !== undefined && { 'content-type': request.contentType ?? JSON_TYPE }),
        accept: request.accept ?? JSON_TYPE,
        'user-agent': this.#options.userAgent ?? 'deckhands',
      },
    };
  }
}

const JSON_TYPE = 'application/json';
