/** A JSON object whose fields have not been checked yet. */
export type JsonObject = Record<string, unknown>;

/** Read-only at every depth, as everything in the cache is. */
export type Frozen<T> = {
  readonly [K in keyof T]: unknown extends T[K] ? T[K] : FrozenField<T[K]>;
};
type FrozenField<T> = T extends Date ? T : Frozen<T>;

/** Whether a value is an object that is neither null nor a list. */
export function isRecord(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether a value is a list, with its items still unchecked. */
export function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

/** A map's own entry, so that keys such as `constructor` are ordinary keys. */
export function entry<V>(map: Readonly<Record<string, V>> | undefined, key: string): V | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** The value at a path of field names, or `undefined` where the path ends early. */
export function valueAt(root: unknown, path: readonly string[]): unknown {
  let value = root;
  for (const field of path) value = isRecord(value) ? entry(value, field) : undefined;
  return value;
}

/** The text at a path, or `undefined` if anything else is there. */
export function textAt(root: unknown, path: readonly string[]): string | undefined {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : undefined;
}

/** The list at a path, or an empty one if anything else is there. */
export function listAt(root: unknown, path: readonly string[]): readonly unknown[] {
  const value = valueAt(root, path);
  return isList(value) ? value : [];
}

/** Sets the value at a path in place, creating the objects on the way. `undefined` removes it. */
export function setValueAt(root: object, path: readonly string[], value: unknown): void {
  const [field, ...rest] = path;
  if (field === undefined) throw new Error('A path needs at least one field');
  if (rest.length > 0) {
    const child = valueAt(root, [field]);
    if (isRecord(child)) return setValueAt(child, rest, value);
    if (value === undefined) return;
    const created = {};
    setValueAt(created, rest, value);
    return setValueAt(root, [field], created);
  }
  if (value === undefined) Reflect.deleteProperty(root, field);
  // Plain assignment would treat `__proto__` as the prototype.
  else Object.defineProperty(root, field, { value, ...ORDINARY_PROPERTY });
}
const ORDINARY_PROPERTY = { enumerable: true, writable: true, configurable: true };

// The server stores objects 10,000 levels deep, which would overflow the stack.
const MAX_DEPTH = 1000;

/**
 * Whether two values would be the same JSON. A field set to `undefined` counts as absent, and
 * anything more than 1,000 levels deep as different.
 */
export function jsonEqual(a: unknown, b: unknown): boolean {
  return equalWithin(MAX_DEPTH, a, b);
}

function equalWithin(depth: number, a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (depth === 0) return false;
  if (a instanceof Date || b instanceof Date) return JSON.stringify(a) === JSON.stringify(b);
  if (isList(a) && isList(b)) {
    return (
      a.length === b.length && a.every((item, index) => equalWithin(depth - 1, item, b[index]))
    );
  }
  if (!isRecord(a) || !isRecord(b)) return false;
  // These have no keys, so any two would pass for equal and a change would go unseen.
  if (isCollection(a)) return isCollection(b) && equalWithin(depth - 1, [...a], [...b]);
  if (isCollection(b)) return false;
  return (
    Object.keys(a).every((key) => equalWithin(depth - 1, a[key], entry(b, key))) &&
    Object.keys(b).every((key) => Object.hasOwn(a, key) || b[key] === undefined)
  );
}

function isCollection(value: object): value is Iterable<unknown> {
  return value instanceof Map || value instanceof Set;
}

/** Freezes a value in place, and all that it holds. */
export function freeze<T>(value: T): T {
  freezeWithin(MAX_DEPTH, value);
  return value;
}

function freezeWithin(depth: number, value: unknown): void {
  if (typeof value !== 'object' || value === null || depth === 0 || Object.isFrozen(value)) return;
  for (const child of Object.values(Object.freeze(value))) freezeWithin(depth - 1, child);
}

/** An editable deep copy of a value, frozen or not. */
export function thaw<T>(value: T | Frozen<T>): T {
  try {
    return trusted(structuredClone(value));
  } catch (error) {
    throw error instanceof RangeError ? new Error('The object is nested too deeply') : error;
  }
}

/**
 * The kit's one unchecked step, for what the compiler cannot follow: that the server returns
 * objects of the kind that was asked for, and that a view's table holds that view's values.
 */
// oxlint-disable-next-line typescript/no-unnecessary-type-parameters
export function trusted<T>(value: unknown): T {
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion
  return value as T;
}
