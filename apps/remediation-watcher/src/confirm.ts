// Live reads before what cannot be undone, for which the cache's word is not enough. Each may throw `Wait`.
import { compileSelector, unlessNotInstalled, type Reads } from '@deckhands/kit';
import { Node, Pod, PodDisruptionBudget } from '@deckhands/kit/kinds';
import { ETCD_NAMESPACE, quorumProblem, turnProblem, type Claim } from './control-plane.ts';
import { illnessOf, isDue, isExcluded, isLeftToPlatform } from './health.ts';
import { ClusterVersions } from './openshift.ts';
import type { Removal, Start } from './pass.ts';
import { listLive, remediationKinds } from './read-remediations.ts';
import { Checks, nodeFields, type NodeFields } from './views.ts';
import { Wait, type Worksite } from './worksite.ts';

/** Reads that took longer than this say too little about the present. */
const SLOWEST_READS_MS = 5000;

const changed = (): Wait => new Wait('a live read shows that it has changed');

/** Confirms that a node is unhealthy and eligible, and that the check still calls for its start. */
export async function confirmStart(site: Worksite, action: Start): Promise<void> {
  const { policy, platform } = site.observed;
  const { node, illness } = action;
  const [pool, live] = await promptly(
    async () => [await site.survey(), await selectedNode(site, node.metadata.name)] as const,
  );
  const now = Date.now();
  const isEligible =
    live?.uid === node.metadata.uid &&
    isDue(illnessOf(live, policy.unhealthy, illness, now), now) &&
    !isExcluded(live) &&
    !isLeftToPlatform(live, platform) &&
    !(platform.isOpenShift && live.isUpdating) &&
    live.isControlPlane === node.isControlPlane;
  if (!isEligible) throw changed();
  if (!site.isStillWanted(action, pool))
    throw new Wait('the cluster changed just before the start');
}

/** Confirms that a node has recovered or gone. A new leader's cache may be older than its objects. */
export async function confirmRemoval(site: Worksite, { object, node }: Removal): Promise<void> {
  const { policy, platform } = site.observed;
  const live = await promptly(() => selectedNode(site, object.node));
  if (!live) return;
  const isIll = illnessOf(live, policy.unhealthy, undefined, Date.now()) !== undefined;
  if (!node || (isIll && !isLeftToPlatform(live, platform))) throw changed();
}

/** Confirms that it is a control-plane node's turn, and that etcd can spare it. */
export async function confirmControlPlane(site: Worksite, { node, after }: Start): Promise<void> {
  const { ctx, shared, observed } = site;
  const { name } = node.metadata;
  const checks = await ctx.live.list(Checks);
  // Doubts come first, since one that settles meanwhile does so by showing up in the lists.
  const claims: Claim[] = shared.doubts.all;
  for (const kind of remediationKinds(checks, shared)) claims.push(...(await listLive(ctx, kind)));
  let problem = turnProblem(name, claims);
  if (!problem && !after && (observed.platform.isOpenShift || (await isOpenShiftNow(ctx)))) {
    const namespace = ETCD_NAMESPACE;
    problem = quorumProblem(
      await ctx.live.list(PodDisruptionBudget, { namespace }),
      await ctx.live.list(Pod, { namespace, fieldSelector: `spec.nodeName=${name}` }),
    );
  }
  if (problem) throw new Wait(problem);
}

async function promptly<T>(read: () => Promise<T>): Promise<T> {
  const askedAt = performance.now();
  const answer = await read();
  if (performance.now() - askedAt <= SLOWEST_READS_MS) return answer;
  throw new Wait(`the live reads took more than ${SLOWEST_READS_MS / 1000}s`);
}

/** A node as the server has it, if it exists and the check selects it. */
async function selectedNode(
  { ctx, observed }: Worksite,
  name: string,
): Promise<(NodeFields & { uid: string }) | undefined> {
  const live = await ctx.live.get(Node, { name });
  if (!live || !compileSelector(observed.policy.selector).matches(live.metadata.labels)) {
    return undefined;
  }
  return { ...nodeFields(live), uid: live.metadata.uid };
}

/** The cache's "not installed" can be some seconds old. */
async function isOpenShiftNow(ctx: Reads): Promise<boolean> {
  return (await unlessNotInstalled(ctx.live.list(ClusterVersions))) !== undefined;
}
