import { listAt, textAt } from '../api/json.ts';
import { ApiError, hasStatus, TransportError } from './errors.ts';
import { backoff } from './waiting.ts';

/** An attempt that failed. */
export interface Failure {
  readonly method: string;
  readonly error: unknown;
  readonly retryAfter?: string | undefined;
  /** How many attempts have been made, this one included. */
  readonly attempts: number;
}

/**
 * How long to wait before sending a request again, or `undefined` if it must not be. A read can
 * always be repeated. A write is repeated only when the server refused to look at it.
 */
export function retryDelay({ method, error, retryAfter, attempts }: Failure): number | undefined {
  const code = error instanceof ApiError ? error.code : 0;
  if (code === 401) return attempts === 1 ? 0 : undefined;
  if (budgetRefusal(error) !== undefined) return undefined;
  if (code === 429 && attempts < 10) return askedDelay(retryAfter) ?? backoff(attempts, 250, 5000);
  const isTransient = code >= 500 || error instanceof TransportError;
  if (method !== 'GET' || !isTransient || attempts >= 3) return undefined;
  return askedDelay(retryAfter) ?? backoff(attempts, 100, 1000);
}

/** What a PodDisruptionBudget said, if one refused an eviction. That is a 429, but no throttling. */
export function budgetRefusal(error: unknown): string | undefined {
  const causes = hasStatus(error, 429) ? listAt(error.details, ['causes']) : [];
  const cause = causes.find((each) => textAt(each, ['reason']) === 'DisruptionBudget');
  return textAt(cause, ['message']);
}

function askedDelay(header: string | undefined): number | undefined {
  if (!header) return undefined;
  if (/^\d+$/.test(header)) return Number(header) * 1000;
  // Date.parse would take almost any number for a date in the past.
  const delay = header.endsWith('GMT') ? Date.parse(header) - Date.now() : Number.NaN;
  return Number.isNaN(delay) ? undefined : Math.max(delay, 0);
}
