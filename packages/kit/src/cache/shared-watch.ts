import { setImmediate } from 'node:timers/promises';
import { kindText, type Kind } from '../api/kind.ts';
import { keyText, type Key, type KubeObject, type Reference } from '../api/object.ts';
import type { CompiledSelector } from '../api/selector.ts';
import type { Client } from '../client/client.ts';
import type { Resource } from '../client/discovery.ts';
import { nameSelector } from '../client/listing.ts';
import type { Logger } from '../telemetry/log.ts';
import { Availability } from './availability.ts';
import type { Pace } from './pace.ts';
import { Store } from './store.ts';
import type { Table } from './table.ts';
import { unavailableFrom } from './unavailable.ts';
import { isNewer } from './versions.ts';
import { keepWhole, type Cell, type View } from './view.ts';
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

/** The objects that one watch is sent. */
export interface Extent {
  readonly namespace: string | undefined;
  readonly name: string | undefined;
  readonly selector: CompiledSelector;
}

/** What a watch feeds. */
export interface Follower extends Pick<Table, 'update'> {
  readonly view: View;
  readonly table: Table;
  /** Whether the watch should wait its turn to start, and to try again after a failure. */
  readonly isPaced: boolean;
  /** What follows is everything, from the beginning. */
  beginList(): void;
  /** The watch has been shown to be current, has reached another, or has failed. */
  onSettled(this: void): void;
}

/** What a watch has in common with the others of its cache. */
export interface Siblings extends WatchEnvironment {
  readonly paces: Readonly<Record<'start' | 'retry', Pace>>;
}

/** How long something unread is kept by default. */
export const IDLE_MS = 60_000;
/** A watch that is up to date has reported every write of ours that is older than this. */
const LONGEST_ECHO_MS = 2 * LONGEST_GAP_MS;

/** The one watch of a kind and extent, which feeds all its views. */
export class SharedWatch {
  readonly kind: Kind;
  readonly availability: Availability;
  readonly #extent: Extent;
  readonly #environment: Siblings;
  readonly #onUnused: () => void;
  readonly #store: Store;
  readonly #followers = new Set<Follower>();
  #resource: Resource | undefined;
  #running: AbortController | undefined;
  #isStopped = false;
  /** The version of the last list or change. A bookmark tells readers nothing, so does not count. */
  #lastNews = '0';
  /** The version at which it could take over from a narrower watch. */
  #awaited: string | undefined;

  constructor(kind: Kind, extent: Extent, environment: Siblings, onUnused: () => void) {
    const { namespace, name, selector } = extent;
    const log = environment.log?.child({ namespace, name, selector: selector.text || undefined });
    this.kind = kind;
    this.availability = new Availability(kindText(kind), log);
    this.#extent = extent;
    this.#environment = environment;
    this.#onUnused = onUnused;
    this.#store = new Store(kind.kind, this.#followers);
  }

  add(follower: Follower): void {
    this.#followers.add(follower);
    // Whole objects are not kept, so only a new list can fill a new view.
    this.listAgain();
  }

