import { matches, type ProxiedRequest, type RequestMatcher } from './requests.ts';

/** An answer that the proxy gives in place of the API server. */
export interface Answer {
  status: number;
  headers?: Record<string, string>;
  /** Default: a Kubernetes Status for that code. */
  body?: string;
}

/** How long a fault lasts. */
export interface FaultOptions {
  /** How many requests it hits. Default: all, until it is cleared. */
  times?: number;
}

/** A fault that has been injected. */
export interface Fault {
  /** The requests that it has hit. */
  readonly hits: readonly ProxiedRequest[];
  /** Ends the fault, and releases whatever it holds. */
  clear(): void;
}

/** What a fault does. */
export type Effect =
  | { type: 'answer'; answer: Answer }
  | { type: 'delayEvents' | 'delayFirstEvents'; ms: number }
  | { type: 'loseReply' | 'holdRequest' | 'holdReply' | 'holdEvents' | 'expireWatch' }
  | { type: 'freeze' }
  | { type: 'refuse'; listenAgain(): void };

/** A {@link Fault}, as the proxy sees it. */
export class Rule implements Fault {
  readonly hits: ProxiedRequest[] = [];
  readonly effect: Effect;
  readonly cleared: Promise<void>;
  active = true;
  readonly #matcher: RequestMatcher;
  readonly #times: number;
  #release = (): void => {};

  constructor(effect: Effect, matcher: RequestMatcher, { times = Infinity }: FaultOptions = {}) {
    this.effect = effect;
    this.#matcher = matcher;
    this.#times = times;
    this.cleared = new Promise((resolve) => (this.#release = resolve));
  }

  /** Counts `request` as a hit, if the fault applies to it. */
  claim(request: ProxiedRequest): boolean {
    const applies =
      this.active && this.hits.length < this.#times && matches(this.#matcher, request);
    if (applies) this.hits.push(request);
    return applies;
  }

  readonly clear = (): void => {
    if (!this.active) return;
    this.active = false;
    this.#release();
    // Not through `cleared`, so that the port is open for the caller's very next request.
    if (this.effect.type === 'refuse') this.effect.listenAgain();
  };
}

const reasons = new Map([
  [400, 'BadRequest'],
  [401, 'Unauthorized'],
  [403, 'Forbidden'],
  [404, 'NotFound'],
  [409, 'Conflict'],
  [410, 'Expired'],
  [422, 'Invalid'],
  [429, 'TooManyRequests'],
  [500, 'InternalError'],
  [503, 'ServiceUnavailable'],
  [504, 'Timeout'],
]);

/** The Status object with which Kubernetes reports a failure. */
export function failureStatus(code: number, message: string): object {
  const reason = reasons.get(code);
  return {
    kind: 'Status',
    apiVersion: 'v1',
    metadata: {},
    status: 'Failure',
    message,
    reason,
    code,
  };
}
