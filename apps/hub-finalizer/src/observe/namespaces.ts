// Reads that are confined to some namespaces.
import { NamespaceNames, Unavailable } from '@deckhands/kit';
import type { LiveReads, Query, Reader, View } from '@deckhands/kit';
import { isList } from '@deckhands/kit/internal';
import type { SeenObject } from '../api/guard.ts';

/** Beyond so many namespaces, one list of the cluster is quicker than a request for each. */
const MAX_LISTED_NAMESPACES = 50;

/** Those of these namespaces that exist. */
export async function existing(reader: Reader, names: readonly string[]): Promise<string[]> {
  if (names.length === 0) return [];
  return (await reader.list(NamespaceNames, { names })).map(({ metadata }) => metadata.name);
}

/** Runs a list. A namespace that has gone has no objects, and took the right to ask with it. */
export async function listIn<T>(
  reader: Reader,
  namespaces: Query['namespace'],
  list: (namespaces: Query['namespace']) => T[] | Promise<T[]>,
): Promise<T[]> {
  try {
    return await list(namespaces);
  } catch (error) {
    if (!isForbidden(error) || !isList(namespaces)) throw error;
    const left = await existing(reader, namespaces);
    if (left.length === namespaces.length) throw error;
    return list(left);
  }
}

/** Lists live, with the fewest requests that the rights allow. */
export async function listNarrowly<T extends SeenObject>(
  live: LiveReads,
  view: View<T>,
  { namespace: chosen, ...query }: Query,
): Promise<T[]> {
  if (isList(chosen) && chosen.length > MAX_LISTED_NAMESPACES && !live.namespaces) {
    const everywhere = await live.attempt(() => live.list(view, query));
    const isChosen = new Set<unknown>(chosen);
    if (!(everywhere instanceof Unavailable)) {
      return everywhere.filter(({ metadata }) => isChosen.has(metadata.namespace));
    }
    if (!isForbidden(everywhere)) throw everywhere;
  }
  return listIn(live, chosen, (namespace) => live.list(view, { ...query, namespace }));
}

function isForbidden(error: unknown): boolean {
  return error instanceof Unavailable && error.reason === 'Forbidden';
}
