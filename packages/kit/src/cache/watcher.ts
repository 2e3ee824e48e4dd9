// A list and a watch that go on for ever, as a state machine.
import type { Kind } from '../api/kind.ts';
import type { KubeObject } from '../api/object.ts';
import type { Client } from '../client/client.ts';
import type { Resource } from '../client/discovery.ts';
import { hasStatus, isForbidden, KindNotServed } from '../client/errors.ts';
import { backoff, pause } from '../client/waiting.ts';
import type { WatchEvent } from '../client/watch-stream.ts';
import {
  LONGEST_GAP_MS,
  WatchChain,
  WatchGap,
  type Connected,
  type WatcherOptions,
} from './watch-chain.ts';

/** What a {@link watcher} reports. */
export type WatcherEvent<T> =
  | WatchEvent<T>
  /** Whatever the pages up to `LIST_END` do not hold has been deleted. */
  | { readonly type: 'LIST_BEGIN'; readonly resource: Resource }
  | { readonly type: 'LIST_PAGE'; readonly items: T[] }
  | { readonly type: 'LIST_END'; readonly resourceVersion: string }
  | Connected
  /** Changes are not flowing: after a break that should mend at once, or after one that did not. */
  | { readonly type: 'INTERRUPTED' | 'FAILED'; readonly error: unknown };

type State<T extends KubeObject> =
  | { readonly name: 'listing' }
  | { readonly name: 'watching'; readonly chain: WatchChain<T> }
  | { readonly name: 'waiting'; readonly next: State<T> };

// A watch that breaks sooner than this, with nothing to show, is backed off.
const SHORTEST_WATCH_MS = 1000;

/** The longest wait before a missing kind, right or server is tried again. */
export const LONGEST_RETRY_MS = 15_000;

/** Lists a kind and then follows it, through every break, until it is told to stop. */
export async function* watcher<T extends KubeObject>(
  client: Client,
  kind: Kind<T>,
  options: WatcherOptions,
): AsyncGenerator<WatcherEvent<T>> {
  let state: State<T> = { name: 'listing' };
  let failures = 0;
  let gaps = 0;
  let connectedAt: number | undefined;
  let lastError: unknown;

  while (!options.signal.aborted) {
    try {
      switch (state.name) {
        case 'listing': {
          yield { type: 'LIST_BEGIN', resource: await client.resource(kind, options) };
          const began = performance.now();
          let resourceVersion = '';
          for await (const page of client.batches(kind, options)) {
            resourceVersion = page.resourceVersion;
            yield { type: 'LIST_PAGE', items: page.items };
          }
          yield { type: 'LIST_END', resourceVersion };
          // A server that is always slow is given longer each time, or it could never be read.
          const longestGapMs = LONGEST_GAP_MS * Math.max(gaps, 1);
          const start = { resourceVersion, tookMs: performance.now() - began, longestGapMs };
          state = { name: 'watching', chain: new WatchChain(client, kind, options, start) };
          break;
        }
        case 'watching':
          for await (const event of state.chain.next()) {
            if (event.type === 'CONNECTED') {
              connectedAt ??= performance.now();
              gaps = 0;
            } else failures = 0;
            yield event;
          }
          break;
        case 'waiting':
          await pause(backoff(failures, 100, LONGEST_RETRY_MS), options.signal);
          state = state.next;
      }
    } catch (error) {
      if (options.signal.aborted) return;
      if (performance.now() - (connectedAt ?? Infinity) > SHORTEST_WATCH_MS) failures = 0;
      connectedAt = undefined;
      if (error instanceof WatchGap) {
        gaps++;
        yield { type: 'INTERRUPTED', error };
        state = { name: 'listing' };
        continue;
      }
      failures = startsAfresh(error, lastError) ? 1 : failures + 1;
      lastError = error;
      yield { type: isPassing(error, state.name, failures) ? 'INTERRUPTED' : 'FAILED', error };
      const isBroken: boolean = state.name === 'watching' && state.chain.isBroken;
      state = {
        name: 'waiting',
        next: isBroken || needsRelist(error) ? { name: 'listing' } : state,
      };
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

function isPassing(error: unknown, state: State<never>['name'], failures: number): boolean {
  if (hasStatus(error, 410)) return failures <= 3;
  if (error instanceof KindNotServed || isForbidden(error)) return false;
  return state === 'watching' && failures === 1;
}

/** Our version is too old (410) or too new (504) for the server, or the kind has changed. */
function needsRelist(error: unknown): boolean {
  return error instanceof KindNotServed || [404, 410, 504].some((code) => hasStatus(error, code));
}
