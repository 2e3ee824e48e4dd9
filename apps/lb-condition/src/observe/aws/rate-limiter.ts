import { pause } from '@deckhands/kit/internal';

const BURST_SECONDS = 4;

/** A token bucket: a steady rate of requests, and a few seconds' worth at once. */
export class RateLimiter {
  readonly #gapMs: number;
  /** When all that has been taken will have been earned back. */
  #fullAt = 0;

  constructor(perSecond: number) {
    this.#gapMs = 1000 / perSecond;
  }

  /** Waits until one more request may be sent. */
  async take(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const now = performance.now();
    this.#fullAt = Math.max(this.#fullAt, now) + this.#gapMs;
    const waitMs = this.#fullAt - now - BURST_SECONDS * 1000;
    if (waitMs > 0) await pause(waitMs, signal);
  }
}
