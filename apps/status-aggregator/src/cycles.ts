// An aggregate that depends on itself would keep a failure alive, and its message would grow.
import {
  controllerOf,
  cycleThrough,
  isNotSynced,
  kindKey,
  kindOf,
  nameOf,
  TerminalError,
  view,
  wholeView,
  type Frozen,
  type Identity,
  type Reads,
} from '@deckhands/kit';
import { ClusterOperator, ClusterStatusAggregate, StatusAggregate, type Aggregate } from './api.ts';
import { select } from './selection.ts';
import type { SourceSpec } from './source-schema.ts';

const LINKS = new Set([StatusAggregate, ClusterStatusAggregate, ClusterOperator].map(kindKey));
const MAX_LINKS = 10_000;

type Dependent = Identity & { readonly sources: readonly Frozen<SourceSpec>[] };

function sourcesOnly({ spec }: Frozen<Aggregate>): Pick<Dependent, 'sources'> {
  return { sources: spec.sources.filter(mayLeadBack) };
}

function mayLeadBack(source: Frozen<SourceSpec>): boolean {
  return !source.disabled && LINKS.has(kindKey(kindOf(source)));
}

/** What each StatusAggregate depends on. */
export const LocalDependents = view(StatusAggregate, sourcesOnly);

/** What each ClusterStatusAggregate depends on. */
export const ClusterDependents = view(ClusterStatusAggregate, sourcesOnly);

/** Throws if a source leads back to its own aggregate. Filters are not consulted. */
export function refuseCycle(ctx: Reads, aggregate: Identity, source: SourceSpec): void {
  if (!mayLeadBack(source)) return;
  let links = 0;
  const follow = (node: Dependent, link: Frozen<SourceSpec>): Dependent[] => {
    const found = dependencies(ctx, node, link);
    links += Math.max(1, found.length, link.names?.length ?? 0);
    if (links <= MAX_LINKS) return found;
    const message = `more than ${MAX_LINKS} links between aggregates lie below it`;
    throw new TerminalError('TooManyLinks', message);
  };
  const { apiVersion, kind, metadata } = aggregate;
  const cycle = cycleThrough<Dependent>(
    { apiVersion, kind, metadata, sources: [source] },
    (node) => node.sources.flatMap((link) => follow(node, link)),
    (node) => node.metadata.uid,
  );
  if (cycle) throw new TerminalError('Cycle', `it leads back: ${cycle.map(nameOf).join(' -> ')}`);
}

function dependencies(ctx: Reads, { metadata }: Identity, source: Frozen<SourceSpec>): Dependent[] {
  const kind = kindKey(kindOf(source));
  // A StatusAggregate reads nothing but its namespace, so no cycle passes through both kinds.
  try {
    if (metadata.namespace !== undefined) {
      return kind === kindKey(StatusAggregate)
        ? select(ctx, metadata, source, LocalDependents)
        : [];
    }
    if (kind === kindKey(ClusterStatusAggregate)) {
      return select(ctx, metadata, source, ClusterDependents);
    }
    if (kind !== kindKey(ClusterOperator)) return [];
    return select(ctx, metadata, source, wholeView(ClusterOperator)).flatMap((published) => {
      const owner = controllerOf(published);
      const publisher = owner && ctx.get(ClusterDependents, owner.name);
      return publisher && publisher.metadata.uid === owner.uid ? [publisher] : [];
    });
  } catch (error) {
    if (isNotSynced(error)) throw error;
    // A source that cannot be read passes nothing on, and its own aggregate says why.
    return [];
  }
}
