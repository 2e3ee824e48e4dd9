// What a watch proves. Its headers come before the events that it replays, and a bookmark says only
// how far one server's own cache has come. A server also ends a watch cleanly when it shuts down or
// gives up on a slow reader, and takes one from a version that it has not reached without a word.
// So only a list shows the present, and only watches that follow it with no gap keep showing it.
import type { Kind } from '../api/kind.ts';
import type { KubeObject } from '../api/object.ts';
import type { Client } from '../client/client.ts';
import type { ListOptions, WatchOptions } from '../client/options.ts';
import type { RequestOptions } from '../client/transport.ts';
import { onAbort } from '../client/waiting.ts';
import { usualWatchSeconds, type WatchEvent } from '../client/watch-stream.ts';
import { isNewer } from './versions.ts';

/** What to watch. It ends when `signal` aborts. */
export type WatcherOptions = Omit<ListOptions & WatchOptions, 'resourceVersion' | 'timeoutMs'> & {
  readonly signal: AbortSignal;
};

/** Changes are flowing, and those from before have all been reported. */
export interface Connected {
  readonly type: 'CONNECTED';
  /** The `performance.now()` at which that no longer holds, unless it has been said again. */
  readonly until: number;
}

/** The longest time between two watches. It is too short for a restore of etcd to hide in. */
export const LONGEST_GAP_MS = 2000;
/** A list shows the moment at which it began, so after these times a watch has some catching up to do. */
const SLOW_LIST_MS = 1500;
const SLOW_FIRST_WATCH_MS = 500;
const OPEN_TIMEOUT_MS = 15_000;
/** The server's clock may run a little faster than ours. */
const EARLIEST_END = 0.98;

/** A watch opened too long after the list or the watch before it. */
export class WatchGap extends Error {
  override readonly name = 'WatchGap';
}

/** The list from which a chain starts. It has just ended. */
export interface ChainStart {
  readonly resourceVersion: string;
  readonly tookMs: number;
  /** The longest gap until the chain is connected. */
  readonly longestGapMs: number;
}

/** The watches that follow one list, each of which takes up where the last one ended. */
export class WatchChain<T extends KubeObject> {
  /** Only a new list can mend it. A watch that never opened breaks nothing, and can be tried again. */
  isBroken = false;
  readonly #client: Client;
  readonly #kind: Kind<T>;
  readonly #options: WatcherOptions;
  #version: string;
  #stage: 'listed' | 'behind' | 'caught up';
  #longestGapMs: number;
  /** When the list or the last watch was due to end. A late end counts towards the gap. */
  #dueAt = performance.now();
  #wasSilent = false;

  constructor(client: Client, kind: Kind<T>, options: WatcherOptions, start: ChainStart) {
    this.#client = client;
    this.#kind = kind;
    this.#options = options;
    this.#version = start.resourceVersion;
    this.#stage = start.tookMs > SLOW_LIST_MS ? 'behind' : 'listed';
    this.#longestGapMs = start.longestGapMs;
  }

  /** The events of the next watch. */
  async *next(): AsyncGenerator<WatchEvent<T> | Connected> {
    const link = new AbortController();
    const stopListening = onAbort(this.#options.signal, () => link.abort());
    try {
      yield* this.#stage === 'behind' ? this.#catchUp(link.signal) : this.#follow(link.signal);
    } finally {
      stopListening();
      link.abort();
    }
  }

  async *#follow(signal: AbortSignal): AsyncGenerator<WatchEvent<T> | Connected> {
    // A quiet kind looks the same as a server that has not reached our version.
    if (this.#wasSilent) await this.#latestVersion();
    const seconds = this.#options.timeoutSeconds ?? usualWatchSeconds();
    const { events, gapMs } = await this.#open(seconds, signal);
    if (this.#stage === 'listed' && gapMs > SLOW_FIRST_WATCH_MS) {
      this.#stage = 'behind';
      this.#dueAt = performance.now();
      return;
    }
    this.#stage = 'caught up';
    this.#longestGapMs = LONGEST_GAP_MS;
    yield { type: 'CONNECTED', until: this.#dueAt + LONGEST_GAP_MS };
    const from = this.#version;
    yield* events;
    this.#wasSilent = this.#version === from;
  }

  /** A short watch. It has caught up if it reaches the server's version, or has nothing to replay. */
  async *#catchUp(signal: AbortSignal): AsyncGenerator<WatchEvent<T>> {
    const from = this.#version;
    const latest = await this.#latestVersion();
    yield* (await this.#open(1, signal)).events;
    if (this.#version === from || !isNewer(latest, this.#version)) this.#stage = 'caught up';
  }

  async #open(
    timeoutSeconds: number,
    signal: AbortSignal,
  ): Promise<{ events: AsyncIterable<WatchEvent<T>>; gapMs: number }> {
    const sentAt = performance.now();
    const events = await this.#client.watch(this.#kind, {
      ...this.#options,
      signal,
      resourceVersion: this.#version,
      timeoutSeconds,
      ...this.#deadline(),
    });
    const gapMs = performance.now() - this.#dueAt;
    if (gapMs > this.#longestGapMs) throw new WatchGap('The watch opened too late to resume');
    this.#dueAt = performance.now() + timeoutSeconds * 1000;
    return { events: this.#read(events, sentAt + timeoutSeconds * 1000 * EARLIEST_END), gapMs };
  }

  async *#read(
    events: AsyncIterable<WatchEvent<T>>,
    earliestEnd: number,
  ): AsyncGenerator<WatchEvent<T>> {
    // Until it has run its whole time.
    this.isBroken = true;
    for await (const event of events) {
      this.#version = event.object.metadata.resourceVersion;
      yield event;
    }
    if (performance.now() < earliestEnd) throw new Error('The server ended the watch early');
    this.isBroken = false;
  }

  /** Asks for one object's metadata. Throws if the server's version is older than ours. */
  async #latestVersion(): Promise<string> {
    // Without the selector, the server need not search for a match.
    const { selector: _, ...options } = this.#options;
    const one = { ...options, pageSize: 1, metadataOnly: true, ...this.#deadline() };
    for await (const { resourceVersion } of this.#client.pages(this.#kind, one)) {
      if (!isNewer(this.#version, resourceVersion)) return resourceVersion;
      break;
    }
    this.isBroken = true;
    throw new Error("The server's resourceVersions have gone back");
  }

  #deadline(): RequestOptions {
    const timeoutMs = Math.min(OPEN_TIMEOUT_MS, 2000 * (this.#options.timeoutSeconds ?? Infinity));
    return { timeoutMs, waitsForSignIn: true };
  }
}
