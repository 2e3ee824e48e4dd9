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
import { namespacesIn, outOfScope, type Query } from './query.ts';
import { servedKinds } from './served-kinds.ts';
import { SharedWatch, type WatchEnvironment } from './shared-watch.ts';
import { Feeds, type Source } from './source.ts';
import type { Listener, Table } from './table.ts';
import { Tracker } from './tracking.ts';
import type { Unavailable } from './unavailable.ts';
import { keepWhole, viewOf, type Index, type Readable, type SeenOf, type View } from './view.ts';

/** How to make a cache. */
export interface CacheOptions extends WatchEnvironment {
  /** The namespaces to watch. Default: all. */
  readonly namespaces?: readonly string[] | undefined;
}

/**
 * Answers reads from shared watches, which start on first use. A read either is answered or throws
 * `Unavailable`; with a tracker, its reader is woken when the answer changes.
 */
export class Cache {
  /** The namespaces that are watched, or `undefined` for all. */
  readonly namespaces: readonly string[] | undefined;
  readonly #environment: WatchEnvironment;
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
    this.#environment = options;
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
    const table = this.#currentTable(view, namespace, tracker);
    return trusted(table.get(keyText({ namespace, name: key.name }), tracker));
  }

  /** The matching objects, in a stable order. */
  list<R extends Readable>(readable: R, query: Query = {}, tracker?: Tracker): SeenOf<R>[] {
    const view = viewOf(readable);
    const selector = compileSelector(query.selector);
    const names = query.names && new Set(query.names.toSorted());
    const found = this.#namespacesOf(view, query, tracker).flatMap((namespace) => {
      const table = this.#currentTable(view, namespace, tracker);
      if (names && selector.text === '') return table.named(namespace, names, tracker);
      const selected = table.list(namespace, selector, tracker);
      return names ? selected.filter(({ metadata }) => names.has(metadata.name)) : selected;
    });
    return trusted(found);
  }

  /** The objects that an index files under a term. */
  lookup<S extends Identity>(
    index: Index<S>,
    term: string,
    query: Pick<Query, 'namespace'> = {},
    tracker?: Tracker,
  ): S[] {
    const found = this.#namespacesOf(index.view, query, tracker).flatMap((namespace) =>
      this.#currentTable(index.view, namespace, tracker)
        .lookup(index, term, tracker)
        .filter(({ metadata }) => namespace === undefined || metadata.namespace === namespace),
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

  /** Throws unless a view can be read in a namespace. It tracks only that, and no object. */
  require(readable: Readable, namespace: string | undefined, tracker: Tracker): void {
    this.#currentTable(viewOf(readable), namespace, tracker);
  }

  /** Watches a declared kind's view from now on, read or not, and tells `listener` of changes. */
  keep<R extends Readable>(readable: R, listener?: Listener<SeenOf<R>>): void {
    const view = viewOf(readable);
    if (!isDeclared(view.kind)) {
      throw new Error(`To watch ${view.kind.kind} from the start, declare it with externalKind()`);
    }
    const follows = view.kind.scope === 'Namespaced' && view.within.namespace === undefined;
    for (const namespace of (follows && this.namespaces) || [view.within.namespace]) {
      const watch = this.#watch(view, namespace);
      const table = watch.table(view, this.#keeper);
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
    for (const watch of this.#watchesOf(object)) {
      const found = watch.currentTable(keepWhole)?.get(keyText(object.metadata));
      if (found?.apiVersion === object.apiVersion) return trusted(found);
    }
    return undefined;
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

  #currentTable(view: View, namespace: string | undefined, tracker: Tracker | undefined): Table {
    const watched = view.within.namespace === undefined ? this.namespaces : [view.within.namespace];
    if (namespace === '') throw new Error('A namespace cannot be empty');
    if (namespace && watched && !watched.includes(namespace)) {
      throw outOfScope(view, `the namespace "${namespace}" is not watched`);
    }
    const watch = this.#watch(view, watched && namespace);
    this.#refuseInline(view, watch, tracker);
    const table = watch.table(view, tracker);
    watch.availability.require(tracker);
    return table;
  }

  #refuseInline({ kind, project }: View, watch: SharedWatch, tracker: Tracker | undefined): void {
    this.#inline.noteRead(project, tracker);
    if (watch.has(project) || !this.#inline.isInline(project, String(project), tracker)) return;
    throw new Error(
      `A view of ${kind.kind} has a new function on every run; declare it at module level`,
    );
  }

  #watch({ kind, within }: View, namespace: string | undefined): SharedWatch {
    this.#requireOpen();
    const selector = within.selector && compileSelector(within.selector).text;
    const key = `${kindKey(kind)} ${namespace ?? ''} ${within.name ?? ''} ${selector ?? ''}`;
    const forget = (): boolean => this.#watches.delete(key);
    return ensure(
      this.#watches,
      key,
      () => new SharedWatch(kind, { ...within, namespace }, this.#environment, forget),
    );
  }

  #watchesOf(object: Reference): SharedWatch[] {
    const { group, kind } = kindOf(object);
    return [...this.#watches.values()].filter(
      (watch) => watch.kind.kind === kind && watch.kind.group === group,
    );
  }

  #requireOpen(): void {
    if (this.#isClosed) throw new Error('The cache is closed');
  }
}
