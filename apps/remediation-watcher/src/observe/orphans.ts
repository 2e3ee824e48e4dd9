// A restore from a backup strips owner references, so a check must know its objects without them.
import type { Reads } from '@deckhands/kit';
import { checkHolding, type NodeLease } from './leases.ts';
import { stepOf, type Policy } from './policy.ts';
import { Checks, Nodes, type Remediation, type SeenNode } from './views.ts';

/**
 * The objects, with the check named on each orphan that is its own. That is one from its templates,
 * for a node whose lease it holds. If no check holds that, the node must be selected or gone.
 */
export function withOrphansClaimed(
  reads: Reads,
  { check, steps, isObserveOnly, isPreview }: Policy,
  objects: readonly Remediation[],
  selected: readonly SeenNode[],
  leases: ReadonlyMap<string, NodeLease>,
): readonly Remediation[] {
  if (isObserveOnly || isPreview || !objects.some(({ isOrphan }) => isOrphan)) return objects;
  const names = new Set(selected.map(({ metadata }) => metadata.name));
  const isOurs = (node: string): boolean => {
    const holder = checkHolding(leases.get(node));
    if (holder && reads.get(Checks, holder)) return holder === check;
    return names.has(node) || !reads.get(Nodes, node);
  };
  return objects.map((object) =>
    object.isOrphan && stepOf(object, steps) >= 0 && isOurs(object.node)
      ? { ...object, check }
      : object,
  );
}
