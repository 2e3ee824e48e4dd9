import { SIGN_IN_LIMIT_MS } from './credentials.ts';

/** A request's time limit, on the monotonic clock. */
export class Deadline {
  readonly #expire: (waitedMs: number) => void;
  readonly #limitMs: number;
  #endsAt: number;
  #timer: NodeJS.Timeout;

  constructor(limitMs: number, expire: (waitedMs: number) => void) {
    this.#expire = expire;
    this.#limitMs = limitMs;
    this.#endsAt = performance.now() + limitMs;
    this.#timer = setTimeout(expire, limitMs, limitMs);
  }

  get remainingMs(): number {
    return this.#endsAt - performance.now();
  }

  /** Stops the clock during a sign-in, which has a limit of its own. */
  async pausedFor<T>(signIn: Promise<T>): Promise<T> {
    const { remainingMs } = this;
    // Our own plugins end first, with a better message. Another library's may have no limit.
    this.#restart(SIGN_IN_LIMIT_MS + remainingMs, SIGN_IN_LIMIT_MS + this.#limitMs);
    try {
      return await signIn;
    } finally {
      this.#restart(remainingMs, this.#limitMs);
    }
  }

  clear(): void {
    clearTimeout(this.#timer);
  }

  #restart(delayMs: number, waitedMs: number): void {
    this.clear();
    this.#endsAt = performance.now() + delayMs;
    this.#timer = setTimeout(this.#expire, Math.max(Math.ceil(delayMs), 1), waitedMs);
  }
}
