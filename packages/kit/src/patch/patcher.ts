import { STANDARD_CONDITIONS } from '../api/condition.ts';
import { thaw, trusted, valueAt } from '../api/json.ts';
import type { KubeObject } from '../api/object.ts';
import type { RequestOptions } from '../client/transport.ts';
import { Alterations } from './alterations.ts';
import { guardedWrite, type PatchClient, type PatchResult } from './guarded-write.ts';
import { applyPatch, diff } from './merge-patch.ts';
import { rebase, type Ownership } from './rebase.ts';

/** Which conditions a {@link Patcher} owns. */
export interface PatcherOptions {
  /** The types on which it wins when another writer changed them too. Default: none. */
  readonly conditions?: readonly string[];
  /** Default: `status.conditions`. */
  readonly conditionsPath?: readonly string[];
}

/** Saves the changes made to a draft of one object, as often as needed. */
export class Patcher<T extends KubeObject> {
  readonly #client: PatchClient;
  readonly #ownership: Ownership;
  readonly #alterations = new Alterations();
  #saved: T;
  /** What the server last had, until it says that the object is gone. */
  #latest: T | undefined;

  /** Takes a snapshot of `object`, which can then serve as the draft. */
  constructor(client: PatchClient, object: T, options: PatcherOptions = {}) {
    const { conditions = [], conditionsPath = STANDARD_CONDITIONS.path } = options;
    this.#client = client;
    this.#ownership = { owned: conditions, path: conditionsPath };
    this.#saved = this.#latest = snapshot(object);
  }

  /** The draft as it was at the last save, or at the start. Do not change it. */
  get saved(): T {
    return this.#saved;
  }

  /**
   * Writes what changed since the last save: conditions and status in one request, then metadata,
   * finalizers and spec in another, stopping at the first failure. Other writers' changes survive;
   * where they overlap with ours outside owned conditions, it throws `EditConflict`.
   */
  async save(draft: T, options: RequestOptions = {}): Promise<PatchResult<T>> {
    if (!this.#latest) return { outcome: 'gone' };
    const [before, after] = [this.#saved, snapshot(draft)];
    const desire = (latest: T): T => {
      const seen = this.#alterations.undoneIn(latest, before);
      const merged = rebase({ before, after, latest: seen }, this.#ownership);
      return seen === latest ? merged : trusted(applyPatch(latest, diff(seen, merged) ?? {}));
    };
    const result = await guardedWrite(this.#client, this.#latest, desire, options, (saved) => {
      this.#alterations.note(applyPatch(saved.base, saved.patch), saved.stored);
      if (saved.subresource !== 'status') return;
      // The next request may fail, and what this one saved stays saved.
      this.#saved = { ...before, status: valueAt(after, ['status']) };
      this.#latest = saved.stored;
    });
    this.#saved = after;
    this.#latest = result.object && snapshot(result.object);
    return result;
  }
}

/** What the cache froze cannot change, so needs no copy. */
function snapshot<T extends KubeObject>(object: T): T {
  return Object.isFrozen(object) ? object : thaw<T>(object);
}
