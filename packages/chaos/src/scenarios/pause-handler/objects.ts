// Two Clusters, five targets, and four policies that overlap on them.
import {
  kindOf,
  setAnnotation,
  setValueAt,
  type AnyObject,
  type JsonObject,
  type Kind,
  type Manifest,
} from '@deckhands/kit';
import { CLUSTER_NAME_LABEL } from '@deckhands/kit/kinds';

export const namespace = 'default';
export const CLUSTERS = ['a', 'b'] as const;
const CHOSEN = 'chosen';
/** The label by which selectors choose Clusters, targets and the namespace. */
export const CHOICE = ['metadata', 'labels', CHOSEN];
export const PAUSED = ['spec', 'paused'];
/** Whoever sets a switch also notes its value here, as JSON, to say what a restore must give. */
export const NOTED = 'example.com/noted';
/** Where CAPZ saves the earlier value. */
export const SAVED = 'sigs.k8s.io/cluster-api-provider-azure-pre-pause-reconcile-policy';

const cluster = { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster' };
const controlPlane = {
  apiVersion: 'infrastructure.cluster.x-k8s.io/v1beta1',
  kind: 'AzureManagedControlPlane',
};
const kustomization = { apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization' };
const group = { apiVersion: 'resources.azure.com/v1api20200601', kind: 'ResourceGroup' };

export const ControlPlane = kindOf(controlPlane);
export const Kustomization = kindOf(kustomization);
export const ResourceGroup = kindOf(group);
export const PausePolicy = kindOf({ apiVersion: 'deckhands.dev/v1alpha1', kind: 'PausePolicy' });
export const ClusterPausePolicy: Kind<AnyObject> = { ...PausePolicy, kind: 'ClusterPausePolicy' };

interface Switch {
  readonly path: readonly string[];
  readonly paused: unknown;
  readonly running: readonly unknown[];
}

/** A target's switch, with the values that it can have. */
export function switchOf({ kind }: { kind: string }): Switch {
  if (kind === Kustomization.kind)
    return { path: ['spec', 'suspend'], paused: true, running: [undefined, false] };
  const path = ['metadata', 'annotations', 'serviceoperator.azure.com/reconcile-policy'];
  return { path, paused: 'skip', running: [undefined, '', 'manage', 'detach-on-delete'] };
}

/** Sets a switch as its user. */
export function setSwitch(draft: AnyObject, value: unknown): void {
  setValueAt(draft, switchOf(draft).path, value);
  setAnnotation(draft, NOTED, JSON.stringify(value));
}

/** An object as it is first made. */
export type Blueprint = Manifest & {
  readonly metadata: { readonly name: string };
  readonly spec: JsonObject;
};

function blueprint(
  type: typeof cluster,
  name: string,
  spec: JsonObject,
  metadata: Manifest['metadata'] = {},
): Blueprint {
  return { ...type, metadata: { namespace, ...metadata, name }, spec };
}

const of = (name: string): Manifest['metadata'] => ({
  labels: { [CLUSTER_NAME_LABEL]: name, [CHOSEN]: 'yes' },
});
const flux = { interval: '5m', prune: true, sourceRef: { kind: 'GitRepository', name: 'git' } };
const azure = { location: 'westeurope' };

export const clusterA = blueprint(cluster, 'a', { paused: true }, of('a'));
export const clusterB = blueprint(cluster, 'b', { paused: true }, of('b'));

export const owner = blueprint(
  controlPlane,
  'a',
  { ...azure, identityRef: {}, resourceGroupName: 'a', version: 'v1.34.0' },
  of('a'),
);

/** The target that CAPZ pauses too, and that no user edits. */
export const sharedWithCapz = blueprint(group, 'aks', azure, {
  annotations: { 'serviceoperator.azure.com/reconcile-policy': 'manage', [NOTED]: '"manage"' },
  ownerReferences: [
    { ...controlPlane, name: 'a', uid: 'owners-are-matched-by-name', controller: true },
  ],
});

export const TARGETS = [
  blueprint(kustomization, 'apps', flux, of('a')),
  blueprint(kustomization, 'addons', flux, of('b')),
  blueprint(group, 'network', azure, of('a')),
  blueprint(group, 'storage', azure, of('b')),
] as const;

const policy = { apiVersion: 'deckhands.dev/v1alpha1', kind: PausePolicy.kind };
const selector = { matchLabels: { [CHOSEN]: 'yes' } };

export const named = blueprint(policy, 'named', {
  source: { kind: 'Cluster', name: 'a' },
  blockMove: true,
  targets: [kustomization, { ...group, names: ['network', 'storage'] }],
});

export const freeze = blueprint(
  { ...policy, kind: ClusterPausePolicy.kind },
  'freeze',
  {
    namespaceSelector: selector,
    targets: [kustomization, group].map((type) => ({ ...type, selector })),
  },
  { namespace: undefined },
);

export const fleet = blueprint(policy, 'fleet', {
  source: { kind: 'Cluster', selector },
  targets: [kustomization, group],
});

export const POLICIES = [
  named,
  freeze,
  fleet,
  blueprint(policy, 'aks', { source: { kind: controlPlane.kind, name: 'a' } }),
] as const;
