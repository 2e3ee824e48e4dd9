// Finds a deletion that waits for itself, through guards and owner references.
import {
  cycleThrough,
  hasFinalizer,
  isTerminating,
  kindKey,
  kindOf,
  nameOf,
  Unavailable,
  type Frozen,
  type OwnerReference,
} from '@deckhands/kit';
import type { Guard, GuardContext, Problem } from './api.ts';
import { Census } from './dependents.ts';
import { holdsByFinalizer, holdsByLabel, keysOn } from './marks.ts';
import type { Survey } from './survey.ts';
import { targetLens } from './targets.ts';
import { lensOn, validGuards, type Observed } from './views.ts';

/** How many guarded objects one search follows, besides the target. */
const MAX_GUARDED = 100;
/** Anyone can name any kind as an owner, and each kind that is read costs a watch. */
const MAX_OWNER_KINDS = 16;

/** An object that something waits for. */
interface Wait {
  readonly object: Observed;
  /** How the one before it waits for it, in words. */
  readonly how: string;
  /** A guard will delete it, so it does not need its owner to go first. */
  readonly isDoomed?: boolean;
}

/** The shortest cycle through a draining target, as far as the operator's rights let it see. */
export async function findCycle(
  ctx: GuardContext,
  target: Observed,
  survey: Survey,
): Promise<Problem | undefined> {
  const idOf = ({ object }: Wait): string => object.metadata.uid;
  const first = waitsIn(survey);
  const graph = new Map([[target.metadata.uid, first]]);
  const ownerKinds = new Set<string>();
  let guarded = 0;
  // Iteration reaches the entries that it adds.
  for (const waits of graph.values()) {
    for (const wait of waits) {
      if (graph.has(idOf(wait))) continue;
      const follows = keysOn(wait.object).length > 0 && ++guarded <= MAX_GUARDED;
      const held = follows ? await guardWaits(ctx, wait.object) : [];
      graph.set(idOf(wait), [...held, ...kubernetesWaits(ctx, wait, target, ownerKinds)]);
    }
  }

  const start: Wait = { object: target, how: '' };
  const cycle = cycleThrough(start, (wait) => graph.get(idOf(wait)) ?? [], idOf);
  if (!cycle) return undefined;
  const steps = cycle.slice(1).map((to, at) => {
    const from = graph.get(idOf(cycle[at] ?? start));
    return `${from?.find((wait) => idOf(wait) === idOf(to))?.how} ${nameOf(to.object)}`;
  });
  return { reason: 'Cycle', message: `${nameOf(target)} ${steps.join(', which ')}` };
}

function waitsIn({ remaining }: Survey): Wait[] {
  return remaining.map(({ object, rule }) => ({
    object,
    how: 'waits for',
    isDoomed: rule.policy === 'Delete',
  }));
}

async function guardWaits(ctx: GuardContext, object: Observed): Promise<Wait[]> {
  const holds = (guard: Guard): boolean =>
    guard.spec.target.kind === object.kind &&
    (holdsByFinalizer(object, guard) || holdsByLabel(object, guard));
  const waits = [];
  for (const guard of validGuards(ctx).filter(holds)) {
    const target = ctx.attempt(() => ctx.get(targetLens(guard).view, object.metadata));
    if (!target || target instanceof Unavailable) continue;
    const census = await Census.cached(ctx, guard, 1);
    waits.push(waitsIn(await census.survey(target)));
  }
  return waits.flat();
}

/** What the garbage collector and the namespace controller make an object wait for. */
function kubernetesWaits(
  ctx: GuardContext,
  { object, isDoomed }: Wait,
  target: Observed,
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
  if (isDoomed || isTerminating(object)) return [];
  return ownerReferences
    .flatMap((each) => {
      if (each.uid === target.metadata.uid) return target;
      const kind = kindKey(kindOf(each));
      if (ownerKinds.size < MAX_OWNER_KINDS) ownerKinds.add(kind);
      return ownerKinds.has(kind) ? ownerOf(ctx, object, each) : [];
    })
    .filter((owner) => !['foregroundDeletion', 'orphan'].some((way) => hasFinalizer(owner, way)))
    .map((owner) => ({ object: owner, how: 'is collected only after its owner' }));
}

function ownerOf(ctx: GuardContext, child: Observed, owner: Frozen<OwnerReference>): Observed[] {
  const { namespace } = child.metadata;
  const found = ctx.attempt(() => {
    if (!namespace && ctx.resource(kindOf(owner)).namespaced) return undefined;
    return ctx.get(lensOn(owner).view, { namespace, name: owner.name });
  });
  return found instanceof Unavailable || found?.metadata.uid !== owner.uid ? [] : [found];
}
