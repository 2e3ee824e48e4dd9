// What a guard's targets wait for: its `dependents`, or else the built-in relations of their kind.
import { kindOf, Unavailable, view, type Kind, type Reader } from '@deckhands/kit';
import { CustomResourceDefinition } from '@deckhands/kit/kinds';
import { isNamedKind, type Guard, type NamedKind, type SeenObject } from '../api/guard.ts';
import { crdsOf, isRelease } from './helm/release.ts';
import type { Entry } from './observed.ts';

const kinds = (group: string, ...names: string[]): Kind[] =>
  names.map((kind) => ({ group, kind, version: 'v1' }));

/** Owners come first, since status names only a few blockers and theirs is the field to change. */
const WORKLOADS = [
  ...kinds('apps', 'Deployment', 'StatefulSet', 'DaemonSet'),
  ...kinds('batch', 'CronJob', 'Job'),
  ...kinds('apps', 'ReplicaSet'),
  ...kinds('', 'ReplicationController', 'Pod'),
];
const INGRESS = kinds('networking.k8s.io', 'Ingress');
const ROUTERS = [...INGRESS, { group: 'gateway.networking.k8s.io', kind: 'Gateway' }];

/** The kinds that can name each kind. */
const USERS: Record<NamedKind, readonly Kind[]> = {
  Secret: [...ROUTERS, ...kinds('', 'ServiceAccount'), ...WORKLOADS],
  ConfigMap: [...ROUTERS, ...WORKLOADS],
  ServiceAccount: WORKLOADS,
  PersistentVolumeClaim: WORKLOADS,
  StorageClass: [...kinds('', 'PersistentVolumeClaim', 'PersistentVolume'), ...WORKLOADS],
  IngressClass: INGRESS,
  PriorityClass: WORKLOADS,
};

const Definitions = view(CustomResourceDefinition, ({ spec }) => ({
  defines: { group: spec.group, kind: spec.names.kind },
}));

/** The entries of a guard, as far as these targets need them. */
export async function entriesOf(
  reader: Reader,
  { spec: { target, dependents } }: Guard,
  targets: readonly SeenObject[],
): Promise<Entry[]> {
  if (dependents) return dependents.map((written) => ({ ...written, kind: kindOf(written) }));
  if (isNamedKind(target.kind)) {
    return USERS[target.kind].map((kind) => builtIn(kind, { namesTarget: true }));
  }
  const names = targets.flatMap((each) => (isRelease(each) ? crdsOf(each) : each.metadata.name));
  const crds = names.length > 0 ? await reader.list(Definitions, { names }) : [];
  if (targets.some(isRelease)) return crds.map(({ defines }) => builtIn(defines, {}));
  // Without its entry, a CRD would pass for unused.
  if (crds.length < names.length) throw new Unavailable('NotSynced', 'A CRD has just come or gone');
  return crds.map(({ defines, metadata }) => builtIn(defines, { onlyFor: metadata.name }));
}

function builtIn(kind: Kind, relation: Pick<Entry, 'namesTarget' | 'onlyFor'>): Entry {
  return { name: kind.kind, kind, policy: 'Wait', wave: 0, isBuiltIn: true, ...relation };
}
