import { jsonEqual } from '@deckhands/kit/internal';
import type { GuardContext } from '../api/guard.ts';

/** Slows a value that changes all through a drain, so that its changes are written together. */
export class Pacer<T> {
  readonly #intervalMs: number;
  #shown: { gist: string; value: T; until: number } | undefined;

  constructor(intervalMs: number) {
    this.#intervalMs = intervalMs;
  }

  /** The value to show now, and how soon to ask again if it is an old one. A new gist shows at once. */
  show(gist: string, value: T, now: number): { value: T; waitMs?: number } {
    const shown = this.#shown;
    if (shown?.gist === gist) {
      if (jsonEqual(shown.value, value)) return { value };
      if (now < shown.until) return { value: shown.value, waitMs: shown.until - now };
    }
    this.#shown = { gist, value, until: now + this.#intervalMs };
    return { value };
  }
}

/** What a guard's pacer shows now. A run follows when it would show something newer. */
export function paced<T>(ctx: GuardContext, pacer: () => Pacer<T>, gist: unknown, latest: T): T {
  const { value, waitMs } = ctx.memory(pacer).show(JSON.stringify(gist), latest, performance.now());
  if (waitMs) ctx.requeueAfter(waitMs);
  return value;
}
