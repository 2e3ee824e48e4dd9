// What a flag is, and how the text that it was given becomes its value.
import type * as z from 'zod';
import { entry, isList, trusted } from '../api/json.ts';
import { inField } from '../api/problem.ts';
import { messageOf, quoted } from '../api/text.ts';

/** A command-line flag. */
export interface Flag {
  readonly description: string;
  /** Names its value in `--help`, such as `FILE`. With no value and no schema, it is a switch. */
  readonly value?: string;
  /** Checks the text, and may transform it and give a default. */
  readonly schema?: z.ZodType;
  /** One letter, such as `f` for `-f`. */
  readonly short?: string;
  /** Makes the flag's value a list, with an item for each time that it is given. */
  readonly repeatable?: true;
  /** The text that it stands for when it is given alone, which makes its value optional. */
  readonly bare?: string;
  /** The one command that takes it. The others refuse it. Default: all take it. */
  readonly command?: 'rbac' | 'release';
}

/** Flags, by name. */
export type Flags = Readonly<Record<string, Flag>>;

type Text<F> = F extends { value: string } | { schema: z.ZodType } ? string : boolean;
type Item<F> = F extends { schema: infer S extends z.ZodType } ? z.output<S> : Text<F>;
type Value<F> = F extends { repeatable: true } ? readonly Item<F>[] : Item<F>;
type NeverAbsent = { repeatable: true } | { schema: { _zod: { optin: string } } };

/** Flags as they are given: as text, or as `true` for a switch. */
export type GivenFlags<F extends Flags> = {
  readonly [Name in keyof F]?:
    | (F[Name] extends { repeatable: true } ? readonly Text<F[Name]>[] : Text<F[Name]>)
    | undefined;
};

/** Flags once they are checked, with their defaults. */
export type FlagValues<F extends Flags> = {
  readonly [Name in keyof F as F[Name] extends NeverAbsent ? Name : never]: Value<F[Name]>;
} & {
  readonly [Name in keyof F as F[Name] extends NeverAbsent ? never : Name]?: Value<F[Name]>;
};

/** What was given for some flags, not yet checked. */
export type Given = Readonly<Record<string, unknown>>;

/** A mistake in the command line, for which the exit code is 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError';
}

/** Runs code that reads the command line, so that what it throws is a `UsageError`. */
export function asUsage<T>(read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw new UsageError(messageOf(cause), { cause });
  }
}

/** Whether a flag is given with text, as a switch is not. */
export function takesValue({ value, schema }: Flag): boolean {
  return value !== undefined || schema !== undefined;
}

/** Checks what was given. A `UsageError` names the flag and the value that is wrong. */
export function flagValues<F extends Flags>(
  flags: F | undefined,
  given: Given = {},
  labelOf = (name: string): string => `--${name}`,
): FlagValues<F> {
  const unknown = Object.keys(given).find((name) => !entry(flags, name));
  if (unknown !== undefined) throw new UsageError(`There is no ${labelOf(unknown)}`);
  const values = Object.entries<Flag>(flags ?? {}).map(([name, flag]) => [
    name,
    valueOf(labelOf(name), flag, entry(given, name)),
  ]);
  return trusted(Object.fromEntries(values.filter(([, value]) => value !== undefined)));
}

function valueOf(label: string, { schema, repeatable }: Flag, given: unknown): unknown {
  const check = (text: unknown): unknown => {
    // Only a schema that expects to be given nothing, as one with a default does, is asked then.
    if (!schema || (text === undefined && !schema._zod.optin)) return text;
    const field = typeof text === 'string' ? `${label} ${quoted(text)}` : label;
    return asUsage(() => inField(field, () => parsed(schema, text)));
  };
  if (!repeatable) return check(given);
  return (isList(given) ? given : given === undefined ? [] : [given]).map(check);
}

function parsed(schema: z.ZodType, text: unknown): unknown {
  const { data, error } = schema.safeParse(text);
  if (error) throw new Error(error.issues[0]?.message);
  return data;
}
