// What a start and a removal rest on. Neither can be undone, so the cache's word is not enough.
import { setImmediate } from 'node:timers/promises';
import type { Context, Premise } from '@deckhands/kit';
import { unlessNotInstalled } from '@deckhands/kit/internal';
import { Pod, PodDisruptionBudget } from '@deckhands/kit/kinds';
import type { Check } from '../api/check.ts';
import { ETCD_NAMESPACE, whyEtcdNeeds, whyNotItsTurn } from '../decide/control-plane.ts';
import type { Decision, Pool, Removal, Start } from '../decide/decision.ts';
import { isDue, isExcluded, unhealthyPeriodOf } from '../decide/health.ts';
import { rivalHold } from '../decide/holds.ts';
import { poolOf } from '../decide/pool.ts';
import { readNhc } from '../observe/nhc.ts';
import type { Observed } from '../observe/observe.ts';
import { ClusterVersions } from '../observe/openshift.ts';
import { readRemediations } from '../observe/remediations.ts';
import { Nodes, type SeenNode } from '../observe/views.ts';
import type { Shared } from './shared.ts';

/** What the actions of one run have in common. */
export interface Run {
  readonly ctx: Context<string>;
  readonly check: Check;
  readonly decision: Decision;
  readonly shared: Shared;
  readonly poolAllows: (start: Start) => Premise;
}

/** With fewer healthy nodes than this to spare, a cache that is behind could hide a crossing. */
const SAFE_MARGIN = 10;
/** A larger pool is too much to list for a start. */
const LARGEST_POOL = 250;

const CHANGED = 'a live read shows that it has changed';

/** A start's node is still unhealthy, and still one that may be remediated. */
export function isUnhealthy({ ctx, decision }: Run, { node, period }: Start): Premise {
  const { observed } = decision;
  return ctx.premise('the node is unhealthy and eligible', async (live) => {
    const found = await live.get(selectedNodes(observed), node.metadata.name);
    const now = Date.now();
    const isEligible =
      found?.metadata.uid === node.metadata.uid &&
      isDue(unhealthyPeriodOf(withTrueTimes(ctx, found), observed, period, now), now) &&
      !isExcluded(found) &&
      !(observed.platform.isOpenShift && found.isUpdating) &&
      found.isControlPlane === node.isControlPlane;
    return isEligible || CHANGED;
  });
}

/** An object's node has recovered or gone. A new leader's cache may be older than its objects. */
export function needsNoRemediation({ ctx, decision }: Run, { object, node }: Removal): Premise {
  const { observed } = decision;
  return ctx.premise('the node is healthy or no longer selected', async (live) => {
    const found = await live.get(selectedNodes(observed), object.node);
    const isHealthy = found && !unhealthyPeriodOf(found, observed, undefined, Date.now());
    return !found || (node && isHealthy) || CHANGED;
  });
}

/** The threshold holds, and nothing else has come in a start's way. All starts share one count. */
export function poolPremise({ ctx, decision, shared }: Omit<Run, 'poolAllows'>): Run['poolAllows'] {
  const { observed, history, healthy, minimum } = decision;
  const { policy } = observed;
  const isNearThreshold = healthy - minimum < SAFE_MARGIN && observed.nodes.length <= LARGEST_POOL;
  const recount = async (nodes?: readonly SeenNode[]): Promise<Pool> =>
    poolOf(await shared.observe(ctx, policy, nodes), history, Date.now());
  const question = ctx.question(async (live) => {
    if (isNearThreshold) return recount(await live.list(Nodes, { selector: policy.selector }));
    // Lets the lease's request out first, so that a large pool is counted while the server works.
    await setImmediate();
    return recount();
  });
  return (start) =>
    question.premise('the threshold holds and nothing is in the way', async (pool) => {
      if (!ctx.planning && readNhc(ctx, shared.settings.nhcNamespace).leader)
        return 'NHC now leads';
      // With so little to spare, a failure that the cache has heard of since the list counts too.
      const why = whyHeld(pool, start) ?? (isNearThreshold && whyHeld(await recount(), start));
      return !why || `the cluster has changed, and ${why}`;
    });
}

/** No other control-plane node has a remediation object, of any check, or may have one. */
export function isItsTurn({ ctx, decision, shared }: Run, { node }: Start): Premise {
  return ctx.premise("it is the node's turn", async (live) => {
    // Pending creates come first, since one that settles meanwhile does so by showing in the lists.
    const { pendingCreates = [] } = shared;
    const found = await readRemediations(ctx, decision.observed.policy, shared.kindsInUse, {
      from: live,
    });
    const claims = [...pendingCreates, ...found.remediations];
    return whyNotItsTurn(node.metadata.name, claims, found.unreadableKind) ?? true;
  });
}

/** OpenShift's etcd keeps its quorum without the node. Elsewhere nothing shows whether it would. */
export function etcdCanSpare({ ctx, decision }: Run, { node }: Start): Premise {
  return ctx.premise('etcd can spare the node', async (live) => {
    // The cache's "not installed" can be some seconds old.
    const { isOpenShift } = decision.observed.platform;
    if (!isOpenShift && !(await unlessNotInstalled(live.list(ClusterVersions)))) return true;
    const namespace = ETCD_NAMESPACE;
    const [budgets, pods] = await Promise.all([
      live.list(PodDisruptionBudget, { namespace }),
      live.list(Pod, { namespace, fieldSelector: `spec.nodeName=${node.metadata.name}` }),
    ]);
    return whyEtcdNeeds(budgets, pods) ?? true;
  });
}

/** A live read has only the newest stamp. For an agent that restamps, the watch knows better. */
function withTrueTimes(ctx: Context<string>, node: SeenNode): SeenNode {
  const restamped = ctx
    .get(Nodes, node.metadata.name)
    ?.conditions.filter((each) => each.isRestamped);
  if (!restamped?.[0]) return node;
  const conditions = node.conditions.map(
    (live) =>
      restamped.find(({ type, status }) => type === live.type && status === live.status) ?? live,
  );
  return { ...node, conditions };
}

function whyHeld({ observed, targets, hold }: Pool, start: Start): string | undefined {
  const target = targets.find(({ name }) => name === start.node.metadata.name);
  if (!target?.period) return 'the node has recovered or gone';
  return (hold ?? rivalHold(observed, target, start, Date.now()))?.why;
}

/** The nodes that the check selects. To a live read of it, any other does not exist. */
function selectedNodes({ policy }: Observed): typeof Nodes {
  return { ...Nodes, within: { selector: policy.selector } };
}
