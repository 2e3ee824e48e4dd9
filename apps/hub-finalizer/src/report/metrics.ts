import { nameOf, sampledGauge } from '@deckhands/kit';
import type { Outcome } from '../act/outcome.ts';
import { MAX_LISTED_TARGETS, type GuardContext } from '../api/guard.ts';
import { blockerName, blockersOf, shortened } from './summary.ts';

const blockedSeconds = sampledGauge({
  name: 'deckhands_deletion_blocked_seconds',
  help: 'How long a deleted target has been held.',
  labels: ['guard', 'target'],
});
const remainingDependents = sampledGauge({
  name: 'deckhands_deletion_remaining_dependents',
  help: 'How many dependents a deleted target is known to wait for.',
  labels: ['guard', 'target'],
});
const blockerSeconds = sampledGauge({
  name: 'deckhands_deletion_blocker_seconds',
  help: 'How long a blocker has been terminating, or else how long its target has.',
  labels: ['guard', 'target', 'blocker', 'finalizers'],
});

/** Reports the series of a guard's draining targets. */
export function measure(ctx: GuardContext, draining: readonly Outcome[]): void {
  for (const [position, outcome] of draining.entries()) {
    const { guard, object, dependents } = outcome;
    const labels = { guard: guard.metadata.name, target: shortened(nameOf(object)) };
    const secondsSince = (time = object.metadata.deletionTimestamp ?? ''): (() => number) => {
      // A Pod's deletionTimestamp is the end of its grace period, so can lie ahead.
      return () => Math.max(Date.now() - Date.parse(time), 0) / 1000;
    };
    ctx.report(blockedSeconds, labels, secondsSince());
    ctx.report(remainingDependents, labels, dependents?.remaining.length ?? 0);
    for (const each of position < MAX_LISTED_TARGETS ? blockersOf(outcome) : []) {
      const named = { blocker: blockerName(each), finalizers: each.finalizers?.join(',') ?? '' };
      ctx.report(blockerSeconds, { ...labels, ...named }, secondsSince(each.deletionTimestamp));
    }
  }
}
