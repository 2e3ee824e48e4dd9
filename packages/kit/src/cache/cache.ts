import { ensure } from '../api/collections.ts';
import { trusted, type Frozen } from '../api/json.ts';
import { isDeclared, kindKey, kindOf, type Kind } from '../api/kind.ts';
import {
  keyText,
  type Identity,
  type Key,
  type KubeObject,
  type Reference,
} from '../api/object.ts';
import { compileSelector } from '../api/selector.ts';
import type { Resource } from '../client/discovery.ts';
import { wasRemoved } from '../client/lifecycle.ts';
import { InlineGuard } from './inline-guard.ts';
import { Pace } from './pace.ts';
import { namespacesIn, outOfScope, type Query } from './query.ts';
import { Scope, type Interest } from './scope.ts';
import { servedKinds } from './served-kinds.ts';
import {
  IDLE_MS,
  SharedWatch,
  type Extent,
  type Siblings,
  type WatchEnvironment,
} from './shared-watch.ts';
import { Feeds, type Source } from './source.ts';
import type { Listener } from './table.ts';
import { Tracker } from './tracking.ts';
import type { Unavailable } from './unavailable.ts';
import {
  viewOf,
  type Index,
  type Projection,
  type Readable,
  type SeenOf,
  type View,
} from './view.ts';

const MAX_VIEWS = 32;
/** A list of more names than this, counted in each of its namespaces, reads those whole. */
const MOST_NAMED_READS = 256;
const EVERYTHING = compileSelector();

/** How to make a cache. */
export interface CacheOptions extends WatchEnvironment {
  /** The namespaces to watch. Default: all. */
  readonly namespaces?: readonly string[] | undefined;
}

/**
 * Answers reads from shared watches, which start on first use and reach no further than the reads.
 * A read either is answered or throws `Unavailable`; with a tracker, its reader is woken when the
 * answer changes.
 */
export class Cache {
  /** The namespaces that are watched, or `undefined` for all. */
  readonly namespaces: readonly string[] | undefined;
  readonly #environment: Siblings;
  /** The widest scope of each view, by its extent and then its function. */
  readonly #roots = new Map<string, Map<Projection, Scope>>();
  readonly #watches = new Map<string, SharedWatch>();
  readonly #feeds = new Feeds();
  readonly #inline = new InlineGuard();
  readonly #servedKinds: Source<Kind, Resource>;
  /** Never released, so what it tracks is kept for as long as the cache is. */
  readonly #keeper = new Tracker(() => {});
  readonly #kept = new Set<SharedWatch>();
  #isClosed = false;

  constructor(options: CacheOptions) {
    this.namespaces = options.namespaces && [...new Set(options.namespaces)];
    this.#environment = { ...options, paces: { start: new Pace(10), retry: new Pace(100) } };
    this.#servedKinds = servedKinds(options);
  }

  /** An object, or `undefined` if it does not exist. A cluster-scoped kind ignores the namespace. */
  get<R extends Readable>(readable: R, key: Key, tracker?: Tracker): SeenOf<R> | undefined {
    const view = viewOf(readable);
    const isNamespaced = this.#isNamespaced(view.kind, tracker);
    const namespace = isNamespaced ? (key.namespace ?? view.within.namespace) : undefined;
    if (isNamespaced && !namespace)
      throw new Error(`Reading a ${view.kind.kind} needs a namespace`);
    if (view.within.name !== undefined && view.within.name !== key.name) {
      throw outOfScope(view, `only "${view.within.name}" is watched`);
    }
    const table = this.#want(view, { namespace, name: key.name }, tracker).table(tracker);
    return trusted(table.get(keyText({ namespace, name: key.name }), tracker));
  }

