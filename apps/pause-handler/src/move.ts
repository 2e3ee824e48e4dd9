// What makes `clusterctl move` take a policy along, and wait for it.
import {
  entry,
  identityView,
  isTerminating,
  kindOf,
  kindText,
  ownerReference,
  setAnnotation,
  Unavailable,
  type KubeObject,
  type Reads,
} from '@deckhands/kit';
import { BLOCK_MOVE_ANNOTATION, Cluster } from '@deckhands/kit/kinds';
import { CLUSTERCTL_LABEL, type Policy } from './api.ts';
import { readDefinition } from './kinds.ts';
import { sourcesOf } from './sources.ts';
import type { Problem } from './status.ts';
import type { Survey } from './survey.ts';
import { isClusterApi } from './switches.ts';

/** Names the Cluster that we made an owner, so that nobody else's reference is ever removed. */
const OWNER_ANNOTATION = 'deckhands.dev/pause-moves-with';

/** Sets on a policy's draft whether a move must wait. */
export function blockMove(draft: KubeObject, waits: boolean): void {
  setAnnotation(draft, BLOCK_MOVE_ANNOTATION, waits ? 'true' : undefined);
}

/** Makes its source's Cluster the owner of a policy's draft, so that a move takes both. */
export async function joinMove(ctx: Reads, draft: Policy): Promise<void> {
  const { cluster, clusterName } = sourcesOf(ctx, draft)[0] ?? {};
  // Or deleting a Cluster that it no longer follows would delete the policy.
  if (clusterName && clusterName !== entry(draft.metadata.annotations, OWNER_ANNOTATION)) {
    disown(draft);
  }
  if (!cluster || isTerminating(cluster)) return;
  if (draft.metadata.ownerReferences?.some(({ uid }) => uid === cluster.metadata.uid)) return;
  // The garbage collector deletes a policy whose owner has gone.
  const live = await ctx.attempt(() => ctx.live.get(identityView(Cluster), cluster.metadata));
  if (live instanceof Unavailable) return;
  if (live?.metadata.uid !== cluster.metadata.uid || isTerminating(live)) return;
  disown(draft);
  (draft.metadata.ownerReferences ??= []).push(ownerReference(live));
  setAnnotation(draft, OWNER_ANNOTATION, live.metadata.name);
}

/** Undoes {@link blockMove} and {@link joinMove}. */
export function leaveMove(draft: KubeObject): void {
  blockMove(draft, false);
  disown(draft);
}

function disown(draft: KubeObject): void {
  const name = entry(draft.metadata.annotations, OWNER_ANNOTATION);
  if (name === undefined) return;
  draft.metadata.ownerReferences = draft.metadata.ownerReferences?.filter(
    (owner) => owner.name !== name || kindText(kindOf(owner)) !== kindText(Cluster),
  );
  setAnnotation(draft, OWNER_ANNOTATION, undefined);
}

/** Warns of kinds whose objects belong to Cluster API's, and which a move would leave behind. */
export function unmovableKinds(ctx: Reads, { targets }: Survey): Problem[] {
  const owned = targets.filter(({ object }) =>
    object.metadata.ownerReferences?.some((owner) => isClusterApi(kindOf(owner))),
  );
  return [...new Set(owned.map(({ kind }) => kind))].flatMap(({ name, searched }) => {
    const definition = searched && ctx.attempt(() => readDefinition(ctx, searched.kind));
    if (!(definition instanceof Unavailable) && definition?.isMovable) return [];
    const message =
      definition instanceof Unavailable
        ? `A move may leave these objects behind. ${definition.message}`
        : `A move will leave these objects behind, still held, because the kind has no CRD with the label ${CLUSTERCTL_LABEL}`;
    return [{ object: name, reason: 'NotMovable', message, effect: 'warning' as const }];
  });
}
