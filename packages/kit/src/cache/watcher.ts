// A list and a watch that go on for ever, as a state machine.
import type { Kind } from '../api/kind.ts';
import type { KubeObject } from '../api/object.ts';
import type { Client } from '../client/client.ts';
import type { Resource } from '../client/discovery.ts';
import { hasStatus, isForbidden, KindNotServed } from '../client/errors.ts';
import type { ListOptions, WatchOptions } from '../client/options.ts';
import { backoff, pause } from '../client/waiting.ts';
import type { WatchEvent } from '../client/watch-stream.ts';

/** What a {@link watcher} reports. */
export type WatcherEvent<T> =
  | WatchEvent<T>
  /** Whatever the pages up to `LIST_END` do not hold has been deleted. */
  | { readonly type: 'LIST_BEGIN'; readonly resource: Resource }
  | { readonly type: 'LIST_PAGE'; readonly items: T[] }
  | { readonly type: 'LIST_END'; readonly resourceVersion: string }
  /** Changes are flowing. */
  | { readonly type: 'CONNECTED' }
  /** They are not: after a break that should mend at once, or after one that did not. */
  | { readonly type: 'INTERRUPTED' | 'FAILED'; readonly error: unknown };

/** What to watch. The watcher ends when `signal` aborts. */
export type WatcherOptions = Omit<ListOptions & WatchOptions, 'resourceVersion' | 'timeoutMs'> & {
  readonly signal: AbortSignal;
};

type State =
  | { readonly name: 'listing' }
  | { readonly name: 'watching'; resourceVersion: string }
  | { readonly name: 'waiting'; readonly next: State };

const OPEN_TIMEOUT_MS = 15_000;
// A watch that ends sooner than this, with nothing to show, is a failure and is backed off.
const SHORTEST_WATCH_MS = 1000;

/** The longest wait before a missing kind, right or server is tried again. */
export const LONGEST_RETRY_MS = 15_000;

/** Lists a kind and then follows it, through every break, until it is told to stop. */
export async function* watcher<T extends KubeObject>(
  client: Client,
  kind: Kind<T>,
  options: WatcherOptions,
): AsyncGenerator<WatcherEvent<T>> {
  let state: State = { name: 'listing' };
  let failures = 0;
  let lastError: unknown;

  while (!options.signal.aborted) {
    try {
      switch (state.name) {
        case 'listing': {
          yield { type: 'LIST_BEGIN', resource: await client.resource(kind, options) };
          let resourceVersion = '';
          for await (const page of client.batches(kind, options)) {
            resourceVersion = page.resourceVersion;
            yield { type: 'LIST_PAGE', items: page.items };
          }
          yield { type: 'LIST_END', resourceVersion };
          state = { name: 'watching', resourceVersion };
          break;
        }
        case 'watching': {
          const from = state.resourceVersion;
          const events = await client.watch(kind, {
            ...options,
            resourceVersion: from,
            timeoutMs: Math.min(OPEN_TIMEOUT_MS, 2000 * (options.timeoutSeconds ?? Infinity)),
          });
          const opened = Date.now();
          yield { type: 'CONNECTED' };
          for await (const event of events) {
            state.resourceVersion = event.object.metadata.resourceVersion;
            failures = 0;
            yield event;
          }
          if (state.resourceVersion === from && Date.now() - opened < SHORTEST_WATCH_MS) {
            throw new Error('The server ended the watch at once');
          }
          failures = 0;
          break;
        }
        case 'waiting':
          await pause(backoff(failures, 100, LONGEST_RETRY_MS), options.signal);
          state = state.next;
      }
    } catch (error) {
      if (options.signal.aborted) return;
      failures = startsAfresh(error, lastError) ? 1 : failures + 1;
      lastError = error;
      yield { type: isPassing(error, state, failures) ? 'INTERRUPTED' : 'FAILED', error };
      state = { name: 'waiting', next: needsRelist(error) ? { name: 'listing' } : state };
    }
  }
}

/**
 * Whether a failure should not inherit the long waits before it: a first 410 means that the server
 * is back, and a kind may have been missing for days before something else goes wrong.
 */
export function startsAfresh(error: unknown, lastError: unknown): boolean {
  if (hasStatus(error, 410)) return !hasStatus(lastError, 410);
  return lastError instanceof KindNotServed && !(error instanceof KindNotServed);
}

function isPassing(error: unknown, state: State, failures: number): boolean {
  if (hasStatus(error, 410)) return failures <= 3;
  if (error instanceof KindNotServed || isForbidden(error)) return false;
  return state.name === 'watching' && failures === 1;
}

/** Our version is too old (410) or too new (504) for the server, or the kind has changed. */
function needsRelist(error: unknown): boolean {
  return error instanceof KindNotServed || [404, 410, 504].some((code) => hasStatus(error, code));
}
