import type * as models from '@kubernetes/client-node';
import { externalKind, type DeclaredKind } from '../kind.ts';
import type { KubeObject, NamespacedObject } from '../object.ts';
import type { Fields } from './wire.ts';

function namespaced<T extends NamespacedObject>(group: string, kind: string): DeclaredKind<T> {
  return externalKind<T>({ group, version: 'v1', kind, scope: 'Namespaced' });
}

function clusterScoped<T extends KubeObject>(group: string, kind: string): DeclaredKind<T> {
  return externalKind<T>({ group, version: 'v1', kind, scope: 'Cluster' });
}

/** The built-in ConfigMap. */
export const ConfigMap: DeclaredKind<ConfigMap> = namespaced('', 'ConfigMap');
/** A ConfigMap as it is on the wire. */
export type ConfigMap = NamespacedObject & Fields<models.V1ConfigMap>;

/** The built-in Event. */
export const Event: DeclaredKind<Event> = namespaced('', 'Event');
/** An Event as it is on the wire. */
export type Event = NamespacedObject & Fields<models.CoreV1Event>;

/** The built-in Namespace. */
export const Namespace: DeclaredKind<Namespace> = clusterScoped('', 'Namespace');
/** A Namespace as it is on the wire. */
export type Namespace = KubeObject & Fields<models.V1Namespace>;

/** The built-in Node. */
export const Node: DeclaredKind<Node> = clusterScoped('', 'Node');
/** A Node as it is on the wire. */
export type Node = KubeObject & Fields<models.V1Node>;

/** The built-in PersistentVolume. */
export const PersistentVolume: DeclaredKind<PersistentVolume> = clusterScoped(
  '',
  'PersistentVolume',
);
/** A PersistentVolume as it is on the wire. */
export type PersistentVolume = KubeObject & Fields<models.V1PersistentVolume>;

/** The built-in PersistentVolumeClaim. */
export const PersistentVolumeClaim: DeclaredKind<PersistentVolumeClaim> = namespaced(
  '',
  'PersistentVolumeClaim',
);
/** A PersistentVolumeClaim as it is on the wire. */
export type PersistentVolumeClaim = NamespacedObject & Fields<models.V1PersistentVolumeClaim>;

/** The built-in Pod. */
export const Pod: DeclaredKind<Pod> = namespaced('', 'Pod');
/** A Pod as it is on the wire. */
export type Pod = NamespacedObject & Fields<models.V1Pod>;

/** The built-in Secret. */
export const Secret: DeclaredKind<Secret> = namespaced('', 'Secret');
/** A Secret as it is on the wire. */
export type Secret = NamespacedObject & Fields<models.V1Secret>;

/** The built-in Service. */
export const Service: DeclaredKind<Service> = namespaced('', 'Service');
/** A Service as it is on the wire. */
export type Service = NamespacedObject & Fields<models.V1Service>;

/** The built-in ServiceAccount. */
export const ServiceAccount: DeclaredKind<ServiceAccount> = namespaced('', 'ServiceAccount');
/** A ServiceAccount as it is on the wire. */
export type ServiceAccount = NamespacedObject & Fields<models.V1ServiceAccount>;

/** The built-in DaemonSet. */
export const DaemonSet: DeclaredKind<DaemonSet> = namespaced('apps', 'DaemonSet');
/** A DaemonSet as it is on the wire. */
export type DaemonSet = NamespacedObject & Fields<models.V1DaemonSet>;

/** The built-in Deployment. */
export const Deployment: DeclaredKind<Deployment> = namespaced('apps', 'Deployment');
/** A Deployment as it is on the wire. */
export type Deployment = NamespacedObject & Fields<models.V1Deployment>;

/** The built-in ReplicaSet. */
export const ReplicaSet: DeclaredKind<ReplicaSet> = namespaced('apps', 'ReplicaSet');
/** A ReplicaSet as it is on the wire. */
export type ReplicaSet = NamespacedObject & Fields<models.V1ReplicaSet>;

/** The built-in StatefulSet. */
export const StatefulSet: DeclaredKind<StatefulSet> = namespaced('apps', 'StatefulSet');
/** A StatefulSet as it is on the wire. */
export type StatefulSet = NamespacedObject & Fields<models.V1StatefulSet>;

/** The built-in CronJob. */
export const CronJob: DeclaredKind<CronJob> = namespaced('batch', 'CronJob');
/** A CronJob as it is on the wire. */
export type CronJob = NamespacedObject & Fields<models.V1CronJob>;

/** The built-in Job. */
export const Job: DeclaredKind<Job> = namespaced('batch', 'Job');
/** A Job as it is on the wire. */
export type Job = NamespacedObject & Fields<models.V1Job>;

