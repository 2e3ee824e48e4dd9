import { timestamp } from '@deckhands/kit';
import type { UnhealthyNode } from '../api/check.ts';
import type { Observed } from '../observe/observe.ts';
import type { Decision, History, NodeDecision, Target } from './decision.ts';
import { futilityOf } from './futility.ts';
import { Capacity } from './holds.ts';
import { maintainLease } from './lease.ts';
import { poolOf } from './pool.ts';
import { cancelHealthyDelay, cleanUpRecovered, cleanUpUnselected } from './recovery.ts';
import { remediate } from './remediation.ts';
import { cooldownEnd } from './threshold.ts';

/** Decides what to do about every node of a check, and why. */
export function decide(observed: Observed, history: History, now: number): Decision {
  const pool = poolOf(observed, history, now);
  const capacity = new Capacity(observed);
  const byNode = pool.targets.map((target) => {
    const { name, node, period, own } = target;
    const entry = entryFor(target);
    const decided: NodeDecision = {
      node: name,
      target,
      actions: [],
      events: [],
      wakeAt: [],
      entry,
    };
    // Two checks may both take an orphan for theirs, so neither acts on it before it has won it.
    for (const object of own.filter(({ isOrphan }) => isOrphan)) {
      decided.actions.push({ type: 'adopt', object, because: 'it has lost its owner' });
    }
    if (decided.actions.length > 0) return decided;

    if (!node) cleanUpUnselected(target, decided);
    else if (!period) cleanUpRecovered(observed, target, node, decided, now);
    else {
      cancelHealthyDelay(target, decided);
      remediate(pool, { ...target, node, period }, capacity, decided, now);
    }
    maintainLease(observed, target, decided, now);
    if (decided.entry && decided.wait) decided.entry.reason = decided.wait.why;
    return decided;
  });

  const { storm } = pool.history;
  const { stormCooldownMs } = observed.policy;
  const deadlines = [
    ...byNode.flatMap(({ wakeAt }) => wakeAt),
    storm.phase === 'cooling' ? cooldownEnd(storm.since, stormCooldownMs) : Infinity,
  ];
  // A deadline has passed only strictly after its time.
  const wakeAt = deadlines.reduce((a, b) => Math.min(a, b)) + 1;
  return { ...pool, byNode, futility: futilityOf(pool), wakeAt };
}

function entryFor({ name, own, period, progress }: Target): UnhealthyNode | undefined {
  if (!progress) return undefined;
  const remediations = own.map((object, index) => {
    const { apiVersion, kind, metadata } = object;
    // An object that succeeded is never annotated, though its step ends like any other.
    const unmarkedEnd = period && progress.isOver && object.succeeded ? progress.endsAt : undefined;
    const endedAt = object.timedOutAt ?? own[index + 1]?.createdAt ?? unmarkedEnd;
    const { namespace, uid } = metadata;
    return {
      resource: { apiVersion, kind, name: metadata.name, namespace, uid },
      started: timestamp(object.createdAt),
      timedOut: endedAt === undefined ? undefined : timestamp(endedAt),
      templateName: object.template,
    };
  });
  return { name, remediations };
}