  /** The matching objects, in a stable order. */
  list<R extends Readable>(readable: R, query: Query = {}, tracker?: Tracker): SeenOf<R>[] {
    const view = viewOf(readable);
    const selector = compileSelector(query.selector);
    const names = query.names && [...new Set(query.names)].toSorted();
    const namespaces = this.#namespacesOf(view, query, tracker);
    const isFew = namespaces.length * (names?.length ?? 0) <= MOST_NAMED_READS;
    // All are wanted before any is read, so that they sync side by side.
    const parts = namespaces.flatMap((namespace) => {
      const want = (name?: string): Scope =>
        this.#want(view, { namespace, name, selector }, tracker);
      const shared = names && isFew ? undefined : want();
      return (names ?? [undefined]).map((name) => ({
        namespace,
        name,
        scope: shared ?? want(name),
      }));
    });
    const found = parts.flatMap(({ namespace, name, scope }) =>
      name === undefined
        ? scope.table(tracker).list(namespace, selector, tracker)
        : scope.table(tracker).named(namespace, name, selector, tracker),
    );
    return trusted(found);
  }

  /** The objects that an index files under a term. */
  lookup<S extends Identity>(
    index: Index<S>,
    term: string,
    query: Pick<Query, 'namespace'> = {},
    tracker?: Tracker,
  ): S[] {
    const found = this.#namespacesOf(index.view, query, tracker)
      .map((namespace) => ({ namespace, scope: this.#want(index.view, { namespace }, tracker) }))
      .flatMap(({ namespace, scope }) =>
        scope.table(tracker).lookup(namespace, index, term, tracker),
      );
    return trusted(found);
  }

  /** A source's latest value for a query. */
  read<Q, Value>(source: Source<Q, Value>, query: Q, tracker?: Tracker): Frozen<Value> {
    this.#requireOpen();
    return this.#feeds.read(source, query, tracker);
  }

  /** How the server serves a kind. It starts no watch. */
  resource(kind: Kind, tracker?: Tracker): Resource {
    return this.read(this.#servedKinds, kind, tracker);
  }

  /** Throws unless a view's widest watch of a namespace is current. It tracks only that, and no object. */
  require(readable: Readable, namespace: string | undefined, tracker: Tracker): void {
    const root = this.#rootOver(viewOf(readable), namespace, tracker);
    root.want({ namespace: undefined }, tracker).table(tracker);
  }

  /** Watches a declared kind's view from now on, read or not, and tells `listener` of changes. */
  keep<R extends Readable>(readable: R, listener?: Listener<SeenOf<R>>): void {
    const view = viewOf(readable);
    if (!isDeclared(view.kind)) {
      throw new Error(`To watch ${view.kind.kind} from the start, declare it with externalKind()`);
    }
    const follows = view.kind.scope === 'Namespaced' && view.within.namespace === undefined;
    for (const namespace of (follows && this.namespaces) || [view.within.namespace]) {
      const { watch, table } = this.#root(view, namespace, undefined).keep(this.#keeper);
      this.#kept.add(watch);
      if (listener) table.listen(trusted(listener));
    }
  }

  /** Each kept watch, and what stops it from being read, if anything. */
  health(): { kind: Kind; problem: Unavailable | undefined }[] {
    return [...this.#kept].map(({ kind, availability }) => ({
      kind,
      problem: availability.problem,
    }));
  }

  /** The whole object, if some current watch happens to hold it. It starts and tracks nothing. */
  peek(object: Reference): KubeObject | undefined {
    const watches = this.#watchesOf(object).filter(({ availability }) => !availability.problem);
    // Watches overlap, and the one that woke the caller may be ahead of the others.
    return watches
      .flatMap((watch) => trusted<KubeObject[]>(watch.wholes(object.metadata)))
      .filter(({ apiVersion }) => apiVersion === object.apiVersion)
      .find((found) => !watches.some((watch) => watch.contradicts(found)));
  }

  /** Shows readers a write's response now, without waiting for the watch. */
  recordWrite(object: KubeObject): void {
    if (wasRemoved(object)) return this.recordDeletion(object);
    for (const watch of this.#watchesOf(object)) watch.recordWrite(object);
  }

  /** Shows readers that an object has gone, without waiting for the watch. */
  recordDeletion(object: Reference): void {
    for (const watch of this.#watchesOf(object)) watch.recordDeletion(object);
  }

  /** Stops every watch and source. */
  close(): void {
    this.#isClosed = true;
    for (const watch of this.#watches.values()) watch.stop();
    this.#feeds.close();
  }

  #isNamespaced(kind: Kind, tracker: Tracker | undefined): boolean {
    return isDeclared(kind) ? kind.scope === 'Namespaced' : this.resource(kind, tracker).namespaced;
  }

  #namespacesOf(
    view: View,
    query: Query,
    tracker: Tracker | undefined,
  ): readonly (string | undefined)[] {
    const isNamespaced = this.#isNamespaced(view.kind, tracker);
    const namespaces = namespacesIn(query, view, isNamespaced, this.namespaces);
    if (isNamespaced && this.namespaces && namespaces.includes(undefined)) {
      throw outOfScope(view, 'only some namespaces are watched, and this read covers all');
    }
    return namespaces;
  }

  #want(view: View, interest: Interest, tracker: Tracker | undefined): Scope {
    return this.#rootOver(view, interest.namespace, tracker).want(interest, tracker);
  }

  #rootOver(view: View, namespace: string | undefined, tracker: Tracker | undefined): Scope {
    const watched = view.within.namespace === undefined ? this.namespaces : [view.within.namespace];
    if (namespace === '') throw new Error('A namespace cannot be empty');
    if (namespace && watched && !watched.includes(namespace)) {
      throw outOfScope(view, `the namespace "${namespace}" is not watched`);
    }
    return this.#root(view, watched && namespace, tracker);
  }

  #root(view: View, namespace: string | undefined, tracker: Tracker | undefined): Scope {
    this.#requireOpen();
    const { kind, within, project } = view;
    const selector = within.selector ? compileSelector(within.selector) : EVERYTHING;
    const extent = { namespace, name: within.name, selector };
    const key = watchKey(kind, extent);
    const roots = this.#roots.get(key) ?? new Map<Projection, Scope>();
    this.#inline.noteRead(project, tracker);
    return ensure(roots, project, () => {
      this.#refuseInline(view, roots.size, tracker);
      this.#roots.set(key, roots);
      return new Scope(
        {
          view,
          idleMs: this.#environment.idleMs ?? IDLE_MS,
          watchOf: (part) => this.#watch(kind, part),
          onUnused: () => roots.delete(project) && roots.size === 0 && this.#roots.delete(key),
        },
        extent,
      );
    });
  }

