// What makes `clusterctl move` take a policy along, and wait for it.
import { entry, isTerminating, type Identity } from '@deckhands/kit';
import { BLOCK_MOVE_ANNOTATION } from '@deckhands/kit/kinds';
import type { Observed } from '../observe/index.ts';

/** The value of block-move for a move that must not go on at all. */
export const UNTIL_RESUMED = 'until-resumed';

export interface Move {
  readonly clusterName: string | undefined;
  /** The Cluster that it follows, if it has yet to become the policy's owner. */
  readonly newOwner: Identity | undefined;
  /** Whether a move that began with this pause would delete a target that it does not copy. */
  readonly isRefused: boolean;
  /** Whether it may go on, once every target is held. */
  readonly mayGoOn: boolean;
}

/** `undefined` if the policy takes no part. */
export function decideMove({
  policy,
  sources: [source],
  moveWarnings,
}: Observed): Move | undefined {
  if (!policy.spec.blockMove || isTerminating(policy)) return undefined;
  const { cluster, clusterName, state } = source ?? {};
  const isOwner = policy.metadata.ownerReferences?.some(({ uid }) => uid === cluster?.metadata.uid);
  const newOwner = cluster && !isTerminating(cluster) && !isOwner ? cluster : undefined;
  const isSourcePaused = state === 'Paused';
  // clusterctl chooses what to copy before it pauses, so mending that meanwhile comes too late.
  const wasRefused = entry(policy.metadata.annotations, BLOCK_MOVE_ANNOTATION) === UNTIL_RESUMED;
  const isRefused =
    state !== 'Running' &&
    (wasRefused ||
      (isSourcePaused &&
        moveWarnings.some(({ reason, impact }) => reason === 'NotMovable' && impact !== 'None')));
  const mayGoOn =
    isSourcePaused && !isRefused && moveWarnings.every(({ impact }) => impact === 'None');
  return { clusterName, newOwner, isRefused, mayGoOn };
}
