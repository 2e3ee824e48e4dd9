// Finds a deletion that waits for itself, through guards and owner references.
import { hasFinalizer, isTerminating, kindOf, nameOf, Unavailable } from '@deckhands/kit';
import { kindKey } from '@deckhands/kit/internal';
import type { Frozen, OwnerReference, Reads } from '@deckhands/kit';
import type { SeenObject } from '../api/guard.ts';
import { listCandidates, type YieldingReads } from './candidates.ts';
import { entriesOf } from './entries.ts';
import { holds, keysOn } from './marks.ts';
import type { Dependents } from './observed.ts';
import { targetView } from './targets.ts';
import { guardsUsing, viewOn } from './views.ts';

/** How many guarded objects one search follows, besides the target. */
const MAX_GUARDED = 100;
/** Anyone can name any kind as an owner, and each kind that is read costs a watch. */
const MAX_OWNER_KINDS = 16;

/** An object that something waits for. */
interface Wait {
  readonly object: SeenObject;
  /** How the one before it waits for it, in words. */
  readonly how: string;
  /** A guard will delete it, so it does not need its owner to go first. */
  readonly willBeDeleted?: boolean;
}

/** The shortest way in which a draining target waits for itself, as far as the rights let it see. */
export async function findCycle(
  reads: YieldingReads,
  target: SeenObject,
  dependents: Dependents,
): Promise<string | undefined> {
  const start = nameOf(target);
  const queue = waitsFor(dependents).map((wait) => ({ wait, from: start }));
  const seen = new Set<string>();
  const ownerKinds = new Set<string>();
  let guarded = 0;
  // Iteration reaches the items that it adds.
  for (const { wait, from } of queue) {
    const { uid } = wait.object.metadata;
    const path = `${from} ${wait.how} ${nameOf(wait.object)}`;
    if (uid === target.metadata.uid) return path;
    if (seen.has(uid)) continue;
    seen.add(uid);
    const follows = keysOn(wait.object).length > 0 && ++guarded <= MAX_GUARDED;
    const held = follows ? await guardWaits(reads, wait.object) : [];
    for (const next of [...held, ...kubernetesWaits(reads, wait, target, ownerKinds)]) {
      if (!seen.has(next.object.metadata.uid)) queue.push({ wait: next, from: `${path}, which` });
    }
  }
  return undefined;
}

function waitsFor({ remaining }: Dependents): Wait[] {
  return remaining.map(({ object, entry }) => ({
    object,
    how: 'waits for',
    willBeDeleted: entry.policy === 'Delete',
  }));
}

async function guardWaits(reads: YieldingReads, object: SeenObject): Promise<Wait[]> {
  const waits = [];
  for (const guard of keysOn(object).flatMap((key) => guardsUsing(reads, key))) {
    if (guard.spec.target.kind !== object.kind || !holds(object, guard)) continue;
    const target = reads.attempt(() => reads.get(targetView(guard), object.metadata));
    if (!target || target instanceof Unavailable) continue;
    const entries = await reads.attempt(() => entriesOf(reads, guard, [target]));
    if (entries instanceof Unavailable) continue;
    const candidates = await listCandidates(reads, { guard, entries, targets: [target] });
    waits.push(waitsFor(await candidates.dependentsOf(target)));
  }
  return waits.flat();
}

/** What the garbage collector and the namespace controller make an object wait for. */
function kubernetesWaits(
  reads: Reads,
  { object, willBeDeleted }: Wait,
  target: SeenObject,
  ownerKinds: Set<string>,
): Wait[] {
  const { uid, name, ownerReferences = [] } = object.metadata;
  if (object.apiVersion === 'v1' && object.kind === 'Namespace') {
    if (name === target.metadata.namespace) return [{ object: target, how: 'contains' }];
  }
  if (hasFinalizer(object, 'foregroundDeletion')) {
    const owner = target.metadata.ownerReferences?.find((each) => each.uid === uid);
    if (owner?.blockOwnerDeletion) return [{ object: target, how: 'waits for its child' }];
  }
  if (willBeDeleted || isTerminating(object)) return [];
  return ownerReferences
    .flatMap((each) => {
      if (each.uid === target.metadata.uid) return target;
      const kind = kindKey(kindOf(each));
      if (ownerKinds.size < MAX_OWNER_KINDS) ownerKinds.add(kind);
      return ownerKinds.has(kind) ? ownerOf(reads, object, each) : [];
    })
    .filter((owner) => !['foregroundDeletion', 'orphan'].some((way) => hasFinalizer(owner, way)))
    .map((owner) => ({ object: owner, how: 'is collected only after its owner' }));
}

function ownerOf(reads: Reads, child: SeenObject, owner: Frozen<OwnerReference>): SeenObject[] {
  const { namespace } = child.metadata;
  const found = reads.attempt(() => {
    if (!namespace && reads.resource(kindOf(owner)).namespaced) return undefined;
    return reads.get(viewOn(kindOf(owner)), { namespace, name: owner.name });
  });
  return found instanceof Unavailable || found?.metadata.uid !== owner.uid ? [] : [found];
}
