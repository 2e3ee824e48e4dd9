import {
  getCondition,
  type AggregatedCondition,
  type Conditions,
  type EventReport,
} from '@deckhands/kit';

/** One Event for all the conditions whose status changes in a run, or for a new reason of `Ready`. */
export function transitionOf(
  stored: Conditions,
  conditions: readonly AggregatedCondition[],
): EventReport | undefined {
  const changed = conditions.filter(({ type, status, reason }) => {
    const was = getCondition(stored, type);
    if (type === 'Ready') return was?.status !== status || was.reason !== reason;
    return was ? was.status !== status : isBad({ type, status });
  });
  // The first is `Ready` if that has changed, and it explains the others.
  const [first] = changed;
  if (!first) return undefined;
  const states = changed.map(({ type, status }) => `${type}=${status}`).join(', ');
  // A rollout is no cause for a warning, though it keeps an aggregate from being Ready.
  const isRollout = getCondition(conditions, 'Progressing')?.reason === first.reason;
  const isWarning = changed.some(
    (each) => isBad(each) && !(isRollout && ['Ready', 'Progressing'].includes(each.type)),
  );
  return {
    type: isWarning ? 'Warning' : 'Normal',
    reason: first.reason,
    message: `${states}: ${first.message}`,
    standing: true,
  };
}

function isBad({ type, status }: Pick<AggregatedCondition, 'type' | 'status'>): boolean {
  return status !== (type === 'Progressing' || type === 'Degraded' ? 'False' : 'True');
}
