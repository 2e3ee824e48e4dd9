// The kinds that lb-condition reads, and the names that it adds to them.
import { conditionsOf, externalKind, getCondition, textAt, valueAt, view } from '@deckhands/kit';
import type { Condition, Frozen, KubeObject, Seen, View } from '@deckhands/kit';
import { Cluster, isControlPlaneInitialized, Secret } from '@deckhands/kit/kinds';

/** The label that asks for the finalizer, and if externally managed, for `LoadBalancerReady`. */
export const OPT_IN_LABEL = 'deckhands.dev/lb-condition';
/** Holds a labelled AWSCluster until its release is saved. */
export const FINALIZER = 'deckhands.dev/lb-condition';
/** The annotation that lifts the finalizer after one poll, whatever that finds. */
export const ESCAPE_ANNOTATION = 'deckhands.dev/lb-condition-skip-wait';
/** The annotation that records where the load balancers were seen. */
export const RECORD_ANNOTATION = 'deckhands.dev/load-balancers-seen';
/** While a deleted AWSCluster has this, CAPA may still write `LoadBalancerReady`. */
export const CAPA_FINALIZER = 'awscluster.infrastructure.cluster.x-k8s.io';
/** The same on an AWSManagedControlPlane. */
export const CAPA_EKS_FINALIZER = 'awsmanagedcontrolplane.controlplane.cluster.x-k8s.io';

/** Whether each API load balancer exists and has a healthy API target. */
export const HEALTHY = 'LoadBalancerHealthy';
/** CAPA's condition, which is written only where CAPA does not write it. */
export const READY = 'LoadBalancerReady';
/** During deletion, whether all that the cluster owns has gone. */
export const RELEASED = 'LoadBalancersReleased';

export const CONDITIONS = [HEALTHY, READY, RELEASED] as const;
export type ConditionType = (typeof CONDITIONS)[number];

const CAPA = { group: 'infrastructure.cluster.x-k8s.io', version: 'v1beta2' };

/** CAPA's AWSCluster. Its fields are checked where they are read. */
export const AWSCluster = externalKind({
  ...CAPA,
  kind: 'AWSCluster',
  scope: 'Namespaced',
  conditions: { dialect: 'severity' },
});
/** It holds an EKS cluster's region, identity and network, as an AWSCluster does for any other. */
export const AWSManagedControlPlane = externalKind({
  group: 'controlplane.cluster.x-k8s.io',
  version: CAPA.version,
  kind: 'AWSManagedControlPlane',
  scope: 'Namespaced',
  conditions: { dialect: 'severity' },
});
/** An object of either kind. */
export type AWSCluster = Frozen<KubeObject>;

export function isEks({ kind }: AWSCluster): boolean {
  return kind === AWSManagedControlPlane.kind;
}

export function conditionOn(awsCluster: AWSCluster, type: ConditionType): Condition | undefined {
  return getCondition(conditionsOf(awsCluster), type);
}

/** What matters of an AWSCluster's owner. */
export const Clusters = view(Cluster, (cluster) => {
  // Where v1beta1 keeps what v1beta2 has in its status.
  const status = valueAt(cluster, ['status', 'v1beta2']) ?? cluster.status;
  const replicas = valueAt(status, ['controlPlane', 'desiredReplicas']);
  return {
    isPaused: cluster.spec?.paused === true,
    isInitialized: isControlPlaneInitialized(cluster),
    isRollingOut: getCondition(conditionsOf({ status }), 'RollingOut')?.status === 'True',
    desiredReplicas: typeof replicas === 'number' ? replicas : undefined,
  };
});

/** The Machines that run API servers. A provider id is `aws:///ZONE/INSTANCE`. */
export const ControlPlaneMachines = view(
  externalKind({ group: Cluster.group, kind: 'Machine', scope: 'Namespaced' }),
  (machine) => {
    const providerId = textAt(machine, ['spec', 'providerID']) ?? '';
    const [, zone, instance] = /^aws:\/\/\/?([a-z\d-]{0,64})\/(i-\w{1,32})$/.exec(providerId) ?? [];
    return {
      instance,
      zone: zone || undefined,
      createdAt: machine.metadata.creationTimestamp,
      hasJoined: valueAt(machine, ['status', 'nodeRef']) !== undefined,
    };
  },
  {
    selector: { matchExpressions: [{ key: 'cluster.x-k8s.io/control-plane', operator: 'Exists' }] },
  },
);

const identities = (kind: string): View<Seen<{ spec: unknown }, KubeObject>> =>
  view(externalKind({ ...CAPA, kind, scope: 'Cluster' }), (each) => ({
    spec: valueAt(each, ['spec']),
  }));

/** CAPA's three kinds of identity. */
export const Identities = {
  AWSClusterControllerIdentity: identities('AWSClusterControllerIdentity'),
  AWSClusterRoleIdentity: identities('AWSClusterRoleIdentity'),
  AWSClusterStaticIdentity: identities('AWSClusterStaticIdentity'),
};

/** A static identity's keys. A missing one is empty. */
export type Keys = Record<'accessKeyId' | 'secretAccessKey' | 'sessionToken', string>;

/** One Secret's keys. It is watched by name, so no other Secret ever reaches this process. */
export function keysIn(namespace: string, name: string): View<Seen<{ keys: Keys }, Secret>> {
  return view(Secret, keysOf, { namespace, name });
}

function keysOf(secret: Frozen<Secret>): { keys: Keys } {
  const decoded = (key: string): string =>
    Buffer.from(textAt(secret, ['data', key]) ?? '', 'base64')
      .toString()
      .trim();
  return {
    keys: {
      accessKeyId: decoded('AccessKeyID'),
      secretAccessKey: decoded('SecretAccessKey'),
      sessionToken: decoded('SessionToken'),
    },
  };
}
