// Reads an aggregate's sources, each of which may fail alone.
import {
  InvalidSelector,
  isNotInstalled,
  kindOf,
  messageOf,
  textAt,
  type Reader,
  type Reads,
} from '@deckhands/kit';
import { isNotSynced } from '@deckhands/kit/internal';
import type { Aggregate } from '../api/kinds.ts';
import type { SourceSpec } from '../api/source.ts';
import { refuseCycle } from './cycles.ts';
import type { Evaluator, Unjudged } from './evaluator.ts';
import { hasExpressions } from './expressions.ts';
import type { Evidence, Observed } from './observed.ts';
import { select } from './selection.ts';
import { TOO_MANY, tooLarge } from './size-limit.ts';
import { judgedView, readableView } from './views.ts';

type Found = Evidence | Unjudged;

/** What each source shows, or why it shows nothing. */
export function observe(reads: Reads, draft: Aggregate, cel: Evaluator): Promise<Observed> {
  const aggregate = { ...draft, status: { ...draft.status } };
  return observeEach(aggregate, cel, async (source) => {
    refuseCycle(reads, aggregate, source);
    return read(reads, aggregate, source);
  });
}

/** The same, with the sources that bear on `Ready` read again. */
export function observeAgain(reader: Reader, last: Observed, cel: Evaluator): Promise<Observed> {
  return observeEach(last.aggregate, cel, async (source, index) => {
    const kept = source.impact === 'Informational' ? last.sources[index] : undefined;
    return kept?.evidence ?? read(reader, last.aggregate, source);
  });
}

/** Reads side by side. CEL runs only once every source has been counted. */
async function observeEach(
  aggregate: Aggregate,
  cel: Evaluator,
  readOne: (source: SourceSpec, index: number) => Promise<Found>,
): Promise<Observed> {
  const selections = await Promise.all(
    (aggregate.spec.suspend ? [] : aggregate.spec.sources).map(async (source, index) => {
      return { source, evidence: await readOne(source, index).catch(failure) };
    }),
  );
  const refused = tooLarge(selections).map(({ source }) => source);
  const sources = [];
  for (const { source, evidence: selected } of selections) {
    const found = refused.includes(source) ? TOO_MANY : selected;
    const evidence = found.is === 'unjudged' ? cel.judge(source, found).catch(failure) : found;
    sources.push({ source, evidence: await evidence });
  }
  return { aggregate, sources };
}

async function read(reader: Reader, { metadata }: Aggregate, source: SourceSpec): Promise<Found> {
  if (source.disabled) return { is: 'disabled' };
  const resource = await reader.resource(kindOf(source));
  if (hasExpressions(source)) {
    const objects = await select(reader, metadata, source, readableView(kindOf(resource)));
    return { is: 'unjudged', resource, objects };
  }
  const verdicts = await select(reader, metadata, source, judgedView(resource));
  return { is: 'read', resource, objects: verdicts.map((object) => ({ object, verdict: object })) };
}

function failure(error: unknown): Evidence {
  const message = messageOf(error);
  if (isNotSynced(error)) return { is: 'not-synced', reason: 'NotJudged', message };
  const reason = error instanceof InvalidSelector ? 'InvalidSelector' : textAt(error, ['reason']);
  const is = isNotInstalled(error) ? 'not-installed' : 'unreadable';
  return { is, reason: reason || 'CheckFailed', message };
}
