// What actions have in common.
import {
  isAlreadyExists,
  isNotFound,
  manifest,
  ownerReference,
  type Context,
  type EventReport,
} from '@deckhands/kit';
import { Lease, Namespace } from '@deckhands/kit/kinds';
import type { Check } from './api.ts';
import { heldSpec, LEASE_PREFIX, rivalOn } from './lease.ts';
import type { Observed, Start } from './pass.ts';
import type { Shared } from './shared.ts';
import type { SeenNode } from './views.ts';

/** What actions work with. */
export interface Worksite {
  readonly ctx: Context<string>;
  readonly check: Check;
  readonly observed: Observed;
  readonly shared: Shared;
  /** Confirms that the check is unchanged, and gives its nodes if they are near the threshold. */
  survey(): Promise<readonly SeenNode[] | undefined>;
  /** Whether the cache as it is now, and the nodes from a survey, still call for a start. */
  isStillWanted(start: Start, nodes: readonly SeenNode[] | undefined): boolean;
  announce(report: EventReport): void;
}

/** A last-moment check said no. Nothing is wrong, and the node is looked at again shortly. */
export class Wait extends Error {
  override readonly name = 'Wait';
}

/** Takes or renews a node's lease, or throws. */
export async function holdLease(
  { ctx, check, observed, shared }: Worksite,
  node: SeenNode,
  termMs: number,
  because: string,
): Promise<void> {
  const namespace = shared.leaseNamespace;
  const holder = check.metadata.name;
  const ownerReferences = [ownerReference(node)];
  const lost = (): Wait => new Wait('somebody else has just taken its lease');
  const claim = (lease: Lease): void => {
    if (rivalOn(lease, holder, Date.now())) throw lost();
    lease.spec = heldSpec(lease, holder, termMs, Date.now());
    lease.metadata.ownerReferences = ownerReferences;
  };
  const existing = observed.leases?.get(node.metadata.name);
  if (existing && (await ctx.edit(existing, claim, { because })).outcome !== 'gone') return;

  const metadata = { name: LEASE_PREFIX + node.metadata.name, namespace, ownerReferences };
  const lease = manifest(Lease, {
    metadata,
    spec: heldSpec(undefined, holder, termMs, Date.now()),
  });
  try {
    await ctx.create(lease, { because }).catch(async (error: unknown) => {
      if (!isNotFound(error)) throw error;
      const home = manifest(Namespace, { metadata: { name: namespace } });
      await ctx.create(home, { owned: false }).catch((refusal: unknown) => {
        if (!isAlreadyExists(refusal)) throw refusal;
      });
      await ctx.create(lease, { because });
    });
  } catch (error) {
    throw isAlreadyExists(error) ? lost() : error;
  }
}
