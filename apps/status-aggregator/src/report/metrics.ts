import { sampledGauge, type Context } from '@deckhands/kit';
import type { WithoutSpec } from '../api/kinds.ts';
import type { Decision } from '../decide/decision.ts';

const culprits = sampledGauge({
  name: 'deckhands_aggregate_culprit',
  help: "1 for each source that makes one of its aggregate's conditions bad or Unknown.",
  labels: ['kind', 'namespace', 'name', 'source', 'type', 'status'],
});

/** Reports each source that has a problem which counts. */
export function reportCulprits(ctx: Context, aggregate: WithoutSpec, { sources }: Decision): void {
  const { kind, metadata } = aggregate;
  const blame = (source: string, type: string, status: string): void => {
    const { namespace = '', name } = metadata;
    ctx.report(culprits, { kind, namespace, name, source, type, status }, 1);
  };
  // No source can be judged, and the alert for Unknown must still fire.
  if (ctx.specProblem !== undefined) blame('*', 'Available', 'Unknown');
  for (const { name, problems = [] } of sources ?? []) {
    for (const { type, status, state } of problems) {
      if (state === 'Active' || state === 'Recovering') blame(name, type, status);
    }
  }
}