/** The built-in Lease. */
export const Lease: DeclaredKind<Lease> = namespaced('coordination.k8s.io', 'Lease');
/** A Lease as it is on the wire. */
export type Lease = NamespacedObject & Fields<models.V1Lease>;

/** The built-in Ingress. */
export const Ingress: DeclaredKind<Ingress> = namespaced('networking.k8s.io', 'Ingress');
/** An Ingress as it is on the wire. */
export type Ingress = NamespacedObject & Fields<models.V1Ingress>;

/** The built-in NetworkPolicy. */
export const NetworkPolicy: DeclaredKind<NetworkPolicy> = namespaced(
  'networking.k8s.io',
  'NetworkPolicy',
);
/** A NetworkPolicy as it is on the wire. */
export type NetworkPolicy = NamespacedObject & Fields<models.V1NetworkPolicy>;

/** The built-in PodDisruptionBudget. */
export const PodDisruptionBudget: DeclaredKind<PodDisruptionBudget> = namespaced(
  'policy',
  'PodDisruptionBudget',
);
/** A PodDisruptionBudget as it is on the wire. */
export type PodDisruptionBudget = NamespacedObject & Fields<models.V1PodDisruptionBudget>;

/** The built-in ClusterRole. */
export const ClusterRole: DeclaredKind<ClusterRole> = clusterScoped(
  'rbac.authorization.k8s.io',
  'ClusterRole',
);
/** A ClusterRole as it is on the wire. */
export type ClusterRole = KubeObject & Fields<models.V1ClusterRole>;

/** The built-in ClusterRoleBinding. */
export const ClusterRoleBinding: DeclaredKind<ClusterRoleBinding> = clusterScoped(
  'rbac.authorization.k8s.io',
  'ClusterRoleBinding',
);
/** A ClusterRoleBinding as it is on the wire. */
export type ClusterRoleBinding = KubeObject & Fields<models.V1ClusterRoleBinding>;

/** The built-in Role. */
export const Role: DeclaredKind<Role> = namespaced('rbac.authorization.k8s.io', 'Role');
/** A Role as it is on the wire. */
export type Role = NamespacedObject & Fields<models.V1Role>;

/** The built-in RoleBinding. */
export const RoleBinding: DeclaredKind<RoleBinding> = namespaced(
  'rbac.authorization.k8s.io',
  'RoleBinding',
);
/** A RoleBinding as it is on the wire. */
export type RoleBinding = NamespacedObject & Fields<models.V1RoleBinding>;

/** The built-in CustomResourceDefinition. */
export const CustomResourceDefinition: DeclaredKind<CustomResourceDefinition> = clusterScoped(
  'apiextensions.k8s.io',
  'CustomResourceDefinition',
);
/** A CustomResourceDefinition as it is on the wire. */
export type CustomResourceDefinition = KubeObject & Fields<models.V1CustomResourceDefinition>;

/** The built-in APIService. */
export const APIService: DeclaredKind<APIService> = clusterScoped(
  'apiregistration.k8s.io',
  'APIService',
);
/** An APIService as it is on the wire. */
export type APIService = KubeObject & Fields<models.V1APIService>;

/** The built-in ValidatingAdmissionPolicy. */
export const ValidatingAdmissionPolicy: DeclaredKind<ValidatingAdmissionPolicy> = clusterScoped(
  'admissionregistration.k8s.io',
  'ValidatingAdmissionPolicy',
);
/** A ValidatingAdmissionPolicy as it is on the wire. */
export type ValidatingAdmissionPolicy = KubeObject & Fields<models.V1ValidatingAdmissionPolicy>;

/** The built-in ValidatingAdmissionPolicyBinding. */
export const ValidatingAdmissionPolicyBinding: DeclaredKind<ValidatingAdmissionPolicyBinding> =
  clusterScoped('admissionregistration.k8s.io', 'ValidatingAdmissionPolicyBinding');
/** A ValidatingAdmissionPolicyBinding as it is on the wire. */
export type ValidatingAdmissionPolicyBinding = KubeObject &
  Fields<models.V1ValidatingAdmissionPolicyBinding>;

/** The built-in ValidatingWebhookConfiguration. */
export const ValidatingWebhookConfiguration: DeclaredKind<ValidatingWebhookConfiguration> =
  clusterScoped('admissionregistration.k8s.io', 'ValidatingWebhookConfiguration');
/** A ValidatingWebhookConfiguration as it is on the wire. */
export type ValidatingWebhookConfiguration = KubeObject &
  Fields<models.V1ValidatingWebhookConfiguration>;
