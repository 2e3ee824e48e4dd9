// Follows a deletion to whatever keeps it from ending.
import {
  conditionsOf,
  getCondition,
  isTerminating,
  kindOf,
  listAt,
  textAt,
  Unavailable,
  type KubeObject,
} from '@deckhands/kit';
import { thaw } from '@deckhands/kit/internal';
import { Node } from '@deckhands/kit/kinds';
import { OPERATOR_NAME, type SeenObject } from '../../api/guard.ts';
import { refusingKeys } from '../marks.ts';
import { awaitedBy, awaitedByGuard, complaint, definedBy, guardKeyOf } from './awaited.ts';
import { controllerFor } from './controllers.ts';
import type { Deletion, Finalizer, Hold, Kubelet, Refusal, Wait } from './deletion.ts';
import { deadApis, deadConversion, deadWebhooks, webhooksBlamedIn } from './services.ts';
import { resourceOf, type Survey } from './survey.ts';

/** How many objects are followed from one hold, and how many in all. */
const MAX_BRANCHES = 5;
const MAX_FOLLOWED = 100;

/** A search, at one of its objects. */
interface Trail {
  readonly survey: Survey;
  /** The uids of the objects that wait for this one. */
  readonly above: readonly string[];
  readonly budget: { left: number };
}

/** An object, with no word of what holds it. */
export function identify(survey: Survey, object: SeenObject): Omit<Deletion, 'holds'> {
  const { apiVersion, kind, metadata } = object;
  const { namespace, name, deletionTimestamp } = metadata;
  const served = survey.served(kindOf(object));
  const resource = served ? resourceOf(served) : kind;
  return { apiVersion, kind, resource, namespace, name, deletionTimestamp };
}

/** A whole object, and all that holds it. */
export async function explain(
  survey: Survey,
  object: KubeObject,
  { above, budget }: Omit<Trail, 'survey'> = { above: [], budget: { left: MAX_FOLLOWED } },
): Promise<Deletion> {
  const trail = { survey, budget, above: [...above, object.metadata.uid] };
  const served = survey.served(kindOf(object));
  const holds = await Promise.all([
    served ? deadWebhooks(survey, object, served) : [],
    isTerminating(object) ? whileTerminating(trail, object) : refusalsOf(trail, object),
  ]);
  return { ...identify(survey, object), holds: holds.flat() };
}

async function whileTerminating(trail: Trail, object: KubeObject): Promise<Hold[]> {
  const { survey } = trail;
  const is = (kind: string, group = ''): boolean =>
    object.kind === kind && kindOf(object).group === group;
  const names = [
    ...(is('Namespace') ? listAt(object, ['spec', 'finalizers']).map(String) : []),
    ...(object.metadata.finalizers ?? []),
  ];
  const finalizers = await Promise.all(names.map((name) => finalizerOf(trail, object, name)));
  if (is('Pod')) return [...finalizers, ...(await kubeletOf(survey, object))];
  if (is('Namespace')) return [...(await namespaceFailures(survey, object)), ...finalizers];
  const kinds = is('CustomResourceDefinition', 'apiextensions.k8s.io')
    ? definedBy(survey, object)
    : [];
  const conversions = await Promise.all(kinds.map((kind) => deadConversion(survey, kind)));
  return [...conversions.flat(), ...finalizers];
}

async function finalizerOf(trail: Trail, object: KubeObject, name: string): Promise<Finalizer> {
  const { survey } = trail;
  const key = guardKeyOf(object, name);
  const [controller, { guard, awaited }] = await Promise.all([
    controllerFor(survey, object, name, key && OPERATOR_NAME),
    key
      ? awaitedByGuard(survey, object, key)
      : awaitedBy(survey, object, name).then((found) => ({ guard: undefined, awaited: found })),
  ]);
  return { type: 'Finalizer', name, controller, guard, ...(await follow(trail, awaited)) };
}

function refusalsOf(trail: Trail, object: KubeObject): Promise<Refusal[]> {
  return Promise.all(
    refusingKeys(object).map(async (key): Promise<Refusal> => {
      const { guard, awaited } = await awaitedByGuard(trail.survey, object, key);
      return { type: 'Refusal', guard, ...(await follow(trail, awaited)) };
    }),
  );
}

async function follow(trail: Trail, awaited: readonly SeenObject[]): Promise<Wait> {
  const { survey, above, budget } = trail;
  const chosen = varied(awaited, above).slice(0, MAX_BRANCHES);
  const branches = chosen.map(async (seen): Promise<Deletion[]> => {
    const leaf = { ...identify(survey, seen), holds: [] };
    if (above.includes(seen.metadata.uid)) return [{ ...leaf, notFollowed: 'Cycle' }];
    if (budget.left-- <= 0) return [{ ...leaf, notFollowed: 'Limit' }];
    const whole = await survey.get(kindOf(seen), seen.metadata);
    if (whole instanceof Unavailable) return [await explain(survey, thaw<KubeObject>(seen), trail)];
    return whole ? [await explain(survey, whole, trail)] : [];
  });
  return { waitsFor: (await Promise.all(branches)).flat(), more: awaited.length - chosen.length };
}

/** A cycle comes first, and then one object of each sort, so that many alike hide no other cause. */
function varied(objects: readonly SeenObject[], above: readonly string[]): SeenObject[] {
  const counts = new Map<string, number>();
  const ranked = objects.map((object) => {
    const { uid, finalizers = [] } = object.metadata;
    const sort = [object.kind, isTerminating(object), refusingKeys(object), finalizers].join();
    const earlier = counts.get(sort) ?? 0;
    counts.set(sort, earlier + 1);
    const isHeld = finalizers.length > 0 || refusingKeys(object).length > 0;
    return { object, rank: above.includes(uid) ? -1 : 2 * earlier + Number(!isHeld) };
  });
  return ranked.toSorted((a, b) => a.rank - b.rank).map(({ object }) => object);
}

async function kubeletOf(survey: Survey, pod: KubeObject): Promise<Kubelet[]> {
  const name = textAt(pod, ['spec', 'nodeName']);
  // The kubelet confirms by deleting the Pod again, with no grace period.
  if (!name || !pod.metadata.deletionGracePeriodSeconds) return [];
  const node = await survey.get(Node, { name });
  if (!node) return [{ type: 'Kubelet', node: name, state: 'Gone' }];
  if (node instanceof Unavailable) return [{ type: 'Kubelet', node: name, state: 'Unknown' }];
  const isReady = getCondition(conditionsOf(node), 'Ready')?.status === 'True';
  return [{ type: 'Kubelet', node: name, state: isReady ? 'Ready' : 'NotReady' }];
}

/** It follows the search of the contents, which shows the kinds that cannot be listed. */
async function namespaceFailures(survey: Survey, namespace: KubeObject): Promise<Hold[]> {
  const message = complaint(namespace, 'NamespaceDeletionContentFailure');
  const broken = new Set(survey.unseen.flatMap((each) => (each.isForbidden ? [] : each.resource)));
  const holds = await Promise.all([
    deadApis(survey),
    ...survey.kinds
      .filter((kind) => broken.has(resourceOf(kind)))
      .map((kind) => deadConversion(survey, kind)),
    message ? webhooksBlamedIn(survey, message) : [],
  ]);
  return message ? [...holds.flat(), { type: 'Failure', message }] : holds.flat();
}
