import {
  controllerOf,
  getCondition,
  index,
  Unavailable,
  view,
  type Identity,
  type Reads,
  type SeenOf,
} from '@deckhands/kit';
import { ClusterOperator } from '../api/kinds.ts';

/** Leaves the conditions out, so that a run which writes them does not wake itself. */
export const ClusterOperators = view(ClusterOperator, (published) => ({
  owner: controllerOf(published),
  versions: published.status?.versions,
  hasUpgradeable: getCondition(published.status?.conditions, 'Upgradeable') !== undefined,
}));

/** What the cache keeps of a ClusterOperator. */
export type SeenClusterOperator = SeenOf<typeof ClusterOperators>;

const ByOwner = index(ClusterOperators, ({ owner }) => (owner ? [owner.uid] : []));

/** Those that an aggregate has published, and the one that has the name that it asks for. */
export type ObservedClusterOperators =
  | { readonly owned: SeenClusterOperator[]; readonly named: SeenClusterOperator | undefined }
  | Unavailable;

/** Even a watch that has not synced is an answer, since most aggregates need not wait for it. */
export function observeClusterOperators(
  reads: Reads,
  { metadata }: Identity,
  name: string | undefined,
): ObservedClusterOperators {
  try {
    const named = name === undefined ? undefined : reads.get(ClusterOperators, name);
    return { owned: reads.lookup(ByOwner, metadata.uid), named };
  } catch (error) {
    if (error instanceof Unavailable) return error;
    throw error;
  }
}
