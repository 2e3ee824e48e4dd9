import { randomUUID } from 'node:crypto';
import { kindOf, type AnyObject } from '@deckhands/kit';
import { waitFor } from '@deckhands/testkit';
import * as z from 'zod';
import type { Step } from '../scenario.ts';
import { putMarker, watchEtcd, type Stored } from './etcd-watch.ts';
import { Moment } from './moment.ts';

/** What the server must be started with, for its storage to be readable. */
export const READABLE_STORAGE = { 'storage-media-type': 'application/json' };

/** A step, before it is known who made it. */
export type Change = Omit<Step, 'request' | 'windowStart' | 'window'>;

const StoredObject = z.looseObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.looseObject({ name: z.string(), uid: z.string(), creationTimestamp: z.string() }),
});

/** Everything that the server has stored, of every kind, in order and without a gap. */
export class History {
  readonly changes: Change[] = [];
  /** The present, which is a few milliseconds behind the server. */
  now = new Moment();
  readonly #etcdUrl: string;
  readonly #markers = new Set<string>();
  readonly #closed = new AbortController();
  #failure: unknown;

  constructor(etcdUrl: string) {
    this.#etcdUrl = etcdUrl;
    this.#follow().catch((error: unknown) => (this.#failure = error));
  }

  /** Resolves when everything stored so far is in `changes`. */
  async caughtUp(): Promise<void> {
    const marker = `/markers/${randomUUID()}`;
    await putMarker(this.#etcdUrl, marker);
    await waitFor('the history', () => this.#markers.has(marker) || this.#failure);
    if (this.#failure) throw new Error('The history has a gap', { cause: this.#failure });
  }

  close(): void {
    this.#closed.abort();
  }

  async #follow(): Promise<void> {
    for await (const stored of watchEtcd(this.#etcdUrl, this.#closed.signal)) {
      if (stored.key.startsWith('/markers/')) this.#markers.add(stored.key);
      // These are the server's own records of addresses and ports, which are no objects.
      else if (!/^\/registry\/(ranges|masterleases|peerserverleases)\//.test(stored.key))
        this.#add(stored);
    }
  }

  #add({ value, revision, isDeleted }: Stored): void {
    const parsed = StoredObject.parse(JSON.parse(value));
    const object: AnyObject = {
      ...parsed,
      metadata: { ...parsed.metadata, resourceVersion: revision },
    };
    const before = this.now;
    const old = before.get(kindOf(object), object.metadata);
    const after = (this.now = before.with(object, !isDeleted));
    const type = isDeleted ? 'DELETED' : old ? 'MODIFIED' : 'ADDED';
    this.changes.push({ type, object, old, before, after, at: performance.now() });
  }
}
