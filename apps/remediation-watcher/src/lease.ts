// The per-node Lease by which medik8s operators keep out of each other's way.
import { leaseExpiry, microTimestamp, truncate, type Cached, type Frozen } from '@deckhands/kit';
import type { Lease } from '@deckhands/kit/kinds';
import { isPlausible, timeIn } from './untrusted.ts';
import type { Progress } from './escalation.ts';

/** A node's Lease, from the cache. */
export type NodeLease = Cached<Lease>;

/** A node's Lease is named for it, after this. */
export const LEASE_PREFIX = 'node-';

const MARGIN_MS = 60_000;
const HOLDER_PREFIX = 'NodeHealthCheck-';

/** The check that a Lease names as its holder, if it names one. */
export function checkHolding(lease: Frozen<Lease> | undefined): string | undefined {
  const holder = lease?.spec?.holderIdentity;
  return holder?.startsWith(HOLDER_PREFIX) ? holder.slice(HOLDER_PREFIX.length) : undefined;
}

/** Whether a Lease names a check as its holder, expired or not. */
export function isHeldBy(lease: Frozen<Lease> | undefined, check: string): boolean {
  return checkHolding(lease) === check;
}

/** Who else holds a Lease, and until when, if it is valid. */
export function rivalOn(
  lease: Frozen<Lease> | undefined,
  check: string,
  now: number,
): { holder: string; until: number } | undefined {
  const { holderIdentity: holder, renewTime, acquireTime } = lease?.spec ?? {};
  if (!lease || !holder || isHeldBy(lease, check)) return undefined;
  const until = leaseExpiry(lease);
  const isValid = until >= now && isPlausible(timeIn(renewTime ?? acquireTime), now);
  return isValid ? { holder: truncate(holder, 300), until } : undefined;
}

/** When to renew a Lease that we hold: with half of a term and its margin to go. */
export function renewalTime(lease: Frozen<Lease>, termMs: number): number {
  return leaseExpiry(lease) - (termMs + MARGIN_MS) / 2;
}

/** When a step has had its three terms. */
export function overdueTime({ current, timing }: Progress): number {
  return current.createdAt + 3 * timing.termMs;
}

/** A Lease's spec once a check has taken or renewed it. */
export function heldSpec(
  lease: Frozen<Lease> | undefined,
  check: string,
  termMs: number,
  now: number,
): Lease['spec'] {
  const renewTime = microTimestamp(now);
  const takeover = !isHeldBy(lease, check) && {
    acquireTime: renewTime,
    leaseTransitions: lease ? (lease.spec?.leaseTransitions ?? 0) + 1 : 0,
  };
  const leaseDurationSeconds = Math.ceil((termMs + MARGIN_MS) / 1000);
  const holderIdentity = HOLDER_PREFIX + check;
  return { ...lease?.spec, ...takeover, holderIdentity, leaseDurationSeconds, renewTime };
}
