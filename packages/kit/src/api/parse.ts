import type * as z from 'zod';
import { isList, isRecord, trusted, type JsonObject } from './json.ts';
import { truncate } from './text.ts';

// zod drops this key unchecked, which would turn a selector on it into one that selects everything.
const PROTO = '__proto__';
const STAND_IN = '__proto__\0';

/** Checks outside data against a schema. The error names each bad field, starting from `label`. */
export function parse<T>(schema: z.ZodType<T>, value: unknown, label: string): T {
  const quick = hasProtoKey(value) ? undefined : schema.safeParse(value);
  if (quick?.success) return quick.data;

  // With no prototype, an absent field called `constructor` is absent to zod too.
  const result = schema.safeParse(renamed(value, PROTO, STAND_IN, null));
  if (result.success) return trusted(renamed(result.data, STAND_IN, PROTO, Object.prototype));
  const problems = result.error.issues.slice(0, 5).map(({ path, message }) => {
    const problem = `${[label, ...path.map(String)].join('.')}: ${message}`;
    return truncate(problem.replaceAll(STAND_IN, PROTO), 1024);
  });
  throw new Error(problems.join('; '));
}

function hasProtoKey(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return Object.hasOwn(value, PROTO) || Object.values(value).some(hasProtoKey);
}

function renamed(value: unknown, from: string, to: string, prototype: object | null): unknown {
  if (isList(value)) return value.map((item) => renamed(item, from, to, prototype));
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).map(([key, field]) => [
    key === from ? to : key,
    renamed(field, from, to, prototype),
  ]);
  return Object.setPrototypeOf(Object.fromEntries(fields), prototype);
}

function isJsonObject(value: unknown): value is JsonObject {
  const prototype: unknown = isRecord(value) && Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}
