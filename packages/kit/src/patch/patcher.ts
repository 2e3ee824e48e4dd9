import { STANDARD_CONDITIONS } from '../api/condition.ts';
import type { KubeObject } from '../api/object.ts';
import type { RequestOptions } from '../client/transport.ts';
import type { PatchClient, PatchResult } from './guarded-write.ts';
import { SavedObject } from './saved-object.ts';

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
  readonly #object: SavedObject<T>;

  /** Takes a snapshot of `object`, which can then serve as the draft. */
  constructor(client: PatchClient, object: T, options: PatcherOptions = {}) {
    const { conditions = [], conditionsPath = STANDARD_CONDITIONS.path } = options;
    this.#client = client;
    this.#object = new SavedObject(object, { owned: conditions, path: conditionsPath });
  }

  /** The draft as it was at the last save, or at the start. Do not change it. */
  get saved(): T {
    return this.#object.saved;
  }

  /**
   * Writes what changed since the last save: conditions and status in one request, then metadata,
   * finalizers and spec in another, stopping at the first failure. Other writers' changes survive;
   * where they overlap with ours outside owned conditions, it throws `EditConflict`.
   */
  save(draft: T, options: RequestOptions = {}): Promise<PatchResult<T>> {
    return this.#object.save(this.#client, draft, options);
  }
}
