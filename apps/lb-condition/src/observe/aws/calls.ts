// Every request to AWS goes through here, for its deadline, its count and a safe error.
import { counter, mapEach, textAt, valueAt } from '@deckhands/kit';
import { abortable } from '@deckhands/kit/internal';
import { PollFailure } from '../failure.ts';

/** The IAM actions that lb-condition uses. */
export type IamAction =
  | `sts:${'AssumeRole' | 'GetCallerIdentity'}`
  | `${'elasticloadbalancing' | 'ec2' | 'eks'}:Describe${string}`
  | 'eks:ListClusters';

/** Sends one SDK command. */
export type Send<T> = (options: { abortSignal: AbortSignal }) => Promise<T>;

/** When a call must end. */
export interface CallLimits {
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
}

/** AWS said that the named resource does not exist. */
export class NotFound extends PollFailure {}

/** The credentials are good, and their IAM policy lacks the action. */
export class NotAllowed extends PollFailure {}

const calls = counter({
  name: 'deckhands_aws_calls_total',
  help: 'Calls to AWS, by result. The SDK may retry within one call.',
  labels: ['action', 'result'],
});

const NOT_FOUND = /^(AccessPoint|LoadBalancer|TargetGroup|Resource)NotFoundException$/;
const NOT_ALLOWED = /^(AccessDenied|UnauthorizedOperation)/;
const THROTTLED = /Throttl|RequestLimitExceeded|TooManyRequests/;

/** Makes one call. Whatever goes wrong, it throws a `PollFailure`. */
export async function call<T>(action: IamAction, limits: CallLimits, send: Send<T>): Promise<T> {
  try {
    const result = await inTime(limits, send);
    calls.inc({ action, result: 'Success' });
    return result;
  } catch (error) {
    const failure = failureFrom(error, action);
    const result = failure instanceof NotFound ? 'NotFound' : failure.problem.reason;
    if (!limits.signal.aborted) calls.inc({ action, result });
    throw failure;
  }
}

/** Gives up on work at its deadline, even if the work ignores its signal. */
export async function inTime<T>({ timeoutMs, signal }: CallLimits, send: Send<T>): Promise<T> {
  const ending = new AbortController();
  const end = (): void => ending.abort(timedOut());
  const timer = setTimeout(end, timeoutMs);
  try {
    signal.throwIfAborted();
    return await abortable(abortable(send({ abortSignal: ending.signal }), ending.signal), signal);
  } catch (error) {
    end();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Describes a failure by its code alone. AWS's own text changes from call to call, and can quote a
 * request id or a session token. A fault that could strike any call names none.
 */
export function failureFrom(error: unknown, action?: IamAction): PollFailure {
  if (error instanceof PollFailure) return error;
  const code = codeOf(error);
  const status = valueAt(error, ['$metadata', 'httpStatusCode']);
  if (THROTTLED.test(code) || status === 429) {
    return new PollFailure('Throttled', 'AWS is throttling requests');
  }
  if (code === 'TimeoutError' || code === 'ETIMEDOUT') return timedOut();
  if (!action || typeof status !== 'number' || status >= 500) {
    return new PollFailure('RequestFailed', `A request to AWS failed (${code})`);
  }
  const refusal = `AWS refused ${action} (${code})`;
  if (NOT_ALLOWED.test(code)) return new NotAllowed('AccessDenied', refusal);
  if (status === 401 || status === 403) return new PollFailure('AccessDenied', refusal);
  const Failure = NOT_FOUND.test(code) ? NotFound : PollFailure;
  return new Failure('RequestFailed', `${action} failed (${code})`);
}

/** An error's one-word code, from the network or from AWS. */
export function codeOf(error: unknown): string {
  const code = textAt(error, ['code']) ?? (error instanceof Error ? error.name : '');
  return /^[\w.]{1,64}$/.test(code) ? code : 'Error';
}

function timedOut(): PollFailure {
  return new PollFailure('Timeout', 'AWS did not answer in time');
}

/** `undefined` means that AWS answered not-found. */
export async function unlessGone<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof NotFound) return undefined;
    throw error;
  }
}

/** `Promise.all`, but of several failures it throws the first in order, so the message holds still. */
export function allInOrder<T>(promises: readonly Promise<T>[]): Promise<T[]> {
  return mapEach(promises, (promise) => promise, Infinity);
}
