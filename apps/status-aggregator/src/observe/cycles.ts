// An aggregate that depends on itself would keep a failure alive, and its message would grow.
import {
  nameOf,
  TerminalError,
  view,
  type Frozen,
  type Identity,
  type Reads,
} from '@deckhands/kit';
import { cycleThrough, isNotSynced, kindKey } from '@deckhands/kit/internal';
import {
  ClusterOperator,
  ClusterStatusAggregate,
  StatusAggregate,
  type Aggregate,
} from '../api/kinds.ts';
import { kindIn, type SourceSpec } from '../api/source.ts';
import { ClusterOperators } from './cluster-operators.ts';

const LINKS = new Set([StatusAggregate, ClusterStatusAggregate, ClusterOperator].map(kindKey));
const MAX_LINKS = 10_000;

type Dependent = Identity & { readonly sources: readonly Frozen<SourceSpec>[] };

function sourcesOnly({ spec }: Frozen<Aggregate>): Pick<Dependent, 'sources'> {
  return { sources: spec.sources.filter(mayLeadBack) };
}

/** A source that chooses namespaces for a cluster-scoped kind is refused, so passes nothing on. */
function mayLeadBack(source: Frozen<SourceSpec>): boolean {
  const { disabled, namespaces, namespaceSelector } = source;
  return !disabled && !namespaces && !namespaceSelector && LINKS.has(kindKey(kindIn(source)));
}

/** What each StatusAggregate depends on. */
export const LocalDependents = view(StatusAggregate, sourcesOnly);

/** What each ClusterStatusAggregate depends on. */
export const ClusterDependents = view(ClusterStatusAggregate, sourcesOnly);

/** Throws if a source leads back to its own aggregate. Filters are not consulted. */
export function refuseCycle(reads: Reads, aggregate: Identity, source: SourceSpec): void {
  if (!mayLeadBack(source)) return;
  let links = 0;
  const follow = (node: Dependent, link: Frozen<SourceSpec>): Dependent[] => {
    const found = dependencies(reads, node, link);
    links += Math.max(1, found.length, link.names?.length ?? 0);
    if (links <= MAX_LINKS) return found;
    const message = `more than ${MAX_LINKS} links between aggregates lie below it`;
    throw new TerminalError('TooManyLinks', message);
  };
  const cycle = cycleThrough<Dependent>(
    { ...aggregate, sources: [source] },
    (node) => node.sources.flatMap((link) => follow(node, link)),
    (node) => node.metadata.uid,
  );
  if (cycle) throw new TerminalError('Cycle', `it leads back: ${cycle.map(nameOf).join(' -> ')}`);
}

function dependencies(reads: Reads, { metadata }: Identity, link: Frozen<SourceSpec>): Dependent[] {
  const kind = kindKey(kindIn(link));
  const query = { namespace: metadata.namespace, names: link.names, selector: link.selector };
  // A StatusAggregate reads nothing but its namespace, so no cycle passes through both kinds.
  const peers = query.namespace === undefined ? ClusterDependents : LocalDependents;
  try {
    if (kind === kindKey(peers.kind)) return reads.list(peers, query);
    if (kind !== kindKey(ClusterOperator) || peers === LocalDependents) return [];
    return reads.list(ClusterOperators, query).flatMap(({ owner }) => {
      const publisher = owner && reads.get(ClusterDependents, owner.name);
      return publisher && publisher.metadata.uid === owner.uid ? [publisher] : [];
    });
  } catch (error) {
    if (isNotSynced(error)) throw error;
    // A source that cannot be read passes nothing on, and its own aggregate says why.
    return [];
  }
}
