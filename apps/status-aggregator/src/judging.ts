// Runs sources' own CEL a little at a time, so that a costly aggregate cannot hold a worker.
import { ensure, TerminalError, type Context, type Identity, type Resource } from '@deckhands/kit';
import { judgements } from './metrics.ts';
import { compileJudge, unjudged, type Judge, type Verdict } from './rules/expressions.ts';
import type { Judged } from './source-health.ts';
import type { SourceSpec } from './source-schema.ts';

const TURN_MS = 100;

const SKIPPED: Verdict = {
  faults: unjudged('CostExceeded', 'was not judged, because an earlier object cost too much'),
};

interface Judging {
  readonly judge: Judge | TerminalError;
  /** The cache replaces an object when it changes, so these are never out of date. */
  readonly verdicts: WeakMap<Identity, Verdict>;
}

function newMemory(): { generation?: number | undefined; sources: Map<string, Judging> } {
  return { sources: new Map() };
}

/** One run's share of the processor. What it gets done is remembered for the next. */
export class Turn {
  readonly #ctx: Context;
  readonly #sources: Map<string, Judging>;
  #leftMs: number;

  constructor(ctx: Context, generation: number | undefined) {
    const memory = ctx.memory(newMemory);
    if (memory.generation !== generation) memory.sources.clear();
    memory.generation = generation;
    this.#ctx = ctx;
    this.#sources = memory.sources;
    this.#leftMs = ctx.planning ? Infinity : TURN_MS;
  }

  /** Judges the objects that have changed. `undefined` means that the turn ended first. */
  async judge(
    source: SourceSpec,
    { subresources }: Resource,
    objects: readonly Identity[],
  ): Promise<Judged[] | undefined> {
    const expectsStatus = subresources.includes('status');
    const key = `${source.name} ${expectsStatus}`;
    const start = (): Judging => ensure(this.#sources, key, () => judging(source, expectsStatus));
    const started = this.#sources.get(key) ?? (await this.#step(start));
    if (!started) return undefined;
    const { judge, verdicts } = started;
    if (judge instanceof TerminalError) throw judge;

    const judged: Judged[] = [];
    let hasStopped = false;
    for (const object of objects) {
      let verdict: Verdict | undefined = hasStopped ? SKIPPED : verdicts.get(object);
      if (!verdict) {
        verdict = await this.#step(() => judge(object));
        if (!verdict) return undefined;
        judgements.inc({ by: 'source' });
        verdicts.set(object, verdict);
      }
      hasStopped ||= verdict.isTooCostly === true;
      judged.push({ object, verdict });
    }
    return judged;
  }

  /** Does work that cannot be split. If it is long, others get as long before the next run. */
  restAfter<T>(work: () => T): T {
    const { result, tookMs } = timed(work);
    if (tookMs > TURN_MS) this.#ctx.rest(tookMs);
    return result;
  }

  /** Only its own work counts, so that a busy process does not cut every turn short. */
  async #step<T>(work: () => T): Promise<T | undefined> {
    if (this.#leftMs <= 0) return undefined;
    await this.#ctx.giveWay();
    const { result, tookMs } = timed(work);
    this.#leftMs -= tookMs;
    return result;
  }
}

function timed<T>(work: () => T): { result: T; tookMs: number } {
  const began = performance.now();
  return { result: work(), tookMs: performance.now() - began };
}

function judging(source: SourceSpec, expectsStatus: boolean): Judging {
  try {
    return { judge: compileJudge(source, expectsStatus), verdicts: new WeakMap() };
  } catch (error) {
    if (!(error instanceof TerminalError)) throw error;
    return { judge: error, verdicts: new WeakMap() };
  }
}
