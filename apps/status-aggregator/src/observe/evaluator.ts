// Runs sources' own CEL a slice at a time, so that a costly aggregate cannot hold a worker.
import { messageOf, type Context, type Identity } from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import type { SourceSpec } from '../api/source.ts';
import type { Judge } from './expressions.ts';
import type { Evidence, Judged, Selected } from './observed.ts';
import { unjudged, type Verdict } from './verdict.ts';
import { judgements } from './views.ts';

const SLICE_MS = 100;

const SKIPPED: Verdict = {
  faults: unjudged('CostExceeded', 'was not judged, because an earlier object cost too much'),
};

const UNFINISHED: Evidence = {
  is: 'unfinished',
  reason: 'NotJudged',
  message: 'its expressions have yet to reach every object',
};

/** A source's objects, before its expressions have run on them. */
export interface Unjudged extends Pick<Selected, 'resource' | 'nearMisses'> {
  readonly is: 'unjudged';
  readonly objects: readonly Identity[];
}

/** The work that earlier runs have done for one generation of an aggregate, by source. */
export interface Progress {
  generation?: number | undefined;
  readonly sources: Map<string, Compiled | Evidence>;
}

interface Compiled {
  readonly judge: Judge;
  byUid: Map<string, Judged | undefined>;
}

/** Whether a source needs more than the built-in rules. */
export function hasExpressions({ filter, rules, maxAge }: SourceSpec): boolean {
  return [filter, rules, maxAge].some((field) => field !== undefined);
}

/** No work done yet. */
export function newProgress(): Progress {
  return { sources: new Map() };
}

/** One run's share of the processor. */
export class Evaluator {
  readonly #sources: Progress['sources'];
  readonly #giveWay: () => Promise<void>;
  #leftMs: number;

  constructor(
    progress: Progress,
    generation: number | undefined,
    { giveWay, planning }: Pick<Context, 'giveWay' | 'planning'>,
  ) {
    if (progress.generation !== generation) progress.sources.clear();
    progress.generation = generation;
    this.#sources = progress.sources;
    this.#giveWay = giveWay;
    this.#leftMs = planning ? Infinity : SLICE_MS;
  }

  /** Judges the objects that have changed, for as long as the slice lasts. */
  async judge(source: SourceSpec, { resource, objects, nearMisses }: Unjudged): Promise<Evidence> {
    const expectsStatus = resource.subresources.includes('status');
    const key = `${source.name} ${expectsStatus}`;
    // CEL takes a while to load, and most checks have none.
    const { compileJudge } = await import('./expressions.ts');
    const compiled =
      this.#sources.get(key) ??
      (await this.#step(() => compile(() => compileJudge(source, expectsStatus))));
    if (!compiled) return UNFINISHED;
    this.#sources.set(key, compiled);
    if ('is' in compiled) return compiled;

    // Objects that have gone are forgotten.
    const before = compiled.byUid;
    compiled.byUid = new Map(objects.map(({ metadata: { uid } }) => [uid, before.get(uid)]));
    const judged: Judged[] = [];
    let hasStopped = false;
    for (const object of objects) {
      const last = before.get(object.metadata.uid);
      const remembered = last && jsonEqual(last.object, object) ? last.verdict : undefined;
      let verdict: Verdict | undefined = hasStopped ? SKIPPED : remembered;
      if (!verdict) {
        verdict = await this.#step(() => compiled.judge(object));
        if (!verdict) return UNFINISHED;
        judgements.inc({ by: 'source' });
        compiled.byUid.set(object.metadata.uid, { object, verdict });
      }
      hasStopped ||= verdict.isTooCostly === true;
      judged.push({ object, verdict });
    }
    return { is: 'read', resource, objects: judged, nearMisses };
  }

  /** Only its own work counts, so that a busy process does not cut every slice short. */
  async #step<T>(work: () => T): Promise<T | undefined> {
    if (this.#leftMs <= 0) return undefined;
    await this.#giveWay();
    const began = performance.now();
    const result = work();
    this.#leftMs -= performance.now() - began;
    return result;
  }
}

function compile(makeJudge: () => Judge): Compiled | Evidence {
  try {
    return { judge: makeJudge(), byUid: new Map() };
  } catch (error) {
    return { is: 'unreadable', reason: 'InvalidExpression', message: messageOf(error) };
  }
}
