// Reads an aggregate's sources, each of which may fail alone.
import {
  identityView,
  InvalidSelector,
  isNotInstalled,
  isNotSynced,
  jsonEqual,
  kindOf,
  messageOf,
  TerminalError,
  type Context,
  type Identity,
  type Resource,
  type View,
} from '@deckhands/kit';
import type { Aggregate } from './api.ts';
import type { Observation } from './assessment.ts';
import { refuseCycle } from './cycles.ts';
import type { Turn } from './judging.ts';
import { inTime } from './patience.ts';
import { hasOwnJudgement } from './rules/expressions.ts';
import { select, selectLive } from './selection.ts';
import { TOO_MANY, tooLarge } from './size-limit.ts';
import type { Evidence, Judged } from './source-health.ts';
import type { SourceSpec } from './source-schema.ts';
import { judgedView, readableView } from './views.ts';

/** Whether to read the cache, or the server itself. */
export type Freshness = 'cached' | 'live';

/** A source whose objects have been counted, and not yet judged. */
interface Selection {
  readonly source: SourceSpec;
  readonly count: number;
  evidence(): Evidence | Promise<Evidence>;
}

/** What each source shows, or why it shows nothing. */
export async function observe(
  ctx: Context,
  aggregate: Aggregate,
  turn: Turn,
  freshness: Freshness,
): Promise<Observation[]> {
  const selections = await Promise.all(aggregate.spec.sources.map(selectionOf));
  const refused = tooLarge(selections);
  const observations: Observation[] = [];
  for (const selection of selections) {
    const evidence = refused.includes(selection) ? TOO_MANY : await selection.evidence();
    observations.push({ source: selection.source, evidence });
  }
  return observations;

  async function selectionOf(source: SourceSpec): Promise<Selection> {
    if (source.disabled) return { source, count: 0, evidence: () => ({ is: 'disabled' }) };
    try {
      const resource = ctx.resource(kindOf(source));
      refuseCycle(ctx, aggregate, source);
      if (!hasOwnJudgement(source)) {
        const objects = await read(source, judgedView(kindOf(resource)));
        const judged = objects.map((object) => ({ object, verdict: object }));
        return { source, count: objects.length, evidence: () => evidenceOf(resource, judged) };
      }
      const objects = await read(source, readableView(kindOf(resource)));
      const evidence = (): Promise<Evidence> =>
        turn.judge(source, resource, objects).then((all) => evidenceOf(resource, all), failure);
      return { source, count: objects.length, evidence };
    } catch (error) {
      const isInDoubt = freshness === 'live' && isNotInstalled(error);
      const evidence = isInDoubt ? await confirmNotInstalled(source) : failure(error);
      return { source, count: 0, evidence: () => evidence };
    }
  }

  /** The cache hears of a new kind some seconds late. Any list of it shows whether it is served. */
  function confirmNotInstalled(source: SourceSpec): Promise<Evidence> {
    const query = { namespace: aggregate.metadata.namespace, names: [source.name] };
    const arrived: Evidence = { is: 'not-synced', message: `${source.kind} is not synced yet` };
    return inTime(ctx.live.list(identityView(kindOf(source)), query)).then(() => arrived, failure);
  }

  async function read<S extends Identity>(source: SourceSpec, view: View<S>): Promise<S[]> {
    const cached = select(ctx, aggregate.metadata, source, view);
    if (freshness === 'cached') return cached;
    const live = await inTime(selectLive(ctx, aggregate.metadata, source, view));
    // Verdicts are remembered by identity, so an unchanged object is not judged twice.
    const twins = new Map(cached.map((object) => [object.metadata.uid, object]));
    return live.map((object) => {
      const twin = twins.get(object.metadata.uid);
      return twin && jsonEqual(twin, object) ? twin : object;
    });
  }

  function failure(error: unknown): Evidence {
    ctx.signal.throwIfAborted();
    if (isNotSynced(error)) return { is: 'not-synced', message: messageOf(error) };
    if (isNotInstalled(error)) return { is: 'not-installed', message: messageOf(error) };
    const isSelector = error instanceof InvalidSelector;
    const cause = isSelector ? new TerminalError('InvalidSelector', error.message) : error;
    return { is: 'unreadable', error: cause };
  }
}

function evidenceOf(resource: Resource, objects: readonly Judged[] | undefined): Evidence {
  return objects ? { is: 'read', resource, objects } : { is: 'unfinished' };
}
