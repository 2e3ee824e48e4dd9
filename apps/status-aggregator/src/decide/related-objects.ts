// The objects that a status points to, which `oc adm inspect` collects.
import type { Key, RelatedObject, Resource } from '@deckhands/kit';
import { compareText } from '@deckhands/kit/internal';
import { ClusterStatusAggregate } from '../api/kinds.ts';

const MAX_NAMED = 10;
// A few kinds, such as Role, allow names of any length.
const MAX_NAME_LENGTH = 253;

/**
 * A source's matches. Many become one entry for each namespace, with the empty name that stands
 * for the whole kind, since a long list slows every status write and changes with every new pod.
 */
export function relatedTo({ group, plural }: Resource, matches: readonly Key[]): RelatedObject[] {
  const kind = { group, resource: plural };
  const areFew =
    matches.length <= MAX_NAMED && matches.every(({ name }) => name.length <= MAX_NAME_LENGTH);
  // The whole kind of namespaces would be the whole cluster.
  if (areFew || isNamespace(kind)) {
    return matches.map(({ namespace, name }) => ({ ...kind, namespace, name }));
  }
  const namespaces = new Set(matches.map(({ namespace }) => namespace));
  return [...namespaces].map((namespace) => ({ ...kind, namespace, name: '' }));
}

/** Adds what a ClusterOperator should also list: the resource that drives it, and the namespaces. */
export function withContext(aggregate: string, objects: readonly RelatedObject[]): RelatedObject[] {
  const namespaces = new Set(
    objects.flatMap((object) => (isNamespace(object) ? object.name : (object.namespace ?? []))),
  );
  const { group, plural } = ClusterStatusAggregate;
  return [
    { group, resource: plural, name: aggregate },
    ...[...namespaces]
      .toSorted(compareText)
      .map((name) => ({ group: '', resource: 'namespaces', name })),
    ...objects.filter((object) => !isNamespace(object)),
  ];
}

function isNamespace({ group, resource }: Pick<RelatedObject, 'group' | 'resource'>): boolean {
  return group === '' && resource === 'namespaces';
}
