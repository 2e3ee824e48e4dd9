import { isRecord, jsonEqual, textAt, thaw, trusted } from '../api/json.ts';
import type { KubeObject } from '../api/object.ts';
import type { RequestOptions } from '../client/transport.ts';
import { guardedWrite, type PatchClient, type PatchResult } from './guarded-write.ts';

/** Edits a draft in place, or returns a changed copy. It may run more than once, each time on a newer draft. */
export type Edit<T> = (draft: T) => unknown;

/**
 * Changes an object with the smallest guarded patch, or with no request if nothing changes. On a
 * conflict it reads the object and runs `change` again, so no other writer's work is lost.
 */
export function edit<T extends KubeObject>(
  client: PatchClient,
  object: T,
  change: Edit<NoInfer<T>>,
  options: RequestOptions = {},
): Promise<PatchResult<T>> {
  return guardedWrite(client, object, (latest) => edited(() => thaw<T>(latest), change), options);
}

/** What an edit makes of a new draft. */
export function edited<T>(newDraft: () => T, change: Edit<T>): T {
  const draft = newDraft();
  const result = change(draft);
  if (result instanceof Promise) throw new Error('An edit cannot be an async function');
  if (!isRecord(result) || Object.getPrototypeOf(result) !== Object.prototype) return draft;
  // A copy of a view, or of an older read, would undo all that it lacks.
  if (jsonEqual(versionOf(result), versionOf(draft))) return trusted(result);
  // An assignment's value is a part of the draft. Anything else was meant to be the change.
  if (holds(draft, result) || !jsonEqual(draft, newDraft())) return draft;
  throw new Error('An edit must change its draft in place, or return a whole copy of that draft');
}

function versionOf(object: unknown): (string | undefined)[] {
  return ['uid', 'resourceVersion'].map((field) => textAt(object, ['metadata', field]));
}

function holds(value: unknown, part: object): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return value === part || Object.values(value).some((child) => holds(child, part));
}
