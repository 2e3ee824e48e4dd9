// Status can hold the only record of something outside the cluster, so it outlives a failed run.
import {
  entry,
  isRecord,
  jsonEqual,
  listAt,
  setValueAt,
  textAt,
  thaw,
  valueAt,
} from '../api/json.ts';
import type { KubeObject } from '../api/object.ts';
import { ApiError } from '../client/errors.ts';
import { serialize } from '../client/serialize.ts';

/** A field of status that a run has changed, and the server does not have yet. */
export interface StatusChange {
  readonly field: string;
  readonly before: unknown;
  readonly after: unknown;
}

/** How a draft's status differs from the saved one, apart from the fields that the kit manages. */
export function statusChanges(
  saved: KubeObject,
  draft: KubeObject,
  managed: readonly (string | undefined)[],
): StatusChange[] {
  const [old, next] = [saved, draft].map((object) => {
    const status = valueAt(object, ['status']);
    return isRecord(status) ? status : {};
  });
  return Object.keys({ ...old, ...next })
    .map((field) => ({ field, before: entry(old, field), after: entry(next, field) }))
    .filter(({ field, before, after }) => !managed.includes(field) && !jsonEqual(before, after))
    .filter(({ after }) => canBeSent(after));
}

/** A promise that was not awaited, say, would fail every save that carried it. */
function canBeSent(value: unknown): boolean {
  try {
    serialize(thaw({ value }));
    return true;
  } catch {
    return false;
  }
}

/** Makes the changes on an object, except where somebody else has changed the field meanwhile. */
export function replay(changes: readonly StatusChange[], object: KubeObject): StatusChange[] {
  const replayed = changes.filter(({ field, before }) =>
    jsonEqual(valueAt(object, ['status', field]), before),
  );
  for (const { field, after } of replayed) setValueAt(object, ['status', field], thaw(after));
  return replayed;
}

/** The changes for which the server refused a save. If it names none, it may be any of them. */
export function refusedBy(error: unknown, changes: readonly StatusChange[]): StatusChange[] {
  if (!isRefusal(error)) return [];
  const refused = changes.filter(({ field }) => refusesField(error, field));
  return refused.length > 0 ? refused : [...changes];
}

/** Whether the server refused a save, and named this field of status. */
export function refusesField(error: unknown, field: string | undefined): boolean {
  if (!isRefusal(error)) return false;
  const causes = listAt(error, ['details', 'causes']).map((cause) => textAt(cause, ['field']));
  const named = [...[error.message, ...causes].join(' ').matchAll(/\bstatus\.(\w+)/g)];
  return named.some(([, name]) => name === field);
}

function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && [400, 403, 413, 422].includes(error.code);
}
