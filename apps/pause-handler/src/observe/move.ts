// What `clusterctl move` would do to each target.
import {
  kindOf,
  listed,
  metadataView,
  nameOf,
  Unavailable,
  type Identity,
  type Kind,
  type Reads,
} from '@deckhands/kit';
import { ensure } from '@deckhands/kit/internal';
import type { ReadObject } from '../api/object.ts';
import { CLUSTERCTL_LABEL, type StatusProblem } from '../api/policy.ts';
import { isCluster, isClusterApi } from '../api/source.ts';
import { readDefinition } from './kinds.ts';
import type { Target } from './targets.ts';

/** A move deletes what it has copied, and the garbage collector then deletes what that owned. */
type Fate = 'moves' | 'stays' | 'is lost';

type Lineage = { readonly metadata: Pick<ReadObject['metadata'], 'labels' | 'ownerReferences'> };

function lineageOf({ metadata: { labels, ownerReferences } }: ReadObject): Lineage {
  return { metadata: { labels, ownerReferences } };
}

/** One warning for each kind and fate. Those that end `Ready` also hold the move. */
export function moveWarningsOf(reads: Reads, targets: readonly Target[]): StatusProblem[] {
  const fateOf = fates(reads);
  const groups = new Map<string, { kind: string; fate: Fate | Unavailable; names: string[] }>();
  for (const { object, kind } of targets) {
    const fate = reads.attempt(() => fateOf(object));
    if (fate === 'moves') continue;
    const group = ensure(groups, `${kind.name} ${String(fate)}`, () => ({
      kind: kind.name,
      fate,
      names: [],
    }));
    group.names.push(nameOf(object));
  }
  return [...groups.values()].map(({ kind, fate, names }) => ({
    object: kind,
    reason: fate instanceof Unavailable ? fate.reason : 'NotMovable',
    message: messageFor(fate, listed(names)),
    impact: fate === 'stays' ? 'None' : 'ReadyFalse',
  }));
}

function messageFor(fate: Fate | Unavailable, names: string): string {
  if (fate instanceof Unavailable)
    return `A move is held, since it might delete ${names}. ${fate.message}`;
  return fate === 'stays'
    ? `A move will leave ${names} behind, still paused. It takes only what the Cluster owns, of kinds whose CRD has the label ${CLUSTERCTL_LABEL}`
    : `A move is held, since it would delete ${names} along with its owner, and make no copy. Give the kind's CRD the label ${CLUSTERCTL_LABEL}, or remove the owner reference`;
}

function fates(reads: Reads): (object: Identity & Lineage) => Fate {
  /** Those that are being judged, since owner references can form a cycle. */
  const path = new Set<string>();
  const ofOwner = (kind: Kind, name: string, namespace: string | undefined): Fate | undefined => {
    if (isClusterApi(kind)) return 'moves';
    const owner = reads.get(metadataView(kind, lineageOf), { namespace, name });
    return owner && (path.has(owner.metadata.uid) ? 'stays' : fateOf(owner));
  };
  const fateOf = (object: Identity & Lineage): Fate => {
    const { uid, namespace, labels, ownerReferences = [] } = object.metadata;
    const kind = kindOf(object);
    const ofKind = readDefinition(reads, kind)?.labels ?? {};
    const isSeen =
      CLUSTERCTL_LABEL in ofKind || (!kind.group && /^(Secret|ConfigMap)$/.test(kind.kind));
    const isForced = Object.keys({ ...ofKind, ...labels }).some((key) =>
      key.startsWith(`${CLUSTERCTL_LABEL}/move`),
    );
    if (isSeen && (isForced || isCluster(kind))) return 'moves';
    path.add(uid);
    try {
      const owners = ownerReferences.flatMap(
        (owner) => ofOwner(kindOf(owner), owner.name, namespace) ?? [],
      );
      if (isSeen && owners.includes('moves')) return 'moves';
      return owners.length === 0 || owners.includes('stays') ? 'stays' : 'is lost';
    } finally {
      path.delete(uid);
    }
  };
  return fateOf;
}
