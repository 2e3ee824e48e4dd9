import { jsonEqual, trusted, valueAt } from '../api/json.ts';
import { hasFinalizer, nameOf, type KubeObject } from '../api/object.ts';
import type { PatchClient } from '../patch/guarded-write.ts';
import { applyPatch } from '../patch/merge-patch.ts';
import { EditConflict } from '../patch/rebase.ts';

/** What a run took for granted about its object. */
export interface Premises {
  /** The controller's finalizer, if it has one. */
  readonly finalizer: string | undefined;
  readonly isPaused: (object: KubeObject) => boolean;
}

/**
 * The client that saves a draft. After a conflict, a run's changes are merged into an object that it
 * never saw. This refuses where that would be wrong, so that the object is judged again.
 */
export function draftClient(client: PatchClient, { finalizer, isPaused }: Premises): PatchClient {
  let lastBase: KubeObject | undefined;
  let hasNewOrders = false;
  return {
    ...client,
    async get(kind, key, options) {
      const live = await client.get(kind, key, options);
      if (!live || live.metadata.uid !== lastBase?.metadata.uid) return live;
      if (isPaused(live)) throw new EditConflict(`${nameOf(live)} has just been paused`);
      hasNewOrders ||= !jsonEqual(ordersIn(live), ordersIn(lastBase));
      return live;
    },
    async patch(reference, patch, options) {
      const base = (lastBase = trusted<KubeObject>(reference));
      if (hasNewOrders && finalizer && hasFinalizer(base, finalizer)) {
        const patched = applyPatch(base, trusted(valueAt(patch, ['merge'])));
        if (!hasFinalizer(trusted(patched), finalizer)) {
          throw new EditConflict(`${nameOf(base)} changed before ${finalizer} could be removed`);
        }
      }
      return client.patch(reference, patch, options);
    },
  };
}

/** All that a user can tell a controller through an object. */
function ordersIn({ metadata }: KubeObject): unknown[] {
  return [metadata.generation, metadata.deletionTimestamp, metadata.labels, metadata.annotations];
}
