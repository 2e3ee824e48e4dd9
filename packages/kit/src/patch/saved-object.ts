import { thaw, trusted, valueAt } from '../api/json.ts';
import type { KubeObject } from '../api/object.ts';
import type { RequestOptions } from '../client/transport.ts';
import { Alterations } from './alterations.ts';
import {
  guardedWrite,
  type PatchClient,
  type PatchResult,
  type WriteHooks,
} from './guarded-write.ts';
import { applyPatch, diff } from './merge-patch.ts';
import { rebase, type Ownership } from './rebase.ts';

/** What has been saved of a draft, from which the next save follows. */
export class SavedObject<T extends KubeObject> {
  readonly #ownership: Ownership;
  readonly #alterations = new Alterations();
  #saved: T;
  /** What the server last had, until it says that the object is gone. */
  #latest: T | undefined;

  constructor(object: T, ownership: Ownership) {
    this.#ownership = ownership;
    this.#saved = this.#latest = snapshot(object);
  }

  /** The draft as it was at the last save, or at the start. */
  get saved(): T {
    return this.#saved;
  }

  /** Replays the changes since the last save on what the server has, and writes the result. */
  async save(
    client: PatchClient,
    draft: T,
    options: RequestOptions,
    hooks: WriteHooks<T> = {},
  ): Promise<PatchResult<T>> {
    if (!this.#latest) return { outcome: 'gone' };
    const [before, after] = [this.#saved, snapshot(draft)];
    const desire = (latest: T): T => {
      const seen = this.#alterations.undoneIn(latest, before);
      const merged = rebase({ before, after, latest: seen }, this.#ownership);
      return seen === latest ? merged : trusted(applyPatch(latest, diff(seen, merged) ?? {}));
    };
    const onSaved: WriteHooks<T>['onSaved'] = (saved) => {
      hooks.onSaved?.(saved);
      this.#alterations.note(applyPatch(saved.base, saved.patch), saved.stored);
      if (saved.subresource !== 'status') return;
      // The next request may fail, and what this one saved stays saved.
      this.#saved = { ...before, status: valueAt(after, ['status']) };
      this.#latest = saved.stored;
    };
    const result = await guardedWrite(client, this.#latest, desire, options, { ...hooks, onSaved });
    this.#saved = after;
    this.#latest = result.object && snapshot(result.object);
    return result;
  }
}

/** What the cache froze cannot change, so needs no copy. */
function snapshot<T extends KubeObject>(object: T): T {
  return Object.isFrozen(object) ? object : thaw<T>(object);
}
