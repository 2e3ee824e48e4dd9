import { randomUUID } from 'node:crypto';
import { kindOf, type AnyObject } from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import { waitFor } from '@deckhands/testkit';
import * as z from 'zod';
import type { Step } from '../scenario.ts';
import { putMarker, watchEtcd, type Stored } from './etcd-watch.ts';
import { Moment } from './moment.ts';

/** What the server must be started with, for its storage to be readable. */
export const READABLE_STORAGE = { 'storage-media-type': 'application/json' };

/** A step, before it is known who made it. */
export type Change = Omit<Step, 'request' | 'windowStart' | 'window'>;

/** The server's own records of addresses and ports. */
const NO_OBJECTS = /^\/registry\/(ranges|masterleases|peerserverleases)\//;

const StoredObject = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({ name: z.string(), uid: z.string(), creationTimestamp: z.string() }),
});

/**
 * Everything that the server has stored, of every kind, in order and without a gap. A restore of etcd
 * is no change, since nobody wrote it: `now` goes back, and the changes that it undid stay on record.
 */
export class History {
  readonly changes: Change[] = [];
  /** The present, which is a few milliseconds behind the server. */
  now = new Moment();
  /** The `performance.now()` at which each restore began. Revisions repeat after one. */
  readonly restores: number[] = [];
  readonly #etcdUrl: string;
  readonly #markers = new Set<string>();
  #closed = new AbortController();
  #failure: unknown;

  constructor(etcdUrl: string) {
    this.#etcdUrl = etcdUrl;
    void this.#follow(this.#closed.signal);
  }

  /** Resolves when everything stored so far is in `changes`. */
  async caughtUp(): Promise<void> {
    const marker = `/markers/${randomUUID()}`;
    await putMarker(this.#etcdUrl, marker);
    await waitFor('the history', () => this.#markers.has(marker) || this.#failure);
    if (this.#failure) throw new Error('The history has a gap', { cause: this.#failure });
  }

  /** Follows etcd through a restore. Whatever is stored as that begins is missed, so keep writers out. */
  async through(restore: () => Promise<void>): Promise<void> {
    await this.caughtUp();
    this.close();
    this.restores.push(performance.now());
    await restore();
    this.#closed = new AbortController();
    void this.#follow(this.#closed.signal);
    await this.caughtUp();
  }

  close(): void {
    this.#closed.abort();
  }

  /** Reads etcd from its first revision. What a snapshot kept comes again, and is known already. */
  async #follow(signal: AbortSignal): Promise<void> {
    const known = new Map(this.changes.map((change) => [change.after, change]));
    const expected = this.now.lineage().flatMap((moment) => known.get(moment) ?? []);
    this.now = expected[0]?.before ?? this.now;
    try {
      for await (const stored of watchEtcd(this.#etcdUrl, signal)) {
        if (signal.aborted) return;
        if (stored.key.startsWith('/markers/')) this.#markers.add(stored.key);
        else if (!NO_OBJECTS.test(stored.key)) this.#add(stored, expected.shift());
      }
    } catch (error) {
      if (!signal.aborted) this.#failure = error;
    }
  }

  #add({ value, revision, isDeleted }: Stored, expected: Change | undefined): void {
    const parsed = StoredObject.parse(JSON.parse(value));
    const object: AnyObject = {
      ...parsed,
      metadata: { ...parsed.metadata, resourceVersion: revision },
    };
    const before = this.now;
    if (expected?.before === before && jsonEqual(expected.object, object)) {
      this.now = expected.after;
      return;
    }
    const old = before.get(kindOf(object), object.metadata);
    const after = (this.now = before.with(object, !isDeleted));
    const type = isDeleted ? 'DELETED' : old ? 'MODIFIED' : 'ADDED';
    this.changes.push({ type, object, old, before, after, at: performance.now() });
  }
}

/** How many restores came before a `performance.now()`. */
export function eraOf(time: number | undefined, restores: readonly number[]): number {
  return restores.filter((restore) => restore < (time ?? Infinity)).length;
}
