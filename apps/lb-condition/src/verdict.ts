import { messageOf, parse, type ConditionStatus, type Severity } from '@deckhands/kit';
import type * as z from 'zod';

/** What a condition should say. */
export interface Verdict {
  readonly status: ConditionStatus;
  readonly reason: string;
  readonly message: string;
  readonly severity?: Severity;
}

/** A True verdict. */
export function yes(reason: string, message = ''): Verdict {
  return { status: 'True', reason, message };
}

/** A False verdict. */
export function no(reason: string, severity: Severity, message = ''): Verdict {
  return { status: 'False', reason, message, severity };
}

/** Why nothing can be said about a cluster's load balancers. */
type DoubtReason =
  | 'InvalidSpec'
  | 'InvalidRecord'
  | 'ClusterUnreadable'
  | 'InvalidIdentity'
  | 'NamespaceNotAllowed'
  | 'CredentialsUnavailable'
  | 'AccessDenied'
  | 'Throttled'
  | 'Timeout'
  | 'RequestFailed'
  | 'AccountMismatch'
  | 'NeverSeen';

/** An Unknown verdict. */
export function unknown(reason: DoubtReason, message: string): Verdict {
  return { status: 'Unknown', reason, message };
}

/** Ends a look that cannot be completed. Its message is fit for a condition. */
export class Doubt extends Error {
  override readonly name = 'Doubt';
  readonly verdict: Verdict;

  constructor(reason: DoubtReason, message: string) {
    super(message);
    this.verdict = unknown(reason, message);
  }
}

/** Checks someone else's data against a schema, and doubts what does not fit. */
export function parseOrDoubt<T>(
  reason: DoubtReason,
  schema: z.ZodType<T>,
  value: unknown,
  label: string,
): T {
  try {
    return parse(schema, value, label);
  } catch (error) {
    throw new Doubt(reason, messageOf(error));
  }
}
