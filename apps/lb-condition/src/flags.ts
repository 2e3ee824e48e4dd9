import { durationBetween, integerBetween, namespaceName } from '@deckhands/kit';
import type { Flag, Flags } from '@deckhands/kit';
import type * as z from 'zod';

type TimeFlag = Flag & { readonly schema: z.ZodPrefault<z.ZodType<number, string>> };

export function time(least: string, fallback: string, description: string): TimeFlag {
  return { value: 'TIME', schema: durationBetween(least, '168h').prefault(fallback), description };
}

/** lb-condition's own flags. */
export const flags = {
  'poll-interval': time('100ms', '1m', 'How often to ask AWS about a settled cluster.'),
  'transition-interval': time('100ms', '15s', 'The same for an unhealthy or deleted cluster.'),
  'grace-period': time('0s', '3m', 'How long polls may fail before conditions become Unknown.'),
  'finalizer-deadline': time('0s', '1h', 'How long after its deletion an AWSCluster may be held.'),
  'aws-timeout': time('100ms', '20s', 'How long one AWS call may take, with its retries.'),
  'aws-requests-per-second': {
    value: 'N',
    // With its burst, half of what AWS grants an account in a region, since CAPA needs the rest.
    schema: integerBetween(1, 9999).default(5),
    description: 'The limit for each account and region.',
  },
  'identity-secrets-namespace': {
    value: 'NAME',
    schema: namespaceName,
    description: "Read static identities' Secrets here, such as capa-system. Default: read none.",
  },
} as const satisfies Flags;
