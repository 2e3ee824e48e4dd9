import type { IncomingMessage } from 'node:http';
import { textAt, trusted, valueAt } from '../api/json.ts';
import { ApiError } from './errors.ts';
import { readStream, type StreamOptions } from './read-stream.ts';

/** One event of a watch. A bookmark only says how far the watch has come. */
export type WatchEvent<T> =
  | { readonly type: 'ADDED' | 'MODIFIED' | 'DELETED'; readonly object: T }
  | { readonly type: 'BOOKMARK'; readonly object: { metadata: { resourceVersion: string } } };

/** How long a watch lasts by default. It varies, so that watches do not all reopen together. */
export function usualWatchSeconds(): number {
  return 25 + Math.round(Math.random() * 10);
}

/** The events of a watch response. It ends when the server does, and throws if the watch breaks. */
export function watchEvents<T>(
  response: IncomingMessage,
  options: StreamOptions,
): AsyncGenerator<WatchEvent<T>> {
  return readStream(response, { what: 'watch', split: lines, parse: parseEvent<T> }, options);
}

/** Splits text into lines. `readline` would also split at U+2028, which JSON strings may hold. */
export async function* lines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const parts = chunk.split('\n');
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop() ?? '';
    for (const line of parts) if (line) yield line;
  }
  if (unfinished) throw new Error('it ended in the middle of an event');
}

function parseEvent<T>(line: string): WatchEvent<T> {
  let event: unknown;
  try {
    event = JSON.parse(line);
  } catch {
    // The parser's own message would quote the line, which may hold a Secret.
    throw new Error('an event is not JSON');
  }
  const object = valueAt(event, ['object']);
  if (textAt(event, ['type']) === 'ERROR') {
    throw new ApiError(Number(valueAt(object, ['code']) ?? 500), object, 'The watch');
  }
  if (!textAt(object, ['metadata', 'resourceVersion'])) throw new Error('an event has no object');
  return trusted(event);
}
