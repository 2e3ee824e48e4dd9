import { entry, isList, isRecord, jsonEqual } from '../api/json.ts';

/** The paths at which two values differ, such as `spec.args[2]`, for a message. */
export function changedFields(before: unknown, after: unknown, path = ''): string[] {
  if (jsonEqual(before, after)) return [];
  if (isRecord(before) && isRecord(after)) {
    return Object.keys({ ...before, ...after }).flatMap((key) =>
      changedFields(entry(before, key), entry(after, key), path ? `${path}.${key}` : key),
    );
  }
  if (isList(before) && isList(after) && before.length === after.length) {
    return before.flatMap((item, index) => changedFields(item, after[index], `${path}[${index}]`));
  }
  return path ? [path] : [];
}
