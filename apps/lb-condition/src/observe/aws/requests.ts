// Paging and pacing, which are the same for every service.
import { PollFailure } from '../failure.ts';
import { call, NotAllowed, type IamAction, type Send } from './calls.ts';
import type { RateLimiter } from './rate-limiter.ts';
import type { Caller } from './session.ts';

/** Sends one command, and gives the list in its answer. */
type Page<T> = (
  options: { abortSignal: AbortSignal },
  marker: string | undefined,
) => Promise<[items: T[] | undefined, nextMarker?: string | undefined]>;

/** Far above AWS's quotas. It ends a list whose markers go round in a circle. */
const MAX_PAGES = 100;

/** One round's requests to one service. After AWS has throttled one, it sends no more. */
export class Requests {
  readonly caller: Caller;
  readonly #limiter: RateLimiter;
  #queue: Promise<void> = Promise.resolve();
  #throttled: PollFailure | undefined;
  readonly #refused = new Map<IamAction, NotAllowed>();

  constructor(caller: Caller, limiter: RateLimiter) {
    this.caller = caller;
    this.#limiter = limiter;
  }

  async list<T>(action: IamAction, page: Page<T>): Promise<T[]> {
    const all: T[] = [];
    let marker: string | undefined;
    for (let count = 0; count < MAX_PAGES; count++) {
      const [items, next] = await this.send(action, (options) => page(options, marker));
      // The SDK takes any HTTP 200, even a proxy's empty one, and that must not read as "none".
      if (!items) throw unusable(`${action} was answered without a list`);
      all.push(...items);
      if (!next) return all;
      marker = next;
    }
    throw unusable(`${action} has more than ${MAX_PAGES} pages`);
  }

  async send<T>(action: IamAction, send: Send<T>): Promise<T> {
    const { limits, allowed } = this.caller;
    const obstacle = (): PollFailure | undefined => this.#throttled ?? this.#refused.get(action);
    // A round queues for one token at a time, so a short round never waits for a long one.
    await (this.#queue = this.#queue.then(() =>
      obstacle() ? undefined : this.#limiter.take(limits.signal),
    ));
    const failure = obstacle();
    if (failure) throw failure;
    try {
      const result = await call(action, limits, send);
      allowed.add(action);
      return result;
    } catch (error) {
      throw error instanceof PollFailure ? this.#learnFrom(error, action) : error;
    }
  }

  #learnFrom(failure: PollFailure, action: IamAction): PollFailure {
    if (failure.problem.reason === 'Throttled') this.#throttled = failure;
    if (!(failure instanceof NotAllowed)) return failure;
    // This is no older policy, and what the action has shown must not pass for gone.
    if (this.caller.allowed.has(action)) return new PollFailure('AccessDenied', failure.message);
    // EC2 allows a describe for all resources or for none.
    if (action.startsWith('ec2:')) this.#refused.set(action, failure);
    return failure;
  }
}

/** AWS answered, but not what was asked. */
export function unusable(message: string): PollFailure {
  return new PollFailure('RequestFailed', message);
}
