// What Cluster API Provider Azure (CAPZ) does to Azure Service Operator (ASO) objects.
import { controllerOf, kindOf, type Key, type Kind } from '@deckhands/kit';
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
interface CapzOwner {
  readonly ref: Key & { readonly kind: Kind };
  /** A classic owner saves and restores by annotation. The others use server-side apply. */
  readonly isClassic: boolean;
}

/** The CAPZ object that also writes a target's switch, if there is one. */
export function capzOwnerOf(object: ReadObject, how: Switch | undefined): CapzOwner | undefined {
  const owner = how === ASO ? controllerOf(object) : undefined;
  if (!owner || kindOf(owner).group !== CAPZ_GROUP) return undefined;
  const { kind, name } = owner;
  const isClassic = CLASSIC_KINDS.includes(kind);
  const ref = { kind: { group: CAPZ_GROUP, kind }, namespace: object.metadata.namespace, name };
  return isClassic || kind.startsWith('AzureASOManaged') ? { ref, isClassic } : undefined;
}
