import { keyText, type KubeObject, type Reference } from '../api/object.ts';
import type { Table } from './table.ts';
import { isNewer } from './versions.ts';

interface Version {
  readonly uid: string;
  readonly resourceVersion: string;
}

/**
 * Puts what a watch reports and what our own writes return into one order, and feeds the result to
 * tables. A write's response is usually ahead of the watch, and nothing older may replace it.
 */
export class Store {
  readonly #kind: string;
  readonly #tables: Iterable<Pick<Table, 'update'>>;
  readonly #versions = new Map<string, Version>();
  /** Writes that the watch has not reached yet, by key. It need not report one outside its selection. */
  readonly #ahead = new Map<string, { resourceVersion: string; at: number; isAwaited: boolean }>();
  /** Deletions that the watch has not reached yet, by uid. */
  readonly #tombstones = new Map<string, { at: number }>();
  #progress = '0';
  /** During a list, the keys that it has held so far. */
  #listed: Set<string> | undefined;
  #isFirstList = true;

  constructor(kind: string, tables: Iterable<Pick<Table, 'update'>>) {
    this.#kind = kind;
    this.#tables = tables;
  }

  /** The version up to which the watch has reported everything. */
  get progress(): string {
    return this.#progress;
  }

  versionOf(key: string): string | undefined {
    return this.#versions.get(key)?.resourceVersion;
  }

  /** A list is about to be asked for. It will include every write that has returned. */
  beginList(): void {
    this.#ahead.clear();
    this.#tombstones.clear();
    this.#progress = '0';
    this.#listed = new Set();
  }

  /** The list is whole, so what it did not hold had been deleted. */
  endList(resourceVersion: string): void {
    for (const key of this.#versions.keys()) {
      if (!this.#listed?.has(key) && this.#catchUp(key, resourceVersion)) this.#set(key, undefined);
    }
    this.#listed = undefined;
    this.#isFirstList = false;
    this.#progress = resourceVersion;
  }

  /** The watch has come this far. */
  advance(resourceVersion: string): void {
    this.#progress = resourceVersion;
  }

  /** Whether the watch has yet to report a write that returned before a `performance.now()`. */
  awaitsWriteFrom(time: number): boolean {
    for (const [key, { at, isAwaited }] of this.#ahead) {
      if (!isAwaited && at < time) this.#ahead.delete(key);
    }
    return [...this.#ahead.values(), ...this.#tombstones.values()].some(({ at }) => at < time);
  }

  /** The list or the watch shows an object. */
  observe(object: KubeObject): void {
    const { uid, resourceVersion } = object.metadata;
    const key = keyText(object.metadata);
    this.#listed?.add(key);
    if (!this.#catchUp(key, resourceVersion) || this.#tombstones.has(uid)) return;
    // A list also fills tables that are new.
    const isKnown = !this.#listed && this.#versions.get(key)?.resourceVersion === resourceVersion;
    if (!isKnown) this.#set(key, object);
  }

  /** The watch shows that an object has gone. */
  observeDeletion({ metadata }: KubeObject): void {
    const key = keyText(metadata);
    this.#tombstones.delete(metadata.uid);
    if (this.#catchUp(key, metadata.resourceVersion)) this.#set(key, undefined);
  }

  /** Our write returned an object, which may have moved into or out of the watch's selection. */
  recordWrite(object: KubeObject, isSelected: boolean): void {
    const { uid, resourceVersion } = object.metadata;
    const key = keyText(object.metadata);
    // A version from before a list may be one that a restore of etcd has undone.
    const stored = this.#listed?.has(key) === false ? undefined : this.#versions.get(key);
    const known = [this.#progress, this.#ahead.get(key)?.resourceVersion, stored?.resourceVersion];
    const isNews = known.every((other = '0') => isNewer(resourceVersion, other));
    if (!isNews || this.#tombstones.has(uid)) return;
    // An older state that was selected may still be on its way, so every write is noted.
    const isAwaited = isSelected || this.#versions.has(key);
    this.#ahead.set(key, { resourceVersion, at: performance.now(), isAwaited });
    this.#set(key, isSelected ? object : undefined, resourceVersion);
  }

  /** Our write removed an object. */
  recordDeletion({ metadata }: Reference): void {
    const key = keyText(metadata);
    const isStored = this.#versions.get(key)?.uid === metadata.uid;
    if (metadata.uid === undefined || !(isStored || this.#listed)) return;
    this.#tombstones.set(metadata.uid, { at: performance.now() });
    if (isStored) this.#set(key, undefined);
  }

  /** Whether news of a key as of a version is at least as new as our own write to it. */
  #catchUp(key: string, resourceVersion: string): boolean {
    const written = this.#ahead.get(key)?.resourceVersion;
    if (written !== undefined && isNewer(written, resourceVersion)) return false;
    this.#ahead.delete(key);
    return true;
  }

  #set(key: string, object: KubeObject | undefined, to = object?.metadata.resourceVersion): void {
    const old = this.#versions.get(key);
    const next = object && {
      uid: object.metadata.uid,
      resourceVersion: object.metadata.resourceVersion,
    };
    const uid = (next ?? old)?.uid;
    if (uid === undefined) return;
    if (next) this.#versions.set(key, next);
    else this.#versions.delete(key);

    const verb = next ? (old ? 'changed' : 'appeared') : 'went';
    const wake = {
      isInSequence: !this.#listed && !this.#ahead.has(key),
      cause: `${this.#kind} ${key} ${verb}`,
      step: { uid, from: old?.resourceVersion, to },
      isBacklog: this.#isFirstList,
    };
    for (const table of this.#tables) table.update(key, object, wake);
  }
}
