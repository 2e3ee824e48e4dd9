// The details of one HTTP exchange.
import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import type { Socket } from 'node:net';
import tls from 'node:tls';
import { onAbort } from './waiting.ts';

/** `node:http`. Importing it would run its getters, which load 4 MiB of WebSocket code. */
export const http: typeof import('node:http') = process.getBuiltinModule('node:http');

/** A request's query. Empty and undefined values are left out. */
export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

/** What is sent once, and what can stop it. */
export interface Exchange {
  readonly body: Buffer | undefined;
  readonly fence: (() => void) | undefined;
  /** It is never let go of, so it must belong to this request alone. */
  readonly signal: AbortSignal;
}

/**
 * Sends a request, and resolves when its answer begins. Connecting can take seconds, so `fence` is
 * called after that, and if it throws nothing is sent.
 */
export function responseTo(
  options: https.RequestOptions,
  { body, fence, signal }: Exchange,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const outgoing = (options.protocol === 'http:' ? http : https).request(options, resolve);
    // Node's own `signal` option costs more, and is not heard while a proxy's tunnel is awaited.
    onAbort(signal, () => {
      reject(signal.reason);
      outgoing.destroy();
    });
    // DELETE would otherwise send its body with no length.
    if (body !== undefined) outgoing.setHeader('content-length', body.length);
    const send = (): void => {
      if (outgoing.destroyed) return;
      try {
        fence?.();
        outgoing.end(body);
      } catch (cause) {
        outgoing.destroy(new Fenced('The request was not sent', { cause }));
      }
    };
    outgoing.on('error', reject);
    // The agent would pass a proxy's refusal off as the server's answer.
    outgoing.on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
      if (statusCode !== 200) outgoing.destroy(new Error(`the proxy answered ${statusCode}`));
    });
    if (!fence) outgoing.end(body);
    else outgoing.once('socket', (socket) => whenConnected(socket, send));
  });
}

/** An answer's whole body. `stream/consumers` takes several times the CPU for a small one. */
export function textOf(response: IncomingMessage): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    response.on('data', (chunk: Buffer) => chunks.push(chunk));
    response.on('end', () => resolve(Buffer.concat(chunks).toString())).on('error', reject);
  });
}

/** A fence stopped a request, for the reason in `cause`. */
export class Fenced extends Error {}

function whenConnected(socket: Socket, next: () => void): void {
  if (socket instanceof tls.TLSSocket && !socket.getFinished()) socket.once('secureConnect', next);
  else if (socket.connecting) socket.once('connect', next);
  else next();
}

/** The query with its question mark, or `''`. */
export function queryString(query: Query = {}): string {
  const pairs = Object.entries(query)
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  return pairs.length > 0 ? `?${pairs.join('&')}` : '';
}

/** The parsed body, or the text itself if it is not JSON, as from a gateway in front. */
export function parseJson(body: string): unknown {
  try {
    return JSON.parse(body);
  } catch {
    return body;
  }
}

/** The text of each warning, which arrives as `299 - "text"`. */
export function warningsOf({ headers: { warning } }: IncomingMessage): string[] {
  if (warning === undefined) return [];
  const quoted = warning.matchAll(/299 \S+ "((?:[^"\\]|\\.)*)"/g);
  return Array.from(quoted, ([, text = '']) =>
    Buffer.from(text.replaceAll(/\\(.)/g, '$1'), 'latin1').toString(),
  );
}
