// A create that got no answer may still land, so until it no longer can, its object counts as existing.
import { kindOf, Unavailable, view, type Reads } from '@deckhands/kit';
import { unlessNotInstalled } from '@deckhands/kit/internal';
import type { Address } from './address.ts';
import { checkHolding, type NodeLease } from './leases.ts';
import { Nodes, remediationFields, type Remediation } from './views.ts';

/** A remediation object that may exist, although the cache does not show it. */
export interface PendingCreate {
  readonly check: string;
  readonly node: string;
  readonly isControlPlane: boolean;
  /** Unknown if an earlier leader sent the create. */
  readonly address?: Address;
  /** When the server can no longer be working on the request, by `performance.now()`. */
  readonly landsBy: number;
}

/** A run's deadline, and so the longest time from taking a node's lease to sending its create. */
export const LONGEST_RUN_MS = 120_000;

/**
 * What an earlier leader may have left on its way. Every create follows a write to the node's
 * lease, so a fresh lease with no object is the trace of one.
 */
export function inheritedCreates(
  reads: Reads,
  leases: ReadonlyMap<string, NodeLease>,
  remediations: readonly Remediation[],
  serverTimeoutMs: number,
): PendingCreate[] {
  const started = new Set(remediations.map(({ check, node }) => `${check}/${node}`));
  return [...leases].flatMap(([node, lease]) => {
    const check = checkHolding(lease);
    const sentBy = Date.parse(lease.spec?.renewTime ?? '') + LONGEST_RUN_MS;
    const leftMs = Math.min(sentBy - Date.now(), 0) + serverTimeoutMs;
    if (!(check && leftMs > 0) || started.has(`${check}/${node}`)) return [];
    const isControlPlane = reads.get(Nodes, node)?.isControlPlane ?? false;
    return { check, node, isControlPlane, landsBy: performance.now() + leftMs };
  });
}

/** Whether a create can no longer land, and either the cache has its object or the server does not. */
export async function isSettled(
  reads: Reads,
  { address, landsBy }: PendingCreate,
): Promise<boolean> {
  if (landsBy > performance.now()) return false;
  if (!address) return true;
  const Objects = view(kindOf(address), remediationFields);
  const cached = reads.attempt(() => reads.get(Objects, address.metadata));
  if (cached && !(cached instanceof Unavailable)) return true;
  return !(await unlessNotInstalled(reads.live.get(Objects, address.metadata)));
}
