// When remediation objects go: after their node has recovered, or has gone itself.
import { isTerminating, nameOf, timestamp } from '@deckhands/kit';
import { CONFIRMED_HEALTHY, HEALTHY_SINCE } from '../api/names.ts';
import type { Observed } from '../observe/observe.ts';
import { isPlausible } from '../observe/untrusted.ts';
import type { Remediation, SeenNode } from '../observe/views.ts';
import type { NodeDecision, Target } from './decision.ts';

/** Removes the objects of a node that is no longer selected, except one that is busy replacing it. */
export function cleanUpUnselected({ name, own, progress }: Target, decided: NodeDecision): void {
  for (const object of own.filter((each) => !isTerminating(each))) {
    // One that has failed or been stopped keeps its other conditions, and never reports again.
    if (!(object.expectsNodeDeletion && object.isAtWork)) {
      decided.actions.push({ type: 'remove', object, because: 'its node is no longer selected' });
    } else if (progress?.isOver) {
      // To let go would free a place for the next deletion while no replacements arrive.
      const why = `${nameOf(object)} has reported no replacement in time; delete it to go on`;
      decided.wait = { reason: 'NotReplaced', why };
      decided.events.push({
        type: 'Warning',
        reason: 'NotReplaced',
        message: `Node ${name} has gone, and ${why}`,
      });
    } else if (progress) decided.wakeAt.push(progress.endsAt);
  }
}

/** Removes a healthy node's objects, once it has stayed healthy for the delay. */
export function cleanUpRecovered(
  { policy }: Observed,
  { own, foreign }: Target,
  node: SeenNode,
  { actions, wakeAt, entry }: NodeDecision,
  now: number,
): void {
  const remaining = own.filter((object) => !isTerminating(object));
  // Another check may still be waiting for the confirmation.
  const isUsed = node.isConfirmedHealthy && [...own, ...foreign].every(({ check }) => !check);
  if (isUsed && !policy.isObserveOnly) {
    const because = 'the confirmation has been used';
    actions.push({
      type: 'annotate',
      object: node,
      key: CONFIRMED_HEALTHY,
      value: undefined,
      because,
    });
  }
  if (!entry) return;

  // The node's own times reveal a relapse that came and went unseen.
  const changedAt = node.conditions
    .filter(({ type }) => policy.unhealthy.some((rule) => rule.type === type))
    .map(({ since = 0 }) => (isPlausible(since, now) ? since : 0));
  const stampOf = ({ healthySince }: Remediation): number | undefined =>
    isPlausible(healthySince, now) ? healthySince : undefined;
  const seenAt = own.map((object) => {
    const { deletionTimestamp } = object.metadata;
    return stampOf(object) ?? (deletionTimestamp ? Date.parse(deletionTimestamp) : now);
  });
  const since = Math.max(Math.min(...seenAt), ...changedAt);
  entry.conditionsHealthyTimestamp = timestamp(since);

  const delayMs = node.isConfirmedHealthy ? 0 : policy.healthyDelayMs;
  // Times are stored in whole seconds, so one more makes sure of the full delay.
  const endsAt = delayMs < 0 ? Infinity : since + delayMs + 1000;
  if (delayMs === 0 || now >= endsAt) {
    const because = 'its node is healthy';
    for (const object of remaining) actions.push({ type: 'remove', object, node, because });
  } else if (remaining.length > 0) {
    entry.healthyDelayed = true;
    wakeAt.push(endsAt);
    for (const object of remaining.filter((each) => stampOf(each) === undefined)) {
      const because = 'healthyDelay begins';
      actions.push({
        type: 'annotate',
        object,
        key: HEALTHY_SINCE,
        value: timestamp(now),
        because,
      });
    }
  }
}

/** Cancels the healthyDelay of a node that is unhealthy again. */
export function cancelHealthyDelay({ own }: Target, { actions }: NodeDecision): void {
  for (const object of own.filter(({ healthySince }) => healthySince !== undefined)) {
    const because = 'its node is unhealthy again';
    actions.push({ type: 'annotate', object, key: HEALTHY_SINCE, value: undefined, because });
  }
}
