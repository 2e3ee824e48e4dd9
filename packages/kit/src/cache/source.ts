// State from outside Kubernetes, tracked as a view is.
import { isDeepStrictEqual } from 'node:util';
import { ensure } from '../api/collections.ts';
import { freeze, trusted, type Frozen } from '../api/json.ts';
import { messageOf } from '../api/text.ts';
import { pause, sharedAbortController } from '../client/waiting.ts';
import { Availability } from './availability.ts';
import { InlineGuard } from './inline-guard.ts';
import { Topic, type Tracker } from './tracking.ts';
import { Unavailable } from './unavailable.ts';

/** Where a source puts what it learns about one query. */
export interface Feed<Value> {
  /** Aborts once nobody reads the query any more. */
  readonly signal: AbortSignal;
  /** Gives readers a value. They wake only if it differs from the last. */
  publish(value: Value): void;
  /** Makes reads throw `Unavailable` until the next value. */
  fail(error: unknown): void;
  /** Says that there is nothing left to follow, so the feed closes with its last reader. */
  stopLingering(): void;
}

/** State that is followed outside `reconcile`. Reads wait for the first value or failure. */
export interface Source<Query, Value> {
  /** Names it in logs and messages. */
  readonly name: string;
  /** Queries with the same key share one feed. Default: the query as JSON. */
  key?(query: Query): string;
  /** How long a query is followed after its last reader has gone. Default: 0. */
  readonly lingerMs?: number;
  /** Starts following a query, on its first read. If it throws, the feed fails. */
  open(query: Query, feed: Feed<Value>): void | Promise<void>;
}

/** How to poll. */
export interface PollOptions<Query, Value> extends Omit<Source<Query, Value>, 'open'> {
  /** The wait between the end of one fetch and the next. */
  readonly everyMs: number;
  fetch(query: Query, signal: AbortSignal): Promise<Value>;
}

/** A source that fetches each query on a timer. To batch queries, write a {@link Source}. */
export function polled<Query, Value>(options: PollOptions<Query, Value>): Source<Query, Value> {
  return {
    ...options,
    async open(query, feed) {
      while (!feed.signal.aborted) {
        try {
          feed.publish(await options.fetch(query, feed.signal));
        } catch (error) {
          feed.fail(error);
        }
        await pause(options.everyMs, feed.signal);
      }
    },
  };
}

class OpenFeed implements Feed<unknown> {
  readonly availability: Availability;
  readonly readers: Topic;
  value: unknown;
  readonly #name: string;
  readonly #open = sharedAbortController();

  constructor({ name, lingerMs }: Source<never, unknown>, onClose: () => void) {
    this.#name = name;
    this.availability = new Availability(name);
    this.readers = new Topic(() => this.close(), lingerMs);
    this.signal.addEventListener('abort', onClose);
  }

  get signal(): AbortSignal {
    return this.#open.signal;
  }

  publish(value: unknown): void {
    const wasReadable = !this.availability.problem;
    if (!isDeepStrictEqual(this.value, value)) {
      this.value = freeze(value);
      if (wasReadable) this.readers.notify({ cause: `${this.#name} changed` });
    }
    this.availability.recover();
  }

  fail(cause: unknown): void {
    const message = `Cannot read ${this.#name}: ${messageOf(cause)}`;
    this.availability.fail(
      cause instanceof Unavailable ? cause : new Unavailable('Disconnected', message, { cause }),
    );
  }

  stopLingering(): void {
    this.readers.stopLingering();
  }

  close(): void {
    this.#open.abort();
  }
}

/** The feeds that are open now. */
export class Feeds {
  readonly #feeds = new Map<object, Map<string, OpenFeed>>();
  readonly #inline = new InlineGuard();

  read<Query, Value>(source: Source<Query, Value>, query: Query, tracker?: Tracker): Frozen<Value> {
    this.#inline.noteRead(source, tracker);
    const key = source.key?.(query) ?? JSON.stringify(query);
    const feed = this.#feeds.get(source)?.get(key) ?? this.#open(source, query, key, tracker);
    tracker?.track(feed.readers);
    feed.availability.require(tracker);
    return trusted(feed.value);
  }

  close(): void {
    for (const feeds of this.#feeds.values()) for (const feed of feeds.values()) feed.close();
  }

  #open<Query>(
    source: Source<Query, unknown>,
    query: Query,
    key: string,
    tracker: Tracker | undefined,
  ): OpenFeed {
    const feeds = ensure(this.#feeds, source, () => new Map<string, OpenFeed>());
    const feed = new OpenFeed(source, () => {
      feeds.delete(key);
      if (feeds.size === 0) this.#feeds.delete(source);
    });
    feeds.set(key, feed);
    const open = async (): Promise<void> => source.open(query, feed);
    open().catch((error: unknown) => feed.fail(error));
    if (feed.availability.problem && this.#inline.isInline(source, source.name, tracker)) {
      feed.close();
      throw new Error(
        `The source "${source.name}" is new on every run; declare it at module level`,
      );
    }
    return feed;
  }
}
