// What the finalizers of Kubernetes itself, and our guards, wait for.
import {
  conditionsOf,
  entry,
  getCondition,
  kindOf,
  nameOf,
  textAt,
  Unavailable,
  type KubeObject,
  type ObjectOf,
} from '@deckhands/kit';
import { PersistentVolumeClaim, Pod } from '@deckhands/kit/kinds';
import { DeletionGuard, validSpec, type SeenObject } from '../../api/guard.ts';
import { dependentsNow } from '../live.ts';
import { guardNameIn, keyOf } from '../marks.ts';
import { namesIn } from '../references.ts';
import { targetView } from '../targets.ts';
import type { GuardState } from './deletion.ts';
import { resourceOf, type Served, type Survey } from './survey.ts';

/** The objects that a finalizer is known to wait for. */
export function awaitedBy(
  survey: Survey,
  object: KubeObject,
  finalizer: string,
): Promise<KubeObject[]> {
  switch (finalizer) {
    case 'kubernetes':
      return contentsOf(survey, object);
    case 'foregroundDeletion':
      return childrenOf(survey, object);
    case 'customresourcecleanup.apiextensions.k8s.io':
      return survey.search(definedBy(survey, object), undefined);
    case 'kubernetes.io/pvc-protection':
      return podsUsing(survey, object);
    case 'kubernetes.io/pv-protection':
      return claimOf(survey, object);
    default:
      return Promise.resolve([]);
  }
}

/** The kind that a CRD defines, if it is served. */
export function definedBy(survey: Survey, { metadata }: KubeObject): Served[] {
  return survey.kinds.filter((kind) => resourceOf(kind) === metadata.name);
}

/** The message of a condition that is True. */
export function complaint(object: KubeObject, type: string): string | undefined {
  const condition = getCondition(conditionsOf(object), type);
  return condition?.status === 'True' ? condition.message : undefined;
}

/** A cluster can have thousands of kinds, so the likely ones are tried first. */
async function likelyFirst(
  survey: Survey,
  isLikely: (kind: Served) => boolean,
  namespace: string | undefined,
  passes?: (object: KubeObject) => boolean,
): Promise<KubeObject[]> {
  const found = await survey.search(survey.kinds.filter(isLikely), namespace, passes);
  return found.length > 0 ? found : survey.search(survey.kinds, namespace, passes);
}

function contentsOf(survey: Survey, namespace: KubeObject): Promise<KubeObject[]> {
  // The namespace controller counts what remains of each kind, unless it failed to delete that kind.
  const counts = complaint(namespace, 'NamespaceContentRemaining') ?? '';
  const named = new Set(Array.from(counts.matchAll(/(\S+?)\.? has \d/g), ([, name]) => name));
  const isComplete = !complaint(namespace, 'NamespaceDeletionContentFailure');
  const isLikely = (kind: Served): boolean => isComplete && named.has(resourceOf(kind));
  return likelyFirst(survey, isLikely, namespace.metadata.name);
}

function childrenOf(survey: Survey, owner: KubeObject): Promise<KubeObject[]> {
  const { uid, namespace } = owner.metadata;
  const groups = new Set(['', 'apps', 'batch', kindOf(owner).group]);
  const blocks = ({ metadata }: KubeObject): boolean =>
    metadata.ownerReferences?.some((each) => each.uid === uid && each.blockOwnerDeletion) ?? false;
  return likelyFirst(survey, ({ group }) => groups.has(group), namespace, blocks);
}

/** Kubernetes counts a Pod from when it is scheduled until it is deleted, even if it has finished. */
async function podsUsing(survey: Survey, claim: KubeObject): Promise<KubeObject[]> {
  const pods = await survey.list(Pod, { namespace: claim.metadata.namespace });
  return pods?.filter((pod) => pod.spec?.nodeName && namesIn(pod).includes(nameOf(claim))) ?? [];
}

async function claimOf(survey: Survey, volume: KubeObject): Promise<KubeObject[]> {
  const field = (key: string): string | undefined => textAt(volume, ['spec', 'claimRef', key]);
  const name = field('name');
  const claim =
    name && (await survey.get(PersistentVolumeClaim, { name, namespace: field('namespace') }));
  return !claim || claim instanceof Unavailable ? [] : [claim];
}

/** The key of the guard that gave an object a finalizer, if one did. */
export function guardKeyOf({ metadata }: KubeObject, finalizer: string): string | undefined {
  return [finalizer, ...Object.keys(metadata.annotations ?? {})].find(
    (key) =>
      guardNameIn(key) && (key === finalizer || entry(metadata.annotations, key) === finalizer),
  );
}

const guards = (survey: Survey): Promise<ObjectOf<typeof DeletionGuard>[] | undefined> =>
  survey.served(DeletionGuard) ? survey.list(DeletionGuard) : Promise.resolve([]);

/** A guard's dependents, as its controller would find them. Its status is stale if that is down. */
export async function awaitedByGuard(
  survey: Survey,
  object: KubeObject,
  key: string,
): Promise<{ guard: GuardState; awaited: readonly SeenObject[] }> {
  const all = await survey.once(guards);
  const stored = all?.find((each) => keyOf(each) === key);
  const name = stored?.metadata.name ?? guardNameIn(key) ?? key;
  const spec = validSpec(stored?.spec);
  if (!stored || !spec) return { guard: { name, isGone: !!all && !stored }, awaited: [] };

  const guard = { ...stored, spec };
  const { reads } = survey;
  const dependents = await reads.attempt(async () => {
    const target = await reads.live.get(targetView(guard), object.metadata);
    return dependentsNow(reads, guard, target ?? object);
  });
  const found =
    dependents instanceof Unavailable ? { problem: dependents, remaining: [] } : dependents;
  const problem = found.problem?.message ?? complaint(stored, 'Stalled');
  return {
    guard: { name, isGone: false, problem },
    awaited: found.remaining.map((it) => it.object),
  };
}
