// Schemas that turn a flag's text into a value.
import * as z from 'zod';
import { namespaceName, objectName } from '../api/schemas.ts';
import { formatDuration, parseDuration, UNSIGNED_DURATION } from '../api/time.ts';
import { parseAddress } from './address.ts';

/** For a flag: a Go duration from `least` to `most`, such as `90s`. It gives milliseconds. */
export function durationBetween(least: string, most: string): z.ZodCodec<z.ZodString, z.ZodNumber> {
  const wanted = `must be a duration from ${least} to ${most}`;
  return z.codec(
    z.string().regex(new RegExp(`^${UNSIGNED_DURATION}$`), `${wanted}, with its unit`),
    z.number().min(parseDuration(least), wanted).max(parseDuration(most), wanted),
    { decode: parseDuration, encode: formatDuration },
  );
}

/** For a flag: a whole number from `least` to `most`, in decimal digits. */
export function integerBetween(least: number, most: number): z.ZodCodec<z.ZodString, z.ZodNumber> {
  const wanted = `must be a whole number from ${least} to ${most}`;
  return z.codec(
    z.string().regex(/^-?\d{1,16}$/, wanted),
    z.number().min(least, wanted).max(most, wanted),
    { decode: Number, encode: String },
  );
}

/** One of a few words. */
export function oneOf<const T extends string>(choices: readonly T[]): z.ZodEnum<{ [K in T]: K }> {
  return z.enum(choices, `must be one of ${choices.join(', ')}`);
}

/** An address to listen on, which stays text. */
export const address: z.ZodString = z.string().check(({ value }) => void parseAddress(value));

/** `NAMESPACE/NAME`. */
export const namespacedName: z.ZodType<{ namespace: string; name: string }, string> = z
  .string()
  .regex(/^[^/]+\/[^/]+$/, 'must be NAMESPACE/NAME')
  .transform((text) => {
    const [namespace = '', name = ''] = text.split('/');
    return { namespace, name };
  })
  .pipe(z.object({ namespace: namespaceName, name: objectName }));
