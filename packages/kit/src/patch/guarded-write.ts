import { jsonEqual, setValueAt, trusted, valueAt, type JsonObject } from '../api/json.ts';
import { kindOf } from '../api/kind.ts';
import { nameOf, type KubeObject } from '../api/object.ts';
import type { Client } from '../client/client.ts';
import { isConflict, isNotFound } from '../client/errors.ts';
import { wasRemoved } from '../client/lifecycle.ts';
import type { RequestOptions } from '../client/transport.ts';
import { backoff, pause } from '../client/waiting.ts';
import { applyPatch, diff } from './merge-patch.ts';
import { EditConflict } from './rebase.ts';

/** As much of a client as patching needs. */
export type PatchClient = Pick<Client, 'resource' | 'get' | 'patch'>;

/**
 * What a write came to. `gone` means that the object no longer exists, because it had gone, or its
 * name now belongs to another, or this write removed its last finalizer.
 */
export type PatchResult<T> =
  | { readonly outcome: 'patched' | 'unchanged'; readonly object: T }
  | { readonly outcome: 'gone'; readonly object?: undefined };

const MAX_CONFLICTS = 10;

/** The fields of metadata that the server changes with a write. */
export const SERVER_FIELDS: ReadonlySet<unknown> = new Set([
  'resourceVersion',
  'generation',
  'managedFields',
]);

/** One request that succeeded. */
export interface SavedPatch<T> {
  readonly base: T;
  readonly patch: JsonObject;
  readonly stored: T;
  readonly subresource: string | undefined;
}

/** Hears how a guarded write goes. */
export interface WriteHooks<T> {
  readonly onSaved?: (saved: SavedPatch<T>) => void;
  /** Gets the newer object after a conflict, and may throw to end the write. */
  readonly onConflict?: (live: T) => void;
}

/**
 * Writes what `desire` makes of an object: status first, then the rest, each as the smallest merge
 * patch and guarded by resourceVersion. After a conflict it reads the object and asks again.
 */
export async function guardedWrite<T extends KubeObject>(
  client: PatchClient,
  start: T,
  desire: (latest: T) => T,
  options: RequestOptions,
  { onSaved, onConflict }: WriteHooks<T> = {},
): Promise<PatchResult<T>> {
  let latest = start;
  let undoStatus: JsonObject | undefined;

  const send = async (patch: JsonObject, subresource?: string): Promise<void> => {
    // On /status the server ignores a uid in the patch, so only this stops a write to a new
    // object of the same name.
    setValueAt(patch, ['metadata', 'resourceVersion'], latest.metadata.resourceVersion);
    const base = latest;
    latest = trusted(await client.patch(base, { merge: patch }, { ...options, subresource }));
    onSaved?.({ base, patch, stored: latest, subresource });
  };

  for (let conflicts = 1; ; conflicts++) {
    try {
      // If it saw the status that it has already saved, `desire` might take its work for done.
      const seen = undoStatus ? trusted<T>(applyPatch(latest, undoStatus)) : latest;
      const { status, rest } = await patchesFor(client, seen, desire(seen), options);
      if (status && !undoStatus) {
        await send(status, 'status');
        undoStatus = diff(statusOf(latest), statusOf(seen)) ?? {};
      }
      if (rest) await send(rest);
      if (!rest && !undoStatus) return { outcome: 'unchanged', object: latest };
      return wasRemoved(latest) ? { outcome: 'gone' } : { outcome: 'patched', object: latest };
    } catch (error) {
      if (isNotFound(error)) return { outcome: 'gone' };
      if (!isConflict(error)) throw error;
      if (conflicts === MAX_CONFLICTS) {
        throw new EditConflict(`${nameOf(start)} kept changing`, { cause: error });
      }
    }
    if (conflicts > 1) await pause(backoff(conflicts, 5, 500), options.signal);
    const live = await client.get(kindOf(start), start.metadata, options);
    if (live?.metadata.uid !== start.metadata.uid) return { outcome: 'gone' };
    latest = trusted(live);
    onConflict?.(latest);
  }
}

async function patchesFor(
  client: PatchClient,
  latest: KubeObject,
  desired: KubeObject,
  options: RequestOptions,
): Promise<{ status?: JsonObject; rest?: JsonObject }> {
  const patch = diff(comparable(latest, desired), comparable(desired, latest));
  if (!patch) return {};
  if (!latest.metadata.resourceVersion) {
    throw new Error(`${nameOf(latest)} has no resourceVersion; read it before you change it`);
  }
  const { status, ...rest } = patch;
  if (status === undefined) return { rest: patch };
  const hasSubresource = async (refresh: boolean): Promise<boolean> => {
    const { subresources } = await client.resource(kindOf(latest), { ...options, refresh });
    return subresources.includes('status');
  };
  // If the CRD has gained the subresource since, the server would drop this status in silence.
  if (!(await hasSubresource(false)) && !(await hasSubresource(true))) return { rest: patch };
  return { status: { status }, rest: Object.keys(rest).length > 0 ? rest : undefined };
}

function statusOf(object: KubeObject): JsonObject {
  return { status: valueAt(object, ['status']) };
}

/** An object less what the server keeps, and with an empty label map or the like taken as none. */
function comparable(object: KubeObject, other: KubeObject): object {
  const isEmpty = (value: unknown): boolean => jsonEqual(value ?? [], []) || jsonEqual(value, {});
  const fields = Object.entries(object.metadata).filter(
    ([name, value]) =>
      !SERVER_FIELDS.has(name) && !(isEmpty(value) && isEmpty(valueAt(other.metadata, [name]))),
  );
  return { ...object, metadata: Object.fromEntries(fields) };
}
