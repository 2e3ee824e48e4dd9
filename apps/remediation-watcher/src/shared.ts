import type { Kind, View } from '@deckhands/kit';
import type { Doubts } from './doubts.ts';
import type { NodeLease } from './lease.ts';

/** What all checks in one process have in common. */
export interface Shared {
  /** Where node leases are kept. */
  readonly leaseNamespace: string;
  readonly NodeLeases: View<NodeLease>;
  /** Where NHC would run, or `undefined` for anywhere. */
  readonly nhcNamespace: string | undefined;
  readonly doubts: Doubts;
  /** The kinds that have objects, so that these stay in sight if their check is edited or deleted. */
  readonly kindsInUse: Map<string, Kind>;
  /** Runs the start of a control-plane remediation, once no other is under way. */
  readonly alone: Lock;
}

type Lock = (work: () => Promise<void>) => Promise<void>;

/** A function that runs its callers' work one at a time. */
export function newLock(): Lock {
  let lastInLine: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = lastInLine.then(work);
    lastInLine = result.catch(() => {});
    return result;
  };
}
