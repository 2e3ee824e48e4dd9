// Reads a guard's targets.
import {
  compareText,
  index,
  kindOf,
  listUnlessAbsent,
  Unavailable,
  WATCHED,
  type Kind,
  type Reads,
} from '@deckhands/kit';
import type { Guard, GuardContext, Problem } from './api.ts';
import { isMarked, keyOf, keysOn } from './marks.ts';
import { readsContent } from './match.ts';
import { mistakeInTarget } from './mistakes.ts';
import { targetsAmong, type Targets } from './selection.ts';
import { lensOn, validGuards, type Lens, type Observed } from './views.ts';

/** How a guard sees its targets. */
export function targetLens({ spec }: Guard): Lens {
  const isWhole = spec.dependents.some((rule) => readsContent(rule, 'target'));
  return lensOn(spec.target, isWhole);
}

/** Reads the cache. */
export async function findTargets(ctx: GuardContext, guard: Guard): Promise<Targets | Unavailable> {
  const { view } = targetLens(guard);
  const marked = await ctx.attempt(() =>
    listUnlessAbsent(ctx, view.kind, () =>
      ctx.lookup(index(view, keysOn), keyOf(guard), { namespace: WATCHED }),
    ),
  );
  if (marked instanceof Unavailable) return marked;
  if (!marked) {
    const message = `spec.target: waiting for ${guard.spec.target.kind} to be installed`;
    return { targets: [], problem: { reason: 'NotInstalled', message } };
  }

  const selected =
    mistakeInTarget(guard.spec, ctx.resource(view.kind).namespaced) ?? selectedBy(ctx, guard);
  return targetsAmong(marked, selected, clashOf(ctx, guard));
}

/** Everything that a guard has left something on, by consistent lists. */
export async function markedLive({ live }: Pick<Reads, 'live'>, guard: Guard): Promise<Observed[]> {
  // Any version shows the same metadata, and the one in the spec may no longer be served.
  const kind: Kind = { ...kindOf(guard.spec.target), version: undefined };
  const all = await listUnlessAbsent({ live }, kind, () =>
    live.list(kind, { namespace: WATCHED, metadataOnly: true }),
  );
  return (all ?? []).filter((object) => isMarked(object, guard));
}

function selectedBy(ctx: GuardContext, guard: Guard): Observed[] | Problem {
  const { name, namespace = WATCHED, selector } = guard.spec.target;
  const names = name === undefined ? undefined : [name];
  const found = ctx.attempt(() => ctx.list(targetLens(guard).view, { namespace, names, selector }));
  if (!(found instanceof Unavailable)) return found;
  return { reason: found.reason, message: `spec.target: ${found.message}` };
}

/** A custom finalizer belongs to the oldest guard that names it. */
function clashOf(ctx: GuardContext, { metadata, spec }: Guard): Problem | undefined {
  if (spec.finalizer === undefined) return undefined;
  const [first] = validGuards(ctx)
    .filter((other) => other.spec.finalizer === spec.finalizer)
    .toSorted((a, b) => compareText(a.metadata.creationTimestamp, b.metadata.creationTimestamp));
  if (!first || first.metadata.name === metadata.name) return undefined;
  const message = `spec.finalizer: ${spec.finalizer} belongs to the guard ${first.metadata.name}`;
  return { reason: 'FinalizerTaken', message };
}
