// What makes `clusterctl move` take a policy along, and wait for it.
import { isTerminating, type Identity } from '@deckhands/kit';
import type { Observed } from '../observe/index.ts';

export interface Move {
  readonly clusterName: string | undefined;
  /** The Cluster that it follows, if it has yet to become the policy's owner. */
  readonly newOwner: Identity | undefined;
  /** Whether the source is paused, so that a move may go on once every target is held. */
  readonly isSourcePaused: boolean;
}

/** `undefined` if the policy takes no part. */
export function decideMove({ policy, sources: [source] }: Observed): Move | undefined {
  if (!policy.spec.blockMove || isTerminating(policy)) return undefined;
  const { cluster, clusterName, state } = source ?? {};
  const isOwner = policy.metadata.ownerReferences?.some(({ uid }) => uid === cluster?.metadata.uid);
  const newOwner = cluster && !isTerminating(cluster) && !isOwner ? cluster : undefined;
  return { clusterName, newOwner, isSourcePaused: state === 'Paused' };
}
