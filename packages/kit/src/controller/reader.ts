// The two ways to read, and what they have in common.
import type { Frozen } from '../api/json.ts';
import type { Kind, ObjectOf } from '../api/kind.ts';
import type { Identity, Key } from '../api/object.ts';
import type { Query } from '../cache/query.ts';
import type { Source } from '../cache/source.ts';
import type { Unavailable } from '../cache/unavailable.ts';
import type { Index, Readable, SeenOf, View } from '../cache/view.ts';
import type { AllResources, Resource } from '../client/discovery.ts';
import type { GetOptions, ListOptions } from '../client/options.ts';
import type { Access } from './access.ts';

/** The cache or the server, for a query that is written once. Await each of its answers. */
export interface Reader {
  get<R extends Readable>(readable: R, key: string | Key): Awaitable<ReadOf<R> | undefined>;
  list<R extends Readable>(readable: R, query?: Query): Awaitable<ReadOf<R>[]>;
  resource(kind: Kind): Awaitable<Resource>;
  /**
   * Runs reads, and returns an `Unavailable` instead of throwing it. `NotSynced` is no answer at
   * all, so it still ends the run, which starts again as soon as there is one.
   */
  attempt<T>(read: () => Promise<T>): Promise<T | Unavailable>;
  attempt<T>(read: () => T): T | Unavailable;
  /** Reads from the server itself. */
  readonly live: LiveReads;
  /** The namespaces given with `--namespace`, or `undefined` for all. */
  readonly namespaces: readonly string[] | undefined;
}

/** A value from the cache, or a promise of one from the server. */
export type Awaitable<T> = T | Promise<T>;

/** What either reader gives for a view or kind. */
export type ReadOf<R> = SeenOf<R> | LiveOf<R>;

/**
 * Reads from the cache. Each is remembered, and the reconciler runs again when its answer changes.
 * `undefined` and an empty list mean confirmed absence; anything else throws `Unavailable`.
 */
export interface Reads extends Reader {
  /** One object. A bare name is looked up in the view's namespace, or else this object's. */
  get<R extends Readable>(readable: R, key: string | Key): SeenOf<R> | undefined;
  /** The matching objects, in a stable order. */
  list<R extends Readable>(readable: R, query?: Query): SeenOf<R>[];
  /** The objects that an index files under a term. */
  lookup<S extends Identity>(index: Index<S>, term: string, query?: Pick<Query, 'namespace'>): S[];
  /** The latest value from a source outside Kubernetes. */
  read<Q, Value>(source: Source<Q, Value>, query: Q): Frozen<Value>;
  /** How the server serves a kind, such as whether it is namespaced. It starts no watch. */
  resource(kind: Kind): Resource;
  /** Says which right is missing for some requests, if any. A new one is noticed within 15 s. */
  missingRight(access: Access): string | undefined;
}

/**
 * Consistent, untracked reads. A kind gives whole objects, and a view what it would in the cache. A
 * failure throws `Unavailable`, and has the run tried again.
 */
export interface LiveReads extends Reader {
  get<R extends Readable>(
    readable: R,
    key: string | Key,
    options?: Pick<GetOptions, 'metadataOnly' | 'timeoutMs'>,
  ): Promise<LiveOf<R> | undefined>;
  list<R extends Readable>(readable: R, query?: LiveQuery): Promise<LiveOf<R>[]>;
  resource(kind: Kind): Promise<Resource>;
  /** Every kind that the server serves. */
  resources(): Promise<AllResources>;
  missingRight(access: Access): Promise<string | undefined>;
}

/** Which objects a live list covers. `timeoutMs` applies to each request. */
export type LiveQuery = Query & Pick<ListOptions, 'metadataOnly' | 'fieldSelector' | 'timeoutMs'>;

/** What a live read of a view or kind returns. */
export type LiveOf<R> = R extends View ? SeenOf<R> : ObjectOf<R>;