  #refuseInline({ kind, project }: View, views: number, tracker: Tracker | undefined): void {
    if (this.#inline.isInline(project, String(project), tracker)) {
      throw new Error(
        `A view of ${kind.kind} has a new function on every run; declare it at module level`,
      );
    }
    if (views < MAX_VIEWS) return;
    throw new Error(`${kind.kind} has ${MAX_VIEWS} views; declare their functions at module level`);
  }

  #watch(kind: Kind, extent: Extent): SharedWatch {
    const key = watchKey(kind, extent);
    const forget = (): boolean => this.#watches.delete(key);
    const create = (): SharedWatch => new SharedWatch(kind, extent, this.#environment, forget);
    const watch = ensure(this.#watches, key, create);
    // Scopes go on falling idle after that, which can split a watch.
    if (this.#isClosed) watch.stop();
    return watch;
  }

  #watchesOf(object: Reference): SharedWatch[] {
    const { group, kind } = kindOf(object);
    return [...this.#watches.values()].filter(
      (watch) =>
        watch.kind.kind === kind && watch.kind.group === group && watch.spans(object.metadata),
    );
  }

  #requireOpen(): void {
    if (this.#isClosed) throw new Error('The cache is closed');
  }
}

function watchKey(kind: Kind, { namespace, name, selector }: Extent): string {
  return `${kindKey(kind)} ${namespace ?? ''}/${selector.text}=${name ?? ''}`;
}
