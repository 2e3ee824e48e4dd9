// Counts a check's nodes, and picks out those that need a decision of their own.
import { compareText, ensure } from '@deckhands/kit/internal';
import { checkHolding } from '../observe/leases.ts';
import type { Observed } from '../observe/observe.ts';
import type { Remediation, SeenNode } from '../observe/views.ts';
import type { History, Pool, Target } from './decision.ts';
import { inStepOrder, progressOf } from './escalation.ts';
import { isDue, unhealthyPeriodOf, type UnhealthyPeriod } from './health.ts';
import { checkHold } from './holds.ts';
import { minimumHealthy, nextStorm } from './threshold.ts';

/** Judges a check's nodes together: how many are healthy, and whether anything may start. */
export function poolOf(observed: Observed, earlier: History, now: number): Pool {
  const { policy, nodes } = observed;
  const { targets, periods } = findTargets(observed, earlier.periods, now);
  const notHealthy = targets.filter(
    ({ node, period, progress, hasPendingCreate }) =>
      node && (period || progress || hasPendingCreate),
  );
  const healthy = nodes.length - notHealthy.length;
  const minimum = minimumHealthy(policy.threshold, nodes.length);
  const isBelowMinimum = healthy < minimum;
  const due = notHealthy.filter(({ period }) => isDue(period, now));
  const cooldownMs = policy.stormCooldownMs;
  const inputs = { isBelowMinimum, hasUnhealthyNode: due.length > 0, cooldownMs };
  const storm = nextStorm(earlier.storm, inputs, now);
  const hold = checkHold(observed, due, isBelowMinimum, storm);
  return { observed, targets, healthy, minimum, hold, history: { ...earlier, periods, storm } };
}

function findTargets(
  observed: Observed,
  earlier: History['periods'],
  now: number,
): { targets: Target[]; periods: History['periods'] } {
  const { policy, nodes, suspects, remediations, leases = [], pendingCreates = [] } = observed;
  const objects = new Map<string, Remediation[]>();
  for (const object of remediations) ensure(objects, object.node, () => []).push(object);
  const isOwn = ({ check }: { check: string | undefined }): boolean => check === policy.check;
  const pending = new Set(pendingCreates.filter(isOwn).map(({ node }) => node));
  const attached = new Set([...pending, ...remediations.filter(isOwn).map(({ node }) => node)]);
  for (const [name, lease] of leases) if (checkHolding(lease) === policy.check) attached.add(name);

  const targets: Target[] = [];
  const periods = new Map<string, UnhealthyPeriod>();
  const add = (name: string, node?: SeenNode, period?: UnhealthyPeriod): void => {
    const all = objects.get(name) ?? [];
    const own = inStepOrder(all.filter(isOwn), policy.steps);
    const foreign = all.filter((object) => !isOwn(object));
    const progress = progressOf(own, policy.steps, now);
    const hasPendingCreate = pending.has(name);
    targets.push({ name, node, period, own, foreign, progress, hasPendingCreate });
  };
  for (const node of suspects) {
    const { name, uid } = node.metadata;
    const period = unhealthyPeriodOf(node, observed, earlier.get(uid), now);
    if (period) periods.set(uid, period);
    if (attached.delete(name) || period || node.isConfirmedHealthy) add(name, node, period);
  }
  for (const node of attached.size > 0 ? nodes : []) {
    if (attached.delete(node.metadata.name)) add(node.metadata.name, node);
  }
  for (const name of attached) add(name);

  const dueAt = ({ period }: Target): number => period?.dueAt ?? now;
  targets.sort((a, b) => dueAt(a) - dueAt(b) || compareText(a.name, b.name));
  return { targets, periods };
}