  remove(follower: Follower): void {
    this.#followers.delete(follower);
    if (this.#followers.size > 0) return;
    this.stop();
    this.#onUnused();
  }

  /** Whether an object of this namespace and name could be sent. */
  spans(key: Key): boolean {
    const { namespace, name = key.name } = this.#extent;
    return name === key.name && (!namespace || !key.namespace || namespace === key.namespace);
  }

  /** Whether it has come as far as everything that another watch has shown. If not, it settles then. */
  hasReached(other: SharedWatch): boolean {
    const isBehind = isNewer(other.#lastNews, this.#store.progress);
    if (isBehind) this.#awaited = other.#lastNews;
    return !isBehind;
  }

  /** What its views of whole objects have under a key. */
  wholes(key: Key): Cell[] {
    return [...this.#followers].flatMap(({ view, table }) =>
      view.project === keepWhole ? (table.get(keyText(key)) ?? []) : [],
    );
  }

  /** Whether it has an object that it spans in a later version, or lacks one that it would have. */
  contradicts({ metadata }: KubeObject): boolean {
    const version = this.#store.versionOf(keyText(metadata));
    if (version === undefined) return this.#extent.selector.matches(metadata.labels);
    return isNewer(version, metadata.resourceVersion);
  }

  recordWrite(object: KubeObject): void {
    // Only the server can convert between versions.
    if (object.apiVersion !== this.#resource?.apiVersion) return;
    this.#store.recordWrite(object, this.#extent.selector.matches(object.metadata.labels));
  }

  recordDeletion(object: Reference): void {
    this.#store.recordDeletion(object);
  }

  /** Turns readers away until a new list has filled every view. */
  listAgain(): void {
    this.#running?.abort();
    this.availability.suspend();
    for (const follower of this.#followers) follower.beginList();
    if (!this.#isStopped) void this.#run((this.#running = new AbortController()).signal);
  }

  stop(): void {
    this.#isStopped = true;
    this.#running?.abort();
  }

  async #run(signal: AbortSignal): Promise<void> {
    // Views that are added together share one list, and a watch that is merged at once sends none.
    await setImmediate();
    await this.#turn('start', signal);
    const { namespace, name, selector } = this.#extent;
    const events = watcher(this.#environment.client, this.kind, {
      signal,
      namespace,
      selector: selector.text,
      fieldSelector: name && nameSelector(name),
      metadataOnly: [...this.#followers].every(({ view }) => view.metadataOnly),
      timeoutSeconds: this.#environment.watchTimeoutSeconds,
    });
    for await (const event of events) {
      if (!signal.aborted) this.#handle(event);
      if (event.type === 'FAILED') await this.#turn('retry', signal);
    }
  }

  async #turn(pace: keyof Siblings['paces'], signal: AbortSignal): Promise<void> {
    if (signal.aborted || ![...this.#followers].every(({ isPaced }) => isPaced)) return;
    await this.#environment.paces[pace].turn(signal);
  }

  #handle(event: WatcherEvent<KubeObject>): void {
    const store = this.#store;
    switch (event.type) {
      case 'LIST_BEGIN':
        this.#resource = event.resource;
        for (const follower of this.#followers) follower.beginList();
        return store.beginList();
      case 'LIST_PAGE':
        return event.items.forEach((item) => store.observe(this.#asOwnKind(item)));
      case 'LIST_END':
        this.#lastNews = event.resourceVersion;
        return store.endList(event.resourceVersion);
      case 'CONNECTED':
        // The watch will never report a write that a restore of etcd has undone.
        if (store.awaitsWriteFrom(performance.now() - LONGEST_ECHO_MS)) return this.listAgain();
        this.availability.recover(event.until);
        return this.#settled();
      case 'INTERRUPTED':
        return this.availability.suspend();
      case 'FAILED':
        this.availability.fail(unavailableFrom(this.kind, event.error));
        return this.#settled();
      case 'BOOKMARK':
        return this.#advance(event.object.metadata.resourceVersion);
      case 'DELETED':
        store.observeDeletion(event.object);
        break;
      case 'ADDED':
      case 'MODIFIED':
        store.observe(this.#asOwnKind(event.object));
    }
    this.#advance((this.#lastNews = event.object.metadata.resourceVersion));
  }

  #advance(version: string): void {
    this.#store.advance(version);
    if (this.#awaited !== undefined && !isNewer(this.#awaited, version)) this.#settled();
  }

  #settled(): void {
    this.#awaited = undefined;
    for (const follower of this.#followers) follower.onSettled();
  }

  #asOwnKind(object: KubeObject): KubeObject {
    if (object.kind !== 'PartialObjectMetadata' || !this.#resource) return object;
    return { ...object, apiVersion: this.#resource.apiVersion, kind: this.#resource.kind };
  }
}
