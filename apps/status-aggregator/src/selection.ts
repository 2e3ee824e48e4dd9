// Which objects a source means. A tenant's confinement is enforced here, and nowhere else.
import {
  chosenNamespaces,
  chosenNamespacesLive,
  kindText,
  TerminalError,
  type Frozen,
  type Identity,
  type Key,
  type Query,
  type Reads,
  type View,
} from '@deckhands/kit';
import type { SourceSpec } from './source-schema.ts';

/** With more namespaces than this, one read of the cluster costs less than one of each. */
const MAX_READS = 10;

/** The objects that a source selects, before its filter. */
export function select<S extends Identity>(
  ctx: Reads,
  aggregate: Key,
  source: Frozen<SourceSpec>,
  view: View<S>,
): S[] {
  const namespaces = ownNamespace(aggregate) ?? chosenNamespaces(ctx, source);
  const { query, isInside } = scopeOf(ctx, aggregate, source, view, namespaces);
  return ctx.list(view, query).filter(isInside);
}

/** The same objects, from the server itself. */
export async function selectLive<S extends Identity>(
  ctx: Reads,
  aggregate: Key,
  source: SourceSpec,
  view: View<S>,
): Promise<S[]> {
  const namespaces = ownNamespace(aggregate) ?? (await chosenNamespacesLive(ctx, source));
  const { query, isInside } = scopeOf(ctx, aggregate, source, view, namespaces);
  return (await ctx.live.list(view, query)).filter(isInside);
}

function ownNamespace({ namespace }: Key): string[] | undefined {
  return namespace === undefined ? undefined : [namespace];
}

function scopeOf(
  ctx: Reads,
  { namespace: own }: Key,
  source: Frozen<SourceSpec>,
  { kind }: View,
  namespaces: readonly string[] | undefined,
): { query: Query; isInside: (object: Identity) => boolean } {
  if (namespaces && !ctx.resource(kind).namespaced) {
    const remedy = own ? 'only a ClusterStatusAggregate can read it' : 'it has no namespaces';
    throw new TerminalError('OutOfScope', `${kindText(kind)} is cluster-scoped, so ${remedy}`);
  }
  const { names, selector } = source;
  const namespace = namespaces && namespaces.length <= MAX_READS ? namespaces : undefined;
  const chosen = namespaces && new Set<string | undefined>(namespaces);
  return {
    query: { namespace, names, selector },
    isInside: ({ metadata }) => chosen?.has(metadata.namespace) ?? true,
  };
}
