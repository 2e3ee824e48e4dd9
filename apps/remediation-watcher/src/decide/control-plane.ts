// The two rules that protect etcd's quorum.
import { compileSelector, conditionsOf, getCondition, type Frozen } from '@deckhands/kit';
import type { Pod, PodDisruptionBudget } from '@deckhands/kit/kinds';

/** A remediation object that exists, or may. */
export interface Claim {
  readonly node: string;
  readonly isControlPlane: boolean;
}

/** Why a control-plane node must wait for another. One whose turn has begun carries on. */
export function whyNotItsTurn(
  node: string,
  claims: readonly Claim[],
  unreadableKind?: string,
): string | undefined {
  if (unreadableKind)
    return `another control-plane node may be under remediation. ${unreadableKind}`;
  const nodes = claims.filter((claim) => claim.isControlPlane).map((claim) => claim.node);
  if (nodes.length === 0 || nodes.includes(node)) return undefined;
  return `control-plane node ${nodes[0]} is being remediated, and only one may be at a time`;
}

/** Where OpenShift keeps etcd's guard pods and their budget. */
export const ETCD_NAMESPACE = 'openshift-etcd';

/** Why OpenShift's etcd cannot spare a node, given the budgets and the node's pods in its namespace. */
export function whyEtcdNeeds(
  budgets: readonly Frozen<PodDisruptionBudget>[],
  podsOnNode: readonly Frozen<Pod>[],
): string | undefined {
  const [budget] = budgets;
  if (!budget || budgets.length > 1) {
    return `etcd's quorum cannot be checked, because ${ETCD_NAMESPACE} has ${budgets.length} PodDisruptionBudgets and not one`;
  }
  if ((budget.status?.disruptionsAllowed ?? 0) > 0) return undefined;
  const { matches } = compileSelector(budget.spec?.selector);
  const guard = podsOnNode.find(
    (pod) =>
      matches(pod.metadata.labels) &&
      (getCondition(conditionsOf(pod), 'Ready')?.status ?? 'False') !== 'False',
  );
  return (
    guard &&
    `etcd would lose its quorum: ${budget.metadata.name} allows no disruption, and the guard pod ${guard.metadata.name} may be ready`
  );
}
