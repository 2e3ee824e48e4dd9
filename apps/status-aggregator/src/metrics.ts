import { counter, sampledGauge, type Context } from '@deckhands/kit';
import type { Aggregate, SourceStatus } from './api.ts';

/** Counts the work that the cache is there to save. */
export const judgements = counter({
  name: 'deckhands_aggregate_judgements_total',
  help: 'Objects judged, by the built-in rules as they arrive or by a source of its own.',
  labels: ['by'],
});

const culprits = sampledGauge({
  name: 'deckhands_aggregate_culprit',
  help: "1 for each source that makes one of its aggregate's conditions bad or Unknown.",
  labels: ['kind', 'namespace', 'name', 'source', 'type', 'status'],
});

type Subject = Pick<Aggregate, 'kind' | 'metadata'>;

/** Reports each source that has a problem which counts. */
export function reportCulprits(
  ctx: Context,
  aggregate: Subject,
  sources: readonly SourceStatus[],
): void {
  for (const { name: source, problems = [] } of sources) {
    for (const { type, status, state } of problems) {
      if (state !== 'Active' && state !== 'Recovering') continue;
      ctx.report(culprits, { ...labelsOf(aggregate), source, type, status }, 1);
    }
  }
}

/** Reports that no source can be judged, so that the alert for Unknown still fires. */
export function reportAllUnknown(ctx: Context, aggregate: Subject): void {
  const labels = { ...labelsOf(aggregate), source: '*', type: 'Available', status: 'Unknown' };
  ctx.report(culprits, labels, 1);
}

function labelsOf({ kind, metadata }: Subject): Record<'kind' | 'namespace' | 'name', string> {
  return { kind, namespace: metadata.namespace ?? '', name: metadata.name };
}
