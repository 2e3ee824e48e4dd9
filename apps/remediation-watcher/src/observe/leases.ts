// The Leases of nodes, and the one that shows whether NHC is running.
import { wholeView, type Cached, type Frozen, type Reads, type SeenOf } from '@deckhands/kit';
import { Lease } from '@deckhands/kit/kinds';
import { HOLDER_PREFIX, LEASE_PREFIX } from '../api/names.ts';
import { NhcLeaders } from './views.ts';

export type NodeLease = Cached<Lease>;
export type NhcLeader = SeenOf<typeof NhcLeaders>;

/** The nodes' Leases, by the name of the node. */
export function readNodeLeases(reads: Reads, namespace: string): Map<string, NodeLease> {
  return new Map(
    reads
      .list(wholeView(Lease, { namespace }))
      .filter(({ metadata }) => metadata.name.startsWith(LEASE_PREFIX))
      .map((lease) => [lease.metadata.name.slice(LEASE_PREFIX.length), lease]),
  );
}

/** The check that a Lease names as its holder, expired or not. */
export function checkHolding(lease: Frozen<Lease> | undefined): string | undefined {
  const holder = lease?.spec?.holderIdentity;
  return holder?.startsWith(HOLDER_PREFIX) ? holder.slice(HOLDER_PREFIX.length) : undefined;
}

/** The leader Lease of an NHC that is running, if one is. Without a namespace, in any. */
export function leadingNhc(reads: Reads, namespace: string | undefined): NhcLeader | undefined {
  return reads.list(NhcLeaders, { namespace }).find(({ expiresAt }) => expiresAt > Date.now());
}
