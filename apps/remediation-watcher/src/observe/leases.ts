// The Leases of nodes.
import { index, wholeView, type Cached, type Frozen, type Reads } from '@deckhands/kit';
import { Lease } from '@deckhands/kit/kinds';
import { HOLDER_PREFIX, LEASE_PREFIX } from '../api/names.ts';
import { termsFor, type Focus } from './focus.ts';

export type NodeLease = Cached<Lease>;

/** The nodes' Leases that are in focus, by the name of the node. */
export function readNodeLeases(
  reads: Reads,
  namespace: string,
  focus: Focus,
): Map<string, NodeLease> {
  const Leases = wholeView(Lease, { namespace });
  const found =
    focus?.flatMap((term) => reads.lookup(index(Leases, termsOf), term)) ?? reads.list(Leases);
  return new Map(
    found
      .filter(({ metadata }) => metadata.name.startsWith(LEASE_PREFIX))
      .map((lease) => [nodeOf(lease), lease]),
  );
}

/** The check that a Lease names as its holder, expired or not. */
export function checkHolding(lease: Frozen<Lease> | undefined): string | undefined {
  const holder = lease?.spec?.holderIdentity;
  return holder?.startsWith(HOLDER_PREFIX) ? holder.slice(HOLDER_PREFIX.length) : undefined;
}

function nodeOf({ metadata }: NodeLease): string {
  return metadata.name.slice(LEASE_PREFIX.length);
}

function termsOf(lease: NodeLease): string[] {
  return termsFor(checkHolding(lease), [nodeOf(lease)]);
}
