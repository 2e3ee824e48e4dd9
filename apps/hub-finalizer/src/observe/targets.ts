// Reads a guard's targets.
import {
  compileSelector,
  index,
  kindOf,
  listUnlessAbsent,
  Unavailable,
  WATCHED,
} from '@deckhands/kit';
import { compareText } from '@deckhands/kit/internal';
import type { Kind, LiveReads, Query, Reader, Reads, View } from '@deckhands/kit';
import { isHelmRelease, type Guard, type SeenObject } from '../api/guard.ts';
import type { Problem } from '../api/reasons.ts';
import { storedBindings } from './helm/bindings.ts';
import { findRelease } from './helm/target.ts';
import { isMarked, keyOf, keysOn } from './marks.ts';
import { readsContent } from './match.ts';
import { mistakeInTarget } from './mistakes.ts';
import { listIn } from './namespaces.ts';
import type { Targets } from './observed.ts';
import { guardsUsing, viewOn } from './views.ts';

const MAX_TARGETS = 10_000;
/** In `status.markedIn`. */
const ANY_NAMESPACE = '*';

/** How a guard sees its targets. */
export function targetView({ spec }: Guard): View<SeenObject> {
  const isWhole = spec.dependents?.some((entry) => readsContent(entry, 'target'));
  return viewOn(kindOf(spec.target), isWhole);
}

/** What `spec.target` selects. */
export function targetQuery({ spec }: Guard): Query {
  const { name, namespace, selector } = spec.target;
  const names = name === undefined ? undefined : [name];
  return { namespace: namespace === undefined ? WATCHED : [namespace], names, selector };
}

/** Where a guard marks its targets now. */
export function presentNamespace({ spec }: Guard): string {
  return spec.target.namespace ?? ANY_NAMESPACE;
}

/** Where its marks may be. One that has had targets, and has no record, may have left them anywhere. */
export function namespacesOf(guard: Guard): string[] {
  const { targets, markedIn = targets ? [ANY_NAMESPACE] : [] } = guard.status ?? {};
  return [...new Set([...markedIn, presentNamespace(guard)])];
}

async function whereMarked(reader: Reader, guard: Guard, kind: Kind): Promise<Query['namespace']> {
  const namespaces = namespacesOf(guard);
  const { namespaced } = await reader.resource(kind);
  if (!namespaced || namespaces.includes(ANY_NAMESPACE)) return WATCHED;
  return namespaces.filter((each) => reader.namespaces?.includes(each) ?? true);
}

/** What a guard selects or has marked. Under `specProblem`, only the marks are known. */
export async function findTargets(
  reads: Reads,
  guard: Guard,
  specProblem: string | undefined,
): Promise<Targets> {
  const invalid: Problem | undefined = specProblem
    ? { reason: 'InvalidSpec', message: specProblem }
    : undefined;
  if (isHelmRelease(guard.spec.target)) return findRelease(reads, guard, invalid);
  const view = targetView(guard);
  const marked = await reads.attempt(() =>
    listUnlessAbsent(reads, view.kind, async () =>
      listIn(reads, await whereMarked(reads, guard, view.kind), (namespace) =>
        reads.lookup(index(view, keysOn), keyOf(guard), { namespace }),
      ),
    ),
  );
  if (marked instanceof Unavailable)
    return { targets: [], problems: [], unreadable: inTarget(marked) };
  if (!marked) {
    const message = `spec.target: waiting for ${guard.spec.target.kind} to be installed`;
    return { targets: [], problems: [{ reason: 'NotInstalled', message }] };
  }
  if (invalid) return targetsAmong(marked, invalid);
  const mistake = mistakeInTarget(guard.spec, reads.resource(view.kind).namespaced);
  const query = targetQuery(guard);
  const list = (): Promise<SeenObject[]> =>
    listIn(reads, query.namespace, (namespace) => reads.list(view, { ...query, namespace }));
  const found = mistake ?? (await reads.attempt(list));
  const selected = found instanceof Unavailable ? inTarget(found) : found;
  if ('reason' in selected) return targetsAmong(marked, selected);
  return targetsAmong(marked, withMarked(selected, marked, guard), clashOf(reads, guard));
}

/** The two lists can be a moment apart, and only an object's own fields may deselect it. */
export function withMarked(
  selected: readonly SeenObject[],
  marked: readonly SeenObject[],
  { spec: { target } }: Guard,
): SeenObject[] {
  const { matches } = compileSelector(target.selector);
  const uids = new Set(selected.map(({ metadata }) => metadata.uid));
  const isMissed = ({ metadata: { uid, name, namespace, labels } }: SeenObject): boolean =>
    !uids.has(uid) &&
    name === (target.name ?? name) &&
    namespace === (target.namespace ?? namespace) &&
    matches(labels);
  return [...selected, ...marked.filter(isMissed)];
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

/** What a guard has left something on, or the bindings that it has made, by a consistent list. */
export async function listMarked(
  live: LiveReads,
  guard: Guard,
  among?: Query,
): Promise<SeenObject[]> {
  if (isHelmRelease(guard.spec.target)) return storedBindings(live, guard);
  // Any version shows the same metadata, and the one in the spec may no longer be served.
  const kind: Kind = { ...kindOf(guard.spec.target), version: undefined };
  const all = await listUnlessAbsent(live, kind, async () =>
    listIn(live, among?.namespace ?? (await whereMarked(live, guard, kind)), (namespace) =>
      live.list(kind, { ...among, namespace, metadataOnly: true }),
    ),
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
  const [first] = guardsUsing(reads, spec.finalizer).toSorted((a, b) =>
    compareText(a.metadata.creationTimestamp, b.metadata.creationTimestamp),
  );
  if (!first || first.metadata.name === metadata.name) return undefined;
  const message = `spec.finalizer: ${spec.finalizer} belongs to the guard ${first.metadata.name}`;
  return { reason: 'FinalizerTaken', message };
}
