// What Cluster API Provider Azure (CAPZ) does to Azure Service Operator (ASO) objects.
import { controllerOf, kindOf, listAt, textAt, type Key, type Kind } from '@deckhands/kit';
import type { ReadObject } from './object.ts';
import { annotationPath, ASO, type Switch } from './switches.ts';

export const CAPZ_GROUP = 'infrastructure.cluster.x-k8s.io';

/** Where CAPZ keeps the earlier reconcile policy during a pause, with `""` for none. */
export const SAVED_PATH: readonly string[] = annotationPath(
  'sigs.k8s.io/cluster-api-provider-azure-pre-pause-reconcile-policy',
);

/** The ASO kinds that an AzureManagedControlPlane owns. */
export const CONTROL_PLANE_KINDS: readonly Kind[] = [
  { group: 'resources.azure.com', kind: 'ResourceGroup' },
  { group: 'network.azure.com', kind: 'VirtualNetwork' },
  { group: 'network.azure.com', kind: 'VirtualNetworksSubnet' },
  { group: 'network.azure.com', kind: 'PrivateEndpoint' },
  { group: 'containerservice.azure.com', kind: 'ManagedCluster' },
  { group: 'containerservice.azure.com', kind: 'FleetsMember' },
  { group: 'kubernetesconfiguration.azure.com', kind: 'Extension' },
];

const CLASSIC_KINDS = ['AzureManagedControlPlane', 'AzureCluster', 'AzureManagedMachinePool'];

/** The CAPZ object that controls an ASO object. */
type CapzOwner =
  /** It saves and restores by annotation. */
  | { readonly isClassic: true; readonly ref: Key & { readonly kind: Kind } }
  /** It uses server-side apply. */
  | { readonly isClassic: false };

/** The entry of managedFields by which CAPZ is known to apply an object. */
export const APPLIED_BY_CAPZ = { manager: 'capz-manager', operation: 'Apply' };

/** Whether CAPZ has written an object by server-side apply. */
export function isAppliedByCapz(object: ReadObject): boolean {
  return listAt(object, ['metadata', 'managedFields']).some((each) =>
    Object.entries(APPLIED_BY_CAPZ).every(([field, value]) => textAt(each, [field]) === value),
  );
}

/** The CAPZ object that also writes a target's switch, if there is one. */
export function capzOwnerOf(object: ReadObject, how: Switch | undefined): CapzOwner | undefined {
  if (how !== ASO) return undefined;
  const owner = controllerOf(object);
  // The apply by which CAPZ pauses an object also takes its owner reference away.
  if (!owner) return isAppliedByCapz(object) ? { isClassic: false } : undefined;
  if (kindOf(owner).group !== CAPZ_GROUP) return undefined;
  const { kind, name } = owner;
  const ref = { kind: { group: CAPZ_GROUP, kind }, namespace: object.metadata.namespace, name };
  if (CLASSIC_KINDS.includes(kind)) return { isClassic: true, ref };
  return kind.startsWith('AzureASOManaged') ? { isClassic: false } : undefined;
}
