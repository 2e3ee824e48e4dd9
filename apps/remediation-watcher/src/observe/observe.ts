// Gathers what a run needs, from the cache alone.
import { Unavailable, type Kind, type Problem, type Reads } from '@deckhands/kit';
import { readNodeLeases, type NodeLease } from './leases.ts';
import { PLATFORM_VIEWS, readPlatform, type Platform } from './openshift.ts';
import { inheritedCreates, type PendingCreate } from './pending-creates.ts';
import type { Policy } from './policy.ts';
import { readRemediations, type Remediations } from './remediations.ts';
import { Checks, NhcLeaders, Nodes, Webhooks, type SeenNode } from './views.ts';

/** The views that every run reads. */
export const VIEWS = [Nodes, Checks, NhcLeaders, Webhooks, ...PLATFORM_VIEWS];

/** What the command line sets. */
export interface Settings {
  readonly leaseNamespace: string;
  /** Where NHC would run, or `undefined` for anywhere. */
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
  /** By node name, or `undefined` if they cannot be read. */
  readonly leases: ReadonlyMap<string, NodeLease> | undefined;
  readonly disabled: Problem | undefined;
}

/** Reads a check's world. Throws `Unavailable` if its nodes or its own objects cannot be read. */
export async function observe(
  reads: Reads,
  policy: Policy,
  { leaseNamespace, serverTimeoutMs }: Settings,
  { kindsInUse, pendingCreates }: Remembered,
): Promise<Observed> {
  const found = await readRemediations(reads, policy, kindsInUse);
  const platform = readPlatform(reads);
  const answer = reads.attempt(() => readNodeLeases(reads, leaseNamespace));
  const leases = answer instanceof Unavailable ? undefined : answer;
  return {
    ...found,
    policy,
    platform,
    nodes: reads.list(Nodes, { selector: policy.selector }),
    leases,
    pendingCreates:
      pendingCreates ??
      (leases && inheritedCreates(reads, leases, found.remediations, serverTimeoutMs)),
    disabled: platform.disabled ?? policy.problem,
    unanswered:
      answer instanceof Unavailable ? answer.message : (platform.unanswered ?? found.unanswered),
  };
}
