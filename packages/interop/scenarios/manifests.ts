// Objects that the Flux, Argo CD and KEDA scenarios share.
const OURS = 'deckhands.dev/v1alpha1';

export const configMap = (name, namespace, version = '1') => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace },
  data: { version },
});

export const podTemplate = (name, version = '1') => ({
  metadata: { labels: { app: name } },
  spec: { containers: [{ name, image: `registry.example.com/${name}:${version}` }] },
});

export const deployment = (name, namespace, version) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name, namespace },
  spec: { selector: { matchLabels: { app: name } }, template: podTemplate(name, version) },
});

export const cronJob = (name, namespace) => ({
  apiVersion: 'batch/v1',
  kind: 'CronJob',
  metadata: { name, namespace },
  spec: {
    schedule: '@daily',
    jobTemplate: {
      spec: { template: { spec: { ...podTemplate(name).spec, restartPolicy: 'Never' } } },
    },
  },
});

/** Chooses one object, as a policy's target or an aggregate's source. */
export const only = ({ apiVersion, kind, metadata }) => ({
  apiVersion,
  kind,
  names: [metadata.name],
});

/** A policy that holds these objects, which share a namespace. */
export const pausePolicy = (name, targets, spec = {}) => ({
  apiVersion: OURS,
  kind: 'PausePolicy',
  metadata: { name, namespace: targets[0].metadata.namespace },
  spec: { paused: true, targets: targets.map(only), ...spec },
});

/** An aggregate of these objects, which share a namespace. Any problem degrades it at once. */
export const aggregate = (name, parts) => ({
  apiVersion: OURS,
  kind: 'StatusAggregate',
  metadata: { name, namespace: parts[0].metadata.namespace },
  spec: {
    inertia: { degraded: '0s' },
    sources: parts.map((part) => ({ name: part.metadata.name, ...only(part) })),
  },
});

/** An aggregate of whatever a Kustomization, HelmRelease or Application lists. */
export const releaseAggregate = ({ kind, metadata: { name, namespace } }) => ({
  apiVersion: OURS,
  kind: 'ClusterStatusAggregate',
  metadata: { name: `${namespace}-${name}` },
  spec: { sources: [{ name, release: { kind, name, namespace } }] },
});

/** The keys of our labels and annotations on an object. */
export const ourMarks = ({ metadata }) =>
  Object.keys({ ...metadata.labels, ...metadata.annotations }).filter((key) =>
    key.startsWith('deckhands.dev/'),
  );

/** Each status that a condition has in these versions of an object. */
export const statusesOf = (versions, type) => [
  ...new Set(
    versions.flatMap(
      ({ status }) => status?.conditions?.find((each) => each.type === type)?.status ?? [],
    ),
  ),
];
