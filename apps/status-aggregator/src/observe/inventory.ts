// What a Flux or Argo CD object says that it has deployed.
import {
  entry,
  kindFields,
  kindOf,
  listAt,
  namespaceName,
  objectName,
  textAt,
  valueAt,
  type Key,
  type Kind,
  type Reference,
} from '@deckhands/kit';
import * as z from 'zod';

const Entry = z.object({
  ...kindFields,
  name: objectName,
  // Whether the kind has namespaces is known only later.
  namespace: namespaceName.optional(),
  mayBeCleanedUp: z.boolean().optional(),
});

/** An object that a release or a file lists. */
export type Entry = z.output<typeof Entry>;

/** The entry that names an object. */
export function entryFor({ apiVersion, kind, metadata: { namespace, name } }: Reference): Entry {
  return { apiVersion, kind, namespace, name };
}

/** A release's objects, or where to find them. */
export type Inventory =
  | { readonly is: 'here'; readonly entries: readonly Entry[] }
  | { readonly is: 'in-helm'; readonly release: Key }
  | { readonly is: 'remote' | 'malformed' };

/** The kinds that have an inventory. */
export const DEPLOYERS = {
  Kustomization: 'kustomize.toolkit.fluxcd.io/v1',
  HelmRelease: 'helm.toolkit.fluxcd.io/v2',
  Application: 'argoproj.io/v1alpha1',
} as const;

/** Whether a kind has an inventory. */
export function isDeployer({ group, kind }: Kind): boolean {
  const apiVersion = entry<string>(DEPLOYERS, kind);
  return apiVersion !== undefined && kindOf({ apiVersion, kind }).group === group;
}

/** The inventory of a Kustomization, a HelmRelease or an Application. */
export function inventoryOf(object: Reference): Inventory {
  if (object.kind === 'Application') {
    return isInCluster(valueAt(object, ['spec', 'destination']))
      ? here(listAt(object, ['status', 'resources']).flatMap(fromArgo))
      : { is: 'remote' };
  }
  if (valueAt(object, ['spec', 'kubeConfig'])) return { is: 'remote' };
  const inventory = valueAt(object, ['status', 'inventory']);
  const name = textAt(listAt(object, ['status', 'history'])[0], ['name']);
  // An older helm-controller keeps no inventory.
  if (!inventory && name && object.kind === 'HelmRelease') {
    const namespace = textAt(object, ['status', 'storageNamespace']) ?? object.metadata.namespace;
    return { is: 'in-helm', release: { namespace, name } };
  }
  return here(listAt(inventory, ['entries']).map(fromFlux));
}

function here(listed: readonly unknown[]): Inventory {
  const { data: entries } = z.array(Entry).safeParse(listed);
  return entries ? { is: 'here', entries } : { is: 'malformed' };
}

function isInCluster(destination: unknown): boolean {
  const server = textAt(destination, ['server']);
  if (!server) return textAt(destination, ['name']) === 'in-cluster';
  return /^https:\/\/kubernetes\.default\.svc(\.cluster\.local)?(:443)?\/?$/.test(server);
}

/** An id is `NAMESPACE_NAME_GROUP_KIND`, in which a role's colon is two underscores. */
function fromFlux(listed: unknown): object {
  const id = textAt(listed, ['id']) ?? '';
  const [, namespace, name, group, kind] = /^([^_]*)_(.+)_([^_]*)_([^_]+)$/.exec(id) ?? [];
  return {
    apiVersion: [group, textAt(listed, ['v'])].filter(Boolean).join('/'),
    kind,
    name: name?.replaceAll('__', ':'),
    namespace: namespace || undefined,
    // Flux lists only what it has applied, and does not say whether a Job had a time to live.
    mayBeCleanedUp: kind === 'Job',
  };
}

function fromArgo(listed: unknown): object[] {
  if (valueAt(listed, ['hook']) || valueAt(listed, ['requiresPruning'])) return [];
  const [group, version, kind, name, namespace] = [
    'group',
    'version',
    'kind',
    'name',
    'namespace',
  ].map((field) => textAt(listed, [field]) || undefined);
  return [{ apiVersion: [group, version].filter(Boolean).join('/'), kind, name, namespace }];
}
