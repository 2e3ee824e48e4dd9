// A name that a guard has never seen may be misspelt. One that it saw, and that has gone, was not.
import { kindOf, listed, Unavailable, type Reads } from '@deckhands/kit';
import { keyText, kindText } from '@deckhands/kit/internal';
import type { Kind } from '@deckhands/kit';
import type { Guard } from '../api/guard.ts';
import type { Problem, Reason } from '../api/reasons.ts';
import { isDraining } from './marks.ts';
import { existing } from './namespaces.ts';
import type { Entry, Target } from './observed.ts';

const ofKind = (kind: Kind): string => `kind/${kindText(kind)}`;
const ofNamespace = (name: string): string => `namespace/${name}`;
const ofTarget = ({ name = '', namespace }: Guard['spec']['target']): string =>
  `target/${keyText({ name, namespace })}`;

/** Those of the names in a guard's spec that it has seen, now or before. */
export async function seenBy(
  reads: Reads,
  guard: Guard,
  targets: readonly Target[],
): Promise<string[]> {
  const { target, dependents = [] } = guard.spec;
  const wasSeen = memoryOf(guard, targets);
  const kinds = dependents
    .map(kindOf)
    .filter((kind) => wasSeen(ofKind(kind)) || isServed(reads, kind));
  const namespaces = [
    ...new Set([target.namespace ?? [], ...dependents.map((it) => it.namespaces ?? [])].flat()),
  ];
  const known = namespaces.filter((name) => wasSeen(ofNamespace(name)));
  const unknown = namespaces.filter((name) => !wasSeen(ofNamespace(name)));
  const isFound = targets.some(
    ({ isSelected, selectionProblem }) => isSelected && !selectionProblem,
  );
  const seen = [
    ...kinds.map(ofKind),
    ...[...known, ...(await existing(reads, unknown))].map(ofNamespace),
    ...(target.name !== undefined && (isFound || wasSeen(ofTarget(target)))
      ? [ofTarget(target)]
      : []),
  ];
  return [...new Set(seen)].toSorted();
}

function memoryOf(guard: Guard, targets: readonly Target[]): (name: string) => boolean {
  const { seen, targets: reported } = guard.status ?? {};
  if (seen || !reported) {
    const names = new Set(seen);
    return (name) => names.has(name);
  }
  // It has had a target, under a version that kept no record. A drain is what makes dependents'
  // kinds and namespaces go, so one that is under way ends by the rules that it began with.
  if (targets.some(({ object }) => isDraining(object, guard))) return () => true;
  const { target } = guard.spec;
  return (name) => name === ofTarget(target) || name === ofNamespace(target.namespace ?? '');
}

function isServed(reads: Reads, kind: Kind): boolean {
  return !(reads.attempt(() => reads.resource(kind)) instanceof Unavailable);
}

/** An entry, with what it names that has never been seen. */
export function withUnseen(entry: Entry, seen: ReadonlySet<string>): Entry {
  if (entry.isBuiltIn) return entry;
  const namespaces = entry.namespaces?.filter((name) => !seen.has(ofNamespace(name))) ?? [];
  return { ...entry, unseen: { kind: !seen.has(ofKind(entry.kind)), namespaces } };
}

/** Why an entry's list proves nothing, if it does not. */
export function doubtAbout({ kind, unseen }: Entry, isInstalled: boolean): Problem | undefined {
  if (unseen?.kind && !isInstalled) {
    return neverSeen('NotInstalled', `the kind ${kindText(kind)}`, 'install it');
  }
  if (!unseen?.namespaces.length) return undefined;
  return neverSeen('NamespaceNotFound', `the namespace ${listed(unseen.namespaces)}`, 'create it');
}

/** Why a guard may be protecting nothing. */
export function unseenTarget({ spec: { target } }: Guard, seen: ReadonlySet<string>): Problem[] {
  const { kind, name, namespace } = target;
  const problems = [];
  if (name !== undefined && !seen.has(ofTarget(target))) {
    const what = `${kind} ${keyText({ name, namespace })}`;
    problems.push(neverSeen('TargetNotFound', what, 'create it'));
  }
  if (namespace !== undefined && !seen.has(ofNamespace(namespace))) {
    problems.push(neverSeen('NamespaceNotFound', `the namespace ${namespace}`, 'create it'));
  }
  return problems.map(({ reason, message }) => ({ reason, message: `spec.target: ${message}` }));
}

function neverSeen(reason: Reason, what: string, cure: string): Problem {
  return { reason, message: `this guard has never seen ${what}. Check the spelling, or ${cure}` };
}
