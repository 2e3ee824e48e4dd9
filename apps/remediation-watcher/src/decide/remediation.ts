// What happens to an unhealthy node: it waits, starts a step, escalates, or runs out of steps.
import { isTerminating, nameOf, timestamp } from '@deckhands/kit';
import { EXCLUDE, TIMED_OUT } from '../api/names.ts';
import { addressFor } from '../observe/address.ts';
import type { SeenNode } from '../observe/views.ts';
import type { Hold, NodeDecision, Pool, Start, Target } from './decision.ts';
import { isDue, isExcluded, type UnhealthyPeriod } from './health.ts';
import { rivalHold, type Capacity } from './holds.ts';

interface UnhealthyTarget extends Target {
  readonly node: SeenNode;
  readonly period: UnhealthyPeriod;
}

const OLD_AFTER_MS = 48 * 3_600_000;
const EXCLUDED: Hold = { reason: 'Excluded', why: `it has the label ${EXCLUDE}=true` };

/** Decides about a node that matches an unhealthy condition. */
export function remediate(
  pool: Pool,
  target: UnhealthyTarget,
  capacity: Capacity,
  decided: NodeDecision,
  now: number,
): void {
  const { name, node, period, own, progress } = target;
  const { actions, events, wakeAt } = decided;
  const state = `Node ${name} has ${period.states[0]?.name}`;
  if (!isDue(period, now)) {
    const message = `${state}, and counts as unhealthy if that lasts until ${timestamp(period.dueAt)}`;
    events.push({ reason: 'RemediationPending', message });
    wakeAt.push(period.dueAt);
    return;
  }

  decided.entry ??= { name };
  if (!progress) events.push({ reason: 'DetectedUnhealthy', message: `${state}, so is unhealthy` });
  if (node.excludeLabel === '') {
    const message = `Node ${name} has the label ${EXCLUDE} with no value; only "true" excludes it`;
    events.push({ type: 'Warning', reason: 'InvalidNodeLabel', message });
  }
  for (const object of own.filter(({ isFlaggedOld }) => !isFlaggedOld)) {
    const oldAt = object.createdAt + OLD_AFTER_MS;
    if (now <= oldAt) wakeAt.push(oldAt);
    else actions.push({ type: 'flagOld', object, because: 'it is over 48 hours old' });
  }

  if (progress && !progress.isOver) wakeAt.push(progress.endsAt);
  const hold = advance(pool, target, capacity, decided, now);
  if (!hold) return;
  decided.wait = hold;
  if (hold.reason === 'NoTemplateLeft') return;
  const type = hold.isPlanned ? 'Normal' : 'Warning';
  const message = `Skipped ${progress ? 'escalation on' : 'remediation of'} node ${name}: ${hold.why}`;
  events.push({ type, reason: 'RemediationSkipped', message });
  if (hold.until !== undefined) wakeAt.push(hold.until);
}

/** Moves an unhealthy node on to its next step if that is due, or says why it cannot. */
function advance(
  { observed, history, hold: checkHold }: Pool,
  target: UnhealthyTarget,
  capacity: Capacity,
  { actions, events }: NodeDecision,
  now: number,
): Hold | undefined {
  const { name, node, period, own, progress } = target;
  const leaving = own.find(isTerminating);
  if (leaving)
    return { reason: 'OtherRemediation', why: `${nameOf(leaving)} is still being deleted` };
  if (progress && !progress.isOver) return undefined;

  const hold = isExcluded(node) ? EXCLUDED : checkHold;
  if (progress && progress.next === undefined) {
    const { current: object } = progress;
    if (object.isUnfinished) {
      if (hold) return hold;
      const [value, because] = [timestamp(now), 'the last step is over'];
      actions.push({ type: 'annotate', object, key: TIMED_OUT, value, because });
    }
    const message = `Node ${name} is still unhealthy after ${nameOf(object)}, and no template is left to try`;
    events.push({ type: 'Warning', reason: 'NoTemplateLeft', message });
    return { reason: 'NoTemplateLeft', why: 'no template is left to try' };
  }

  const { check, steps, templates, isObserveOnly } = observed.policy;
  const index = progress?.next ?? 0;
  const [termMs, template] = [steps[index]?.termMs, templates[index]];
  if (hold || termMs === undefined || !template) return hold;
  const address = addressFor(template, check, name);
  const after = progress?.current;
  const state = `node ${name} has ${period.states[0]?.name}`;
  const because = after ? `${nameOf(after)} is over, and ${state}` : state;
  const start: Start = { type: 'start', node, period, template, address, termMs, after, because };
  // A node that is backing off takes no place, so it keeps no other from starting.
  const backoff = history.backoffs.get(name);
  const wait: Hold | undefined =
    rivalHold(observed, target, start, now) ??
    (backoff ? { reason: 'Retrying', why: backoff.message } : capacity.take(start));
  if (wait) return wait;
  if (isObserveOnly) {
    const why = `the check only observes, or it would create ${nameOf(address)}`;
    return { reason: 'ObserveOnly', why, isPlanned: true };
  }
  actions.push(start);
  return undefined;
}
