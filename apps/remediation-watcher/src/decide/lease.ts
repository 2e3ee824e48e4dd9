// The per-node Lease by which medik8s operators keep out of each other's way.
import { truncate, type Frozen } from '@deckhands/kit';
import { leaseExpiry, microTimestamp } from '@deckhands/kit/internal';
import type { Lease } from '@deckhands/kit/kinds';
import { HOLDER_PREFIX } from '../api/names.ts';
import { checkHolding } from '../observe/leases.ts';
import type { Observed } from '../observe/observe.ts';
import { isPlausible, timeIn } from '../observe/untrusted.ts';
import { isStarting, type NodeDecision, type Target } from './decision.ts';

const MARGIN_MS = 60_000;

/** Keeps a node's lease for as long as a remediator may act, whatever holds the check back. */
export function maintainLease(
  { policy, leases }: Observed,
  { name, node, period, progress, hasPendingCreate }: Target,
  decided: NodeDecision,
  now: number,
): void {
  if (!leases || isStarting(decided)) return;
  const { actions, wakeAt } = decided;
  const lease = leases.get(name);
  const held = checkHolding(lease) === policy.check ? lease : undefined;
  const overdueAt = progress ? progress.current.createdAt + 3 * progress.timing.termMs : Infinity;
  if (!progress || (now > overdueAt && !(period && progress.current.isUnfinished))) {
    const because = progress ? 'it is overdue' : 'its node has no remediation';
    if (held && !hasPendingCreate) actions.push({ type: 'releaseLease', lease: held, because });
    return;
  }
  if (now <= overdueAt) wakeAt.push(overdueAt);
  if (!node) return;

  const { termMs } = progress.timing;
  const dueAt = held ? renewalTime(held, termMs) : rivalOn(lease, policy.check, now)?.until;
  if (dueAt !== undefined && dueAt >= now) wakeAt.push(dueAt);
  else if (!actions.some(({ type }) => type === 'remove')) {
    actions.push({ type: 'holdLease', node, termMs, because: 'its node is under remediation' });
  }
}

/** Who else holds a Lease, and until when, if it is valid. */
export function rivalOn(
  lease: Frozen<Lease> | undefined,
  check: string,
  now: number,
): { holder: string; until: number } | undefined {
  const { holderIdentity: holder, renewTime, acquireTime } = lease?.spec ?? {};
  if (!lease || !holder || checkHolding(lease) === check) return undefined;
  const until = leaseExpiry(lease);
  const isValid = until >= now && isPlausible(timeIn(renewTime ?? acquireTime), now);
  return isValid ? { holder: truncate(holder, 300), until } : undefined;
}

/** When to renew a Lease that we hold: with half of a term and its margin to go. */
function renewalTime(lease: Frozen<Lease>, termMs: number): number {
  return leaseExpiry(lease) - (termMs + MARGIN_MS) / 2;
}

/** A Lease's spec once a check has taken or renewed it. */
export function heldSpec(
  lease: Frozen<Lease> | undefined,
  check: string,
  termMs: number,
  now: number,
): Lease['spec'] {
  const renewTime = microTimestamp(now);
  const takeover = checkHolding(lease) !== check && {
    acquireTime: renewTime,
    leaseTransitions: lease ? (lease.spec?.leaseTransitions ?? 0) + 1 : 0,
  };
  const leaseDurationSeconds = Math.ceil((termMs + MARGIN_MS) / 1000);
  const holderIdentity = HOLDER_PREFIX + check;
  return { ...lease?.spec, ...takeover, holderIdentity, leaseDurationSeconds, renewTime };
}
