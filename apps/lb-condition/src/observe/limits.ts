// The shapes of text that goes on to AWS, or into a message or the record.
import * as z from 'zod';

/** It becomes part of a host name. */
export const regionName = z
  .string()
  .regex(/^[a-z]{2,8}(-[a-z]{1,16}){1,3}-\d{1,2}$/, 'not an AWS region');

export const balancerName = z
  .string()
  .regex(/^[A-Za-z0-9-]{1,32}$/, 'not a load balancer name: up to 32 letters, digits and hyphens');

/** Any other name, id or ARN. The limit is AWS's own for an ARN. */
export const shortText = z.string().min(1).max(2048);

/** A field that may be missing, null or, as Go writes an unset one, empty. */
export function unlessEmpty(schema: z.ZodString): z.ZodType<string | undefined> {
  return z
    .preprocess((value) => (value === '' ? undefined : (value ?? undefined)), schema.optional())
    .optional();
}
