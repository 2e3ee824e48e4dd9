// Reads a guard's targets.
import { index, kindOf, listUnlessAbsent, Unavailable, WATCHED } from '@deckhands/kit';
import { compareText } from '@deckhands/kit/internal';
import type { Kind, LiveReads, Problem, Query, Reads, View } from '@deckhands/kit';
import type { Guard, SeenObject } from '../api.ts';
import { isMarked, keyOf, keysOn } from './marks.ts';
import { readsContent } from './match.ts';
import { mistakeInTarget } from './mistakes.ts';
import type { Observed } from './observed.ts';
import { validGuards, viewOn } from './views.ts';

const MAX_TARGETS = 10_000;

type Targets = Omit<Observed, 'guard'>;

/** How a guard sees its targets. */
export function targetView({ spec }: Guard): View<SeenObject> {
  const isWhole = spec.dependents.some((entry) => readsContent(entry, 'target'));
  return viewOn(spec.target, isWhole);
}

/** What `spec.target` selects. */
export function targetQuery({ spec }: Guard): Query {
  const { name, namespace = WATCHED, selector } = spec.target;
  return { namespace, names: name === undefined ? undefined : [name], selector };
}

/** What a guard selects or has marked. Under `specProblem`, only the marks are known. */
export async function findTargets(
  reads: Reads,
  guard: Guard,
  specProblem: string | undefined,
): Promise<Targets> {
  const view = targetView(guard);
  const marked = await reads.attempt(() =>
    listUnlessAbsent(reads, view.kind, () =>
      reads.lookup(index(view, keysOn), keyOf(guard), { namespace: WATCHED }),
    ),
  );
  if (marked instanceof Unavailable)
    return { targets: [], problems: [], unreadable: inTarget(marked) };
  if (!marked) {
    const message = `spec.target: waiting for ${guard.spec.target.kind} to be installed`;
    return { targets: [], problems: [{ reason: 'NotInstalled', message }] };
  }
  if (specProblem) return targetsAmong(marked, { reason: 'InvalidSpec', message: specProblem });
  const mistake = mistakeInTarget(guard.spec, reads.resource(view.kind).namespaced);
  const found = mistake ?? reads.attempt(() => reads.list(view, targetQuery(guard)));
  const selected = found instanceof Unavailable ? inTarget(found) : found;
  return targetsAmong(marked, selected, clashOf(reads, guard));
}

/** A guard with a problem keeps what it has marked, and takes on nothing new. */
export function targetsAmong(
  marked: readonly SeenObject[],
  selected: readonly SeenObject[] | Problem,
  clash?: Problem,
): Targets {
  if ('reason' in selected) {
    const unsure = { isSelected: true, selectionProblem: selected };
    return { targets: marked.map((object) => ({ object, ...unsure })), problems: [selected] };
  }
  const problem = clash ?? excessOf(selected.length);
  const chosen = new Set(selected.map(({ metadata }) => metadata.uid));
  const isChosen = ({ metadata }: SeenObject): boolean => chosen.has(metadata.uid);
  const objects = problem ? marked : [...selected, ...marked.filter((each) => !isChosen(each))];
  const targets = objects.map((object) => ({ object, isSelected: isChosen(object) }));
  return { targets, problems: problem ? [problem] : [] };
}

/** What a guard has left something on, by a consistent list. */
export async function listMarked(
  live: LiveReads,
  guard: Guard,
  among: Query = { namespace: WATCHED },
): Promise<SeenObject[]> {
  // Any version shows the same metadata, and the one in the spec may no longer be served.
  const kind: Kind = { ...kindOf(guard.spec.target), version: undefined };
  const all = await listUnlessAbsent(live, kind, () =>
    live.list(kind, { ...among, metadataOnly: true }),
  );
  return (all ?? []).filter((object) => isMarked(object, guard));
}

function inTarget({ reason, message }: Problem): Problem {
  return { reason, message: `spec.target: ${message}` };
}

function excessOf(count: number): Problem | undefined {
  const message = `spec.target.selector: it selects more than ${MAX_TARGETS} objects. Narrow it`;
  return count > MAX_TARGETS ? { reason: 'TooManyTargets', message } : undefined;
}

/** A custom finalizer belongs to the oldest guard that names it. */
function clashOf(reads: Reads, { metadata, spec }: Guard): Problem | undefined {
  if (spec.finalizer === undefined) return undefined;
  const [first] = validGuards(reads)
    .filter((other) => other.spec.finalizer === spec.finalizer)
    .toSorted((a, b) => compareText(a.metadata.creationTimestamp, b.metadata.creationTimestamp));
  if (!first || first.metadata.name === metadata.name) return undefined;
  const message = `spec.finalizer: ${spec.finalizer} belongs to the guard ${first.metadata.name}`;
  return { reason: 'FinalizerTaken', message };
}
