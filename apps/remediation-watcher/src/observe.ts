// Gathers what a pass needs, from the cache alone.
import { Unavailable, type Reads, type SeenOf } from '@deckhands/kit';
import { LEASE_PREFIX, type NodeLease } from './lease.ts';
import { readPlatform } from './openshift.ts';
import type { Observed, Problem } from './pass.ts';
import type { Policy } from './policy.ts';
import { readRemediations } from './read-remediations.ts';
import type { Shared } from './shared.ts';
import { NhcLeaders, Nodes, type Template } from './views.ts';

/** Reads a check's world. Throws `Unavailable` if its nodes or its own objects cannot be read. */
export function observe(
  ctx: Reads,
  policy: Policy,
  found: Template[] | Problem,
  shared: Shared,
): Observed {
  const [templates, problem] = Array.isArray(found) ? [found] : [[], found];
  const { remediations, blindSpot, unanswered } = readRemediations(ctx, policy, shared);
  const platform = readPlatform(ctx);
  const leases = ctx.attempt(() => byNode(ctx.list(shared.NodeLeases)));
  const nodes = ctx.list(Nodes, { selector: policy.selector });
  if (!(leases instanceof Unavailable)) shared.doubts.inherit(ctx, leases, remediations);
  shared.doubts.settleSeen(remediations);
  return {
    now: Date.now(),
    policy,
    platform,
    nodes,
    templates,
    remediations,
    blindSpot,
    doubts: shared.doubts.all,
    leases: leases instanceof Unavailable ? undefined : leases,
    disabled: platform.disabled ?? problem,
    unanswered:
      leases instanceof Unavailable ? leases.message : (platform.unanswered ?? unanswered),
  };
}

/** The leader Lease of an NHC that is running, if one is. */
export function leadingNhc(
  ctx: Reads,
  { nhcNamespace }: Shared,
): SeenOf<typeof NhcLeaders> | undefined {
  return ctx
    .list(NhcLeaders, { namespace: nhcNamespace })
    .find(({ expiresAt }) => expiresAt > Date.now());
}

function byNode(leases: readonly NodeLease[]): Map<string, NodeLease> {
  const forNodes = leases.filter(({ metadata }) => metadata.name.startsWith(LEASE_PREFIX));
  return new Map(forNodes.map((lease) => [lease.metadata.name.slice(LEASE_PREFIX.length), lease]));
}
