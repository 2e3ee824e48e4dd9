// Gathers what a run needs, from the cache alone.
import { Unavailable, type Kind, type Reads } from '@deckhands/kit';
import type { Problem } from '../api/reasons.ts';
import { focusOn } from './focus.ts';
import { readNodeLeases, type NodeLease } from './leases.ts';
import { NhcLeaders, Webhooks } from './nhc.ts';
import { PLATFORM_VIEWS, readPlatform, type Platform } from './openshift.ts';
import { withOrphansClaimed } from './orphans.ts';
import { inheritedCreates, type PendingCreate } from './pending-creates.ts';
import { ruleFor, type Policy } from './policy.ts';
import { readRemediations, type Remediations } from './remediations.ts';
import { Checks, isOrdinary, Nodes, type SeenNode } from './views.ts';

/** The views that every run reads. */
export const VIEWS = [Nodes, Checks, NhcLeaders, Webhooks, ...PLATFORM_VIEWS];

/** What the command line sets. */
export interface Settings {
  readonly leaseNamespace: string;
  /** Where NHC would run, or `undefined` for wherever the cluster shows that it does. */
  readonly nhcNamespace: string | undefined;
  /** How long the API server may work on a request. */
  readonly serverTimeoutMs: number;
}

/** What earlier runs, of any check, have learnt. */
export interface Remembered {
  /** Kinds that have objects, which must stay in view even if their check is edited or deleted. */
  readonly kindsInUse: readonly Kind[];
  /** `undefined` until a run has read the leases, which show what an earlier leader left. */
  readonly pendingCreates: readonly PendingCreate[] | undefined;
}

/** What a run sees of the cluster. */
export interface Observed extends Remediations, Remembered {
  readonly policy: Policy;
  readonly platform: Platform;
  /** The nodes that the check selects. */
  readonly nodes: readonly SeenNode[];
  /** Those of them that match an unhealthy condition, or carry a confirmation. */
  readonly suspects: readonly SeenNode[];
  /** Those in focus by node name, or `undefined` if they cannot be read. */
  readonly leases: ReadonlyMap<string, NodeLease> | undefined;
  readonly disabled: Problem | undefined;
}

/** Reads a check's world. Throws `Unavailable` if its nodes or its own objects cannot be read. */
export async function observe(
  reads: Reads,
  policy: Policy,
  { leaseNamespace, serverTimeoutMs }: Settings,
  { kindsInUse, pendingCreates }: Remembered,
  nodes: readonly SeenNode[] = reads.list(Nodes, { selector: policy.selector }),
): Promise<Observed> {
  const suspects = suspectsAmong(nodes, policy);
  const names = suspects.map(({ metadata }) => metadata.name);
  // The control plane's turn, and what an earlier leader left, span all checks.
  const needsAll = !pendingCreates || suspects.some(({ isControlPlane }) => isControlPlane);
  const focus = needsAll ? undefined : focusOn(policy.check, names);
  const found = await readRemediations(reads, policy, kindsInUse, { focus });
  const leased =
    focus &&
    focusOn(policy.check, [...new Set([...names, ...found.remediations.map(({ node }) => node)])]);
  const answer = reads.attempt(() => readNodeLeases(reads, leaseNamespace, leased));
  const leases = answer instanceof Unavailable ? undefined : answer;
  const remediations = leases
    ? withOrphansClaimed(reads, policy, found.remediations, nodes, leases)
    : found.remediations;
  const platform = readPlatform(reads);
  return {
    ...found,
    remediations,
    policy,
    platform,
    nodes,
    suspects,
    leases,
    pendingCreates:
      pendingCreates ?? (leases && inheritedCreates(reads, leases, remediations, serverTimeoutMs)),
    disabled: platform.disabled ?? policy.problem,
    unanswered:
      answer instanceof Unavailable ? answer.message : (platform.unanswered ?? found.unanswered),
  };
}

/** This is all the work that a healthy node causes. */
function suspectsAmong(nodes: readonly SeenNode[], policy: Policy): SeenNode[] {
  const sparesOrdinary = !policy.unhealthy.some(isOrdinary);
  return nodes.filter(
    (node) =>
      node.isConfirmedHealthy ||
      (!(sparesOrdinary && node.isOrdinary) && node.conditions.some((it) => ruleFor(it, policy))),
  );
}
