// The parts, and the aggregates over them.
import { kindOf, manifest, type JsonObject, type Key, type Manifest } from '@deckhands/kit';

export const namespace = 'default';

const apiVersion = 'deckhands.dev/v1alpha1';
export const StatusAggregate = kindOf({ apiVersion, kind: 'StatusAggregate' });
export const ClusterAggregate = kindOf({ apiVersion, kind: 'ClusterStatusAggregate' });
export const ClusterOperator = kindOf({
  apiVersion: 'config.openshift.io/v1',
  kind: 'ClusterOperator',
});

export const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment' };
export const KUSTOMIZATION = {
  apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
  kind: 'Kustomization',
};
export const CONFIG_MAP = { apiVersion: 'v1', kind: 'ConfigMap' };

export const CORE = { tier: 'core' };
export const DEGRADED_AFTER_MS = 1000;

const template = {
  metadata: { labels: { app: 'app' } },
  spec: { containers: [{ name: 'app', image: 'app' }] },
};

export const API = deployment('api');
export const DNS = kustomization('dns');

/** Objects whose health the users keep changing. */
export const PARTS: readonly [Part, ...Part[]] = [
  API,
  deployment('cart'),
  deployment('web'),
  DNS,
  kustomization('certificates'),
];

export type Part = Manifest & { readonly metadata: Key; readonly spec: JsonObject };

function deployment(name: string): Part {
  const spec = { replicas: 2, selector: { matchLabels: template.metadata.labels }, template };
  return { ...DEPLOYMENT, metadata: { name, namespace, labels: CORE }, spec };
}

function kustomization(name: string): Part {
  const spec = { interval: '1m', prune: true, sourceRef: { kind: 'GitRepository', name } };
  return { ...KUSTOMIZATION, metadata: { name, namespace }, spec };
}

export const SETTINGS: Manifest = { ...CONFIG_MAP, metadata: { name: 'settings', namespace } };

export const SHOP: Key = { name: 'shop', namespace };
/** Each wants the ClusterOperator of its own name. Somebody else may have made that of `rival`. */
export const PLATFORM: Key = { name: 'platform' };
export const RIVAL: Key = { name: 'rival' };

/** The aggregates that users keep changing. */
export const BUSY: readonly [Key, ...Key[]] = [SHOP, PLATFORM, RIVAL];

export function kindAt({ namespace: own }: Key): typeof StatusAggregate {
  return own ? StatusAggregate : ClusterAggregate;
}

export function aggregateAt(key: Key, sources: readonly JsonObject[], version: string): Manifest {
  const spec = {
    sources,
    suspend: false,
    inertia: { degraded: `${DEGRADED_AFTER_MS}ms` },
    versions: [{ name: 'operator', value: version }],
    ...(!key.namespace && { clusterOperator: { name: key.name, tolerateUnknown: '1s' } }),
  };
  return manifest(kindAt(key), { metadata: key, spec });
}
