// Carries out a NodeAction. Every write rests on a fresh look at the node and its check.
import {
  ApiError,
  hasAnnotation,
  hasFinalizer,
  isTerminating,
  mapEach,
  truncate,
  Unconfirmed,
  withRuleToAdd,
  type Confirmed,
  type Context,
} from '@deckhands/kit';
import { Node } from '@deckhands/kit/kinds';
import { CORDONED_AT, NodeAction, UNCORDON, type BlockingPod } from '../api/node-action.ts';
import {
  blockedBy,
  DELETED,
  TERMINATING,
  whyNotToAct,
  type Drain,
  type Result,
} from '../decide/node-action.ts';
import { observeAction, type SeenPod } from '../observe/node-action.ts';
import { remediationFields } from '../observe/views.ts';
import { cordon, uncordon } from './cordon.ts';

const DRAINED: Result = { status: true, reason: 'Drained', message: 'The node has been drained' };

/** No watch follows the pods. This is how often `kubectl drain` tries an eviction again. */
const POLL_MS = 5000;
/** After a cordon or an eviction, there is soon something new to see. */
const SOON_MS = 1000;

/** Takes a drain one round further, and gives its result or else the pods that are left. */
export async function drain(
  ctx: Context<string>,
  action: NodeAction,
  node: Node,
  { toEvict, blocking }: Drain,
): Promise<Result | BlockingPod[]> {
  const mayAct = ctx.premise('the node is still to be drained', async (live) => {
    return whyNotToAct(await observeAction(live, action))?.message ?? true;
  });
  const terms = { given: [ctx.unedited, mayAct], because: 'its node is being drained' };
  if (!node.spec?.unschedulable) {
    await ctx.edit(node, cordon, { ...terms, from: node, because: 'it is to be drained' });
    // The pods were listed before the cordon, so the list cannot show that the node is empty.
    ctx.requeueAfter(SOON_MS);
  } else if (toEvict.length + blocking.length === 0) {
    if (action.spec.action === 'Drain') return DRAINED;
    // The version proves that the finalizer is still there.
    const { resourceVersion } = node.metadata;
    await ctx.delete(node, {
      ...terms,
      resourceVersion,
      owned: false,
      because: 'it has been drained',
    });
    return DELETED;
  }
  const left = await mapEach(toEvict, (pod) => evict(ctx, pod, terms));
  ctx.requeueAfter(POLL_MS);
  // Each change to the check's status wakes every drain.
  ctx.rest(SOON_MS);
  return [...blocking, ...left.flat()];
}

/** A pod that cannot be evicted, for whatever cause, keeps no other from it. */
async function evict(ctx: Context<string>, pod: SeenPod, terms: Confirmed): Promise<BlockingPod[]> {
  try {
    const eviction = await ctx.evict(pod, terms);
    if (eviction.outcome === 'refused') return [blockedBy(pod, eviction.message)];
    ctx.requeueAfter(SOON_MS);
    return eviction.outcome === 'gone' ? [] : [blockedBy(pod, TERMINATING)];
  } catch (error) {
    const wasSent =
      error instanceof ApiError || (error instanceof Unconfirmed && error.outcome === 'unknown');
    if (!wasSent) throw error;
    return [blockedBy(pod, truncate(withRuleToAdd(error, ['create']), 512))];
  }
}

/** Lifts the cordon of an action's node, unless a later step still needs it, and will lift it in turn. */
export async function liftCordon(ctx: Context<string>, action: NodeAction): Promise<void> {
  const { node: name } = remediationFields(action);
  const node = await ctx.live.get(Node, name);
  if (!node || !hasAnnotation(node, CORDONED_AT)) return;
  const isLast = ctx.premise('no other NodeAction needs the cordon', async (live) => {
    const all = await live.list(NodeAction, { metadataOnly: true });
    return !all.some(
      (each) =>
        remediationFields(each).node === name &&
        !isTerminating(each) &&
        hasFinalizer(each, UNCORDON),
    );
  });
  if (!(await isLast.holds())) return;
  await ctx.edit(node, uncordon, { from: node, given: [isLast], because: 'its drain is over' });
}
