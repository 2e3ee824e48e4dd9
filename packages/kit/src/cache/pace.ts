import { pause } from '../client/waiting.ts';

/** So many turns can be saved up. */
const BURST = 32;

/** Spreads out the requests of watches that may be very many. */
export class Pace {
  readonly #everyMs: number;
  #lastAt = -Infinity;

  constructor(everyMs: number) {
    this.#everyMs = everyMs;
  }

  /** Resolves when it is the caller's turn, or `signal` aborts. */
  async turn(signal: AbortSignal): Promise<void> {
    const now = performance.now();
    this.#lastAt = Math.max(this.#lastAt, now - BURST * this.#everyMs) + this.#everyMs;
    if (this.#lastAt > now) await pause(this.#lastAt - now, signal);
  }
}
