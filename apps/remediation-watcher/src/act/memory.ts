import type { Context } from '@deckhands/kit';
import { backoff } from '@deckhands/kit/internal';
import type { Decision, History } from '../decide/decision.ts';
import type { Storm } from '../decide/threshold.ts';
import type { Outcome } from './outcome.ts';

/** Why a node's last action did not go through, and when it is tried again. */
export interface Backoff {
  readonly message: string;
  readonly isFailure: boolean;
  readonly attempts: number;
  /** By `performance.now()`. */
  readonly retryAt: number;
}

/** How often a template that may not be watched is read. */
const TEMPLATE_POLL_MS = 15_000;

/** What one check remembers between runs. */
export class Memory {
  backoffs: ReadonlyMap<string, Backoff> = new Map();
  #periods: History['periods'] = new Map();
  /** The conditions record it too, but a write to them can fail. */
  #storm: Storm | undefined;

  /** Begins a run. A period is unbroken only across runs that saw the nodes, so only `keep` hands it on. */
  recall(recordedStorm: Storm): History {
    const periods = this.#periods;
    this.#periods = new Map();
    const waiting = [...this.backoffs].filter(([, { retryAt }]) => retryAt > performance.now());
    return { periods, storm: this.#storm ?? recordedStorm, backoffs: new Map(waiting) };
  }

  /** While NHC leads, storms are its to record. */
  forgetStorm(): void {
    this.#storm = undefined;
  }

  /** The history once a decision has been carried out. A node whose action did not go through backs off. */
  afterActing({ history }: Decision, outcomes: readonly Outcome[]): History {
    const backoffs = new Map([...this.backoffs].filter(([node]) => history.backoffs.has(node)));
    // Backwards, so that the first of a node's failures is the one that stays.
    for (const { node, message, result } of outcomes.toReversed()) {
      if (message === undefined) continue;
      const attempts = (this.backoffs.get(node)?.attempts ?? 0) + 1;
      const retryAt = performance.now() + backoff(attempts, 250, 30_000);
      backoffs.set(node, { message, isFailure: result === 'failed', attempts, retryAt });
    }
    this.backoffs = backoffs;
    this.#storm = history.storm;
    return { ...history, backoffs };
  }

  /** Ends a run, and asks for the next by the time that something is due. */
  keep(ctx: Context<string>, { history, observed, wakeAt }: Decision): void {
    this.#periods = history.periods;
    this.#storm = history.storm;
    if (wakeAt < Infinity) ctx.requeueAt(wakeAt);
    if (observed.policy.hasUnwatchedTemplate) ctx.requeueAfter(TEMPLATE_POLL_MS);
    for (const { retryAt } of this.backoffs.values()) ctx.requeueAfter(retryAt - performance.now());
    for (const { landsBy } of observed.pendingCreates ?? []) {
      const leftMs = landsBy - performance.now();
      if (leftMs > 0) ctx.requeueAfter(leftMs);
      else ctx.retry();
    }
  }
}

/** A check's memory before its first run. */
export function newMemory(): Memory {
  return new Memory();
}
