// Cluster API's Cluster, and the labels and annotations that all its providers honour.
import type { Condition } from '../condition.ts';
import { listAt, textAt, type Frozen } from '../json.ts';
import { externalKind, kindOf, kindText, type DeclaredKind } from '../kind.ts';
import type { KubeObject, NamespacedObject } from '../object.ts';

/** A Cluster API Cluster, with the fields of both v1beta1 and v1beta2. */
export interface Cluster extends NamespacedObject {
  spec?: {
    paused?: boolean;
    controlPlaneRef?: ClusterPart;
    infrastructureRef?: ClusterPart;
    topology?: { version?: string };
  };
  status?: {
    conditions?: Condition[];
    /** v1beta1 only. */
    infrastructureReady?: boolean;
    /** v1beta1 only. */
    controlPlaneReady?: boolean;
    /** v1beta2 only. */
    initialization?: { infrastructureProvisioned?: boolean; controlPlaneInitialized?: boolean };
  };
}

/** A Cluster's link to its control plane or infrastructure. */
export interface ClusterPart {
  kind?: string;
  name?: string;
  /** v1beta1 only. */
  apiVersion?: string;
  /** v1beta2 only. */
  apiGroup?: string;
}

/** Cluster API's Cluster, in whichever version the server prefers. */
export const Cluster: DeclaredKind<Cluster> = externalKind<Cluster>({
  group: 'cluster.x-k8s.io',
  kind: 'Cluster',
  scope: 'Namespaced',
});

/** The label that ties an object to its Cluster. */
export const CLUSTER_NAME_LABEL = 'cluster.x-k8s.io/cluster-name';
/** The label that assigns an object to one shard of a controller. */
export const WATCH_FILTER_LABEL = 'cluster.x-k8s.io/watch-filter';
/** The label on objects that a ClusterClass manages. */
export const TOPOLOGY_OWNED_LABEL = 'topology.cluster.x-k8s.io/owned';
/** The annotation that pauses one object, whatever its value. */
export const PAUSED_ANNOTATION = 'cluster.x-k8s.io/paused';
/** The annotation that hands infrastructure to another manager, whatever its value. */
export const MANAGED_BY_ANNOTATION = 'cluster.x-k8s.io/managed-by';
/** The annotation that makes `clusterctl move` wait. */
export const BLOCK_MOVE_ANNOTATION = 'clusterctl.cluster.x-k8s.io/block-move';
/** The annotation that `clusterctl move` sets just before it deletes the original. */
export const DELETE_FOR_MOVE_ANNOTATION = 'clusterctl.cluster.x-k8s.io/delete-for-move';

/** The name of the Cluster that an object belongs to: its owner, or else what its label says. */
export function clusterNameOf({ metadata }: Frozen<KubeObject>): string | undefined {
  const owner = metadata.ownerReferences?.find(
    (each) => kindText(kindOf(each)) === kindText(Cluster),
  );
  return owner?.name ?? (metadata.labels?.[CLUSTER_NAME_LABEL] || undefined);
}

/** Whether a Cluster's infrastructure has been provisioned. */
export function isInfrastructureProvisioned({ status }: Frozen<Cluster>): boolean {
  return status?.initialization?.infrastructureProvisioned ?? status?.infrastructureReady ?? false;
}

/** Whether a Cluster's control plane has come up at least once. */
export function isControlPlaneInitialized({ status }: Frozen<Cluster>): boolean {
  const condition = listAt(status, ['conditions']).find(
    (item) => textAt(item, ['type']) === 'ControlPlaneInitialized',
  );
  return (
    status?.initialization?.controlPlaneInitialized ?? textAt(condition, ['status']) === 'True'
  );
}
