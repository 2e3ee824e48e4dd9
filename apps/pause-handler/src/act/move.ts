// The owner and the annotation that make `clusterctl move` take a policy along, and wait for it.
import {
  entry,
  identityView,
  isTerminating,
  kindOf,
  ownerReference,
  setAnnotation,
  type Context,
  type KubeObject,
} from '@deckhands/kit';
import { BLOCK_MOVE_ANNOTATION, Cluster } from '@deckhands/kit/kinds';
import type { StatusProblem } from '../api/policy.ts';
import { isCluster } from '../api/source.ts';
import { UNTIL_RESUMED, type Move } from '../decide/move.ts';
import { whyNot } from './premises.ts';

/** Names the Cluster that we made an owner, so that nobody else's reference is ever removed. */
const OWNER_ANNOTATION = 'deckhands.dev/pause-moves-with';

export function blockMove(draft: KubeObject, { isRefused }: Move): void {
  setAnnotation(draft, BLOCK_MOVE_ANNOTATION, isRefused ? UNTIL_RESUMED : 'true');
}

export function unblockMove(draft: KubeObject): void {
  setAnnotation(draft, BLOCK_MOVE_ANNOTATION, undefined);
}

/** Gives a policy's draft its part in a move. It never lets a move go on. */
export async function joinMove(
  ctx: Context<string>,
  draft: KubeObject,
  move: Move,
): Promise<StatusProblem[]> {
  const { clusterName, newOwner } = move;
  if (!move.mayGoOn) blockMove(draft, move);
  // Or deleting a Cluster that it no longer follows would delete the policy.
  if (clusterName && clusterName !== entry(draft.metadata.annotations, OWNER_ANNOTATION)) {
    disown(draft);
  }
  if (!newOwner) return [];

  // The garbage collector deletes a policy whose owner has gone.
  const exists = ctx.premise(`the Cluster ${clusterName} is there to own it`, async (live) => {
    const cluster = await live.get(identityView(Cluster), newOwner.metadata);
    return cluster?.metadata.uid === newOwner.metadata.uid && !isTerminating(cluster);
  });
  const problem = await whyNot(ctx, [exists]);
  if (problem) return [{ ...problem, object: 'spec.blockMove', impact: 'ReadyFalse' }];
  disown(draft);
  (draft.metadata.ownerReferences ??= []).push(ownerReference(newOwner));
  setAnnotation(draft, OWNER_ANNOTATION, newOwner.metadata.name);
  await ctx.save({ given: [exists], because: 'a move takes along only what its Cluster owns' });
  return [];
}

/** Undoes {@link blockMove} and {@link joinMove}. */
export function leaveMove(draft: KubeObject): void {
  unblockMove(draft);
  disown(draft);
}

function disown(draft: KubeObject): void {
  const name = entry(draft.metadata.annotations, OWNER_ANNOTATION);
  if (name === undefined) return;
  draft.metadata.ownerReferences = draft.metadata.ownerReferences?.filter(
    (owner) => owner.name !== name || !isCluster(kindOf(owner)),
  );
  setAnnotation(draft, OWNER_ANNOTATION, undefined);
}
