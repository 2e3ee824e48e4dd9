import { kindText, type Kind } from '../api/kind.ts';
import type { KubeObject, Reference } from '../api/object.ts';
import { compileSelector, type CompiledSelector } from '../api/selector.ts';
import type { Client } from '../client/client.ts';
import type { Resource } from '../client/discovery.ts';
import { nameSelector } from '../client/listing.ts';
import type { Logger } from '../telemetry/log.ts';
import { Availability } from './availability.ts';
import { Store } from './store.ts';
import { Table } from './table.ts';
import { Topic, type Tracker } from './tracking.ts';
import { unavailableFrom } from './unavailable.ts';
import type { Projection, View, Within } from './view.ts';
import { LONGEST_GAP_MS } from './watch-chain.ts';
import { watcher, type WatcherEvent } from './watcher.ts';

/** What watches need from their cache. */
export interface WatchEnvironment {
  readonly client: Client;
  readonly log?: Logger | undefined;
  /** How long a view is kept, and its watch run, with no reader. Default: a minute. */
  readonly idleMs?: number | undefined;
  /** How long the server keeps each watch open. Default: 25 to 35 s. */
  readonly watchTimeoutSeconds?: number | undefined;
}

interface Attached {
  readonly table: Table;
  readonly readers: Topic;
  readonly metadataOnly: boolean;
}

/** How long something unread is kept by default. */
export const IDLE_MS = 60_000;
const MAX_VIEWS = 32;
/** A watch that is up to date has reported every write of ours that is older than this. */
const LONGEST_ECHO_MS = 2 * LONGEST_GAP_MS;

/** The one watch of a kind and scope, which feeds all its views. */
export class SharedWatch {
  readonly kind: Kind;
  readonly availability: Availability;
  readonly #within: Within;
  readonly #selector: CompiledSelector;
  readonly #environment: WatchEnvironment;
  readonly #onUnused: () => void;
  readonly #store: Store;
  readonly #views = new Map<Projection, Attached>();
  #resource: Resource | undefined;
  #running: AbortController | undefined;

  constructor(kind: Kind, within: Within, environment: WatchEnvironment, onUnused: () => void) {
    this.kind = kind;
    this.availability = new Availability(kindText(kind), environment.log);
    this.#within = within;
    this.#selector = compileSelector(within.selector);
    this.#environment = environment;
    this.#onUnused = onUnused;
    this.#store = new Store(kind.kind);
  }

  /** A view's table, which is kept for as long as `tracker` is. It may not be filled yet. */
  table(view: View, tracker: Tracker | undefined): Table {
    const { table, readers } = this.#views.get(view.project) ?? this.#attach(view);
    tracker?.track(readers);
    return table;
  }

  has(project: Projection): boolean {
    return this.#views.has(project);
  }

  /** The table of a projection, if it has one and it is current. */
  currentTable(project: Projection): Table | undefined {
    return this.availability.problem ? undefined : this.#views.get(project)?.table;
  }

  recordWrite(object: KubeObject): void {
    const { namespace, name } = this.#within;
    const { metadata } = object;
    // Only the server can convert between versions.
    if (object.apiVersion !== this.#resource?.apiVersion) return;
    if (namespace && metadata.namespace && namespace !== metadata.namespace) return;
    if (name && name !== metadata.name) return;
    this.#store.recordWrite(object, this.#selector.matches(metadata.labels));
  }

  recordDeletion(object: Reference): void {
    this.#store.recordDeletion(object);
  }

  stop(): void {
    this.#running?.abort();
  }

  #attach({ project, metadataOnly }: View): Attached {
    if (this.#views.size === MAX_VIEWS) {
      throw new Error(
        `${this.kind.kind} has ${MAX_VIEWS} views; declare their functions at module level`,
      );
    }
    const table = new Table(project);
    const detach = (): void => {
      this.#views.delete(project);
      this.#store.tables.delete(table);
      if (this.#views.size > 0) return;
      this.stop();
      this.#onUnused();
    };
    const readers = new Topic(detach, this.#environment.idleMs ?? IDLE_MS);
    const attached = { table, readers, metadataOnly };
    this.#views.set(project, attached);
    this.#store.tables.add(table);
    // Whole objects are not kept, so only a new list can fill a new view.
    this.#listAgain();
    return attached;
  }

  #listAgain(): void {
    this.stop();
    this.availability.suspend();
    void this.#run((this.#running = new AbortController()).signal);
  }

  async #run(signal: AbortSignal): Promise<void> {
    // Views that are attached together share one list.
    await Promise.resolve();
    const { namespace, name, selector } = this.#within;
    const events = watcher(this.#environment.client, this.kind, {
      signal,
      namespace,
      selector,
      fieldSelector: name && nameSelector(name),
      metadataOnly: [...this.#views.values()].every((view) => view.metadataOnly),
      timeoutSeconds: this.#environment.watchTimeoutSeconds,
    });
    for await (const event of events) if (!signal.aborted) this.#handle(event);
  }

  #handle(event: WatcherEvent<KubeObject>): void {
    const store = this.#store;
    switch (event.type) {
      case 'LIST_BEGIN':
        this.#resource = event.resource;
        return store.beginList();
      case 'LIST_PAGE':
        return event.items.forEach((item) => store.observe(this.#asOwnKind(item)));
      case 'LIST_END':
        return store.endList(event.resourceVersion);
      case 'CONNECTED':
        // The watch will never report a write that a restore of etcd has undone.
        if (store.awaitsWriteFrom(performance.now() - LONGEST_ECHO_MS)) return this.#listAgain();
        return this.availability.recover(event.until);
      case 'INTERRUPTED':
        return this.availability.suspend();
      case 'FAILED':
        return this.availability.fail(unavailableFrom(this.kind, event.error));
      case 'DELETED':
        store.observeDeletion(event.object);
        break;
      case 'ADDED':
      case 'MODIFIED':
        store.observe(this.#asOwnKind(event.object));
        break;
      case 'BOOKMARK':
    }
    store.advance(event.object.metadata.resourceVersion);
  }

  #asOwnKind(object: KubeObject): KubeObject {
    if (object.kind !== 'PartialObjectMetadata' || !this.#resource) return object;
    return { ...object, apiVersion: this.#resource.apiVersion, kind: this.#resource.kind };
  }
}
