// Where Kubernetes' own kinds name other objects. In a path, `*` is each item of a list.
import {
  conditionsOf,
  controllerOf,
  getCondition,
  listAt,
  nameOf,
  textAt,
  valueAt,
} from '@deckhands/kit';
import { ensure } from '@deckhands/kit/internal';
import type { NamedKind, SeenObject } from '../api/guard.ts';

type Paths = Partial<Record<NamedKind, readonly string[]>>;

const inContainers = (...paths: string[]): string[] =>
  ['containers', 'initContainers', 'ephemeralContainers'].flatMap((list) =>
    paths.map((path) => `${list}.*.${path}`),
  );
const inVolumes = (...paths: string[]): string[] => paths.map((path) => `volumes.*.${path}`);
const DRIVERS = ['cephfs', 'cinder', 'flexVolume', 'iscsi', 'rbd', 'scaleIO', 'storageos'];

/** The fields of a Pod's spec that name an object. */
export const POD_FIELDS = {
  Secret: [
    'imagePullSecrets.*.name',
    ...inContainers('env.*.valueFrom.secretKeyRef.name', 'envFrom.*.secretRef.name'),
    ...inVolumes('secret.secretName', 'projected.sources.*.secret.name', 'azureFile.secretName'),
    ...inVolumes('csi.nodePublishSecretRef.name', ...DRIVERS.map((it) => `${it}.secretRef.name`)),
  ],
  ConfigMap: [
    ...inContainers('env.*.valueFrom.configMapKeyRef.name', 'envFrom.*.configMapRef.name'),
    ...inVolumes('configMap.name', 'projected.sources.*.configMap.name'),
  ],
  ServiceAccount: ['serviceAccountName', 'serviceAccount'],
  PersistentVolumeClaim: inVolumes('persistentVolumeClaim.claimName'),
  StorageClass: inVolumes('ephemeral.volumeClaimTemplate.spec.storageClassName'),
  PriorityClass: ['priorityClassName'],
} as const satisfies Paths;

/** These are `{ kind, name }`, and may have a group and a namespace. */
const INGRESS_REFERENCES = ['defaultBackend.resource', 'rules.*.http.paths.*.backend.resource'];
const GATEWAY_REFERENCES = [
  'listeners.*.tls.certificateRefs.*',
  'listeners.*.tls.frontendValidation.caCertificateRefs.*',
  'tls.frontend.default.validation.caCertificateRefs.*',
  'tls.frontend.perPort.*.tls.validation.caCertificateRefs.*',
  'tls.backend.clientCertificateRef',
  'backendTLS.clientCertificateRef',
  'infrastructure.parametersRef',
];
/** Any number of replicas can be asked for, and each would be a name to keep. */
const MAX_REPLICAS = 10_000;

/** What an object needs, each as `nameOf` writes it. One that will never run again needs nothing. */
export function namesUsedBy(object: SeenObject): string[] {
  return hasFinished(object) ? [] : namesIn(object);
}

/** All that an object names. */
export function namesIn(object: SeenObject): string[] {
  const { namespace } = object.metadata;
  const texts = usesOf(object).map(({ kind, name, namespace: elsewhere = namespace }) => {
    const metadata = { name, namespace: kind.endsWith('Class') ? undefined : elsewhere };
    return nameOf({ apiVersion: '', kind, metadata });
  });
  return [...new Set(texts)];
}

interface Use {
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string | undefined;
}

function hasFinished(object: SeenObject): boolean {
  const isTrue = (type: string): boolean =>
    getCondition(conditionsOf(object), type)?.status === 'True';
  switch (object.kind) {
    case 'Pod':
      return ['Succeeded', 'Failed'].includes(textAt(object, ['status', 'phase']) ?? '');
    case 'Job':
      return isTrue('Complete') || isTrue('Failed');
    case 'ReplicaSet':
      // Its Deployment has the template that counts.
      return valueAt(object, ['spec', 'replicas']) === 0 && controllerOf(object) !== undefined;
    default:
      return false;
  }
}

function usesOf(object: SeenObject): Use[] {
  const spec = valueAt(object, ['spec']);
  switch (object.kind) {
    case 'Pod':
      return [...inPod(spec), ...ephemeralClaims(object)];
    case 'CronJob':
      return inPod(valueAt(spec, ['jobTemplate', 'spec', 'template', 'spec']));
    case 'StatefulSet':
      return [...inPod(valueAt(spec, ['template', 'spec'])), ...templatedClaims(object)];
    case 'ServiceAccount':
      return named(object, { Secret: ['secrets.*.name', 'imagePullSecrets.*.name'] });
    case 'PersistentVolume':
    case 'PersistentVolumeClaim':
      return storageClassOf(object);
    case 'Ingress':
      return [
        ...named(spec, { Secret: ['tls.*.secretName'], IngressClass: ['ingressClassName'] }),
        ...annotated(object, 'kubernetes.io/ingress.class', 'IngressClass'),
        ...referenced(spec, INGRESS_REFERENCES),
      ];
    case 'Gateway':
      return referenced(spec, GATEWAY_REFERENCES);
    default:
      return inPod(valueAt(spec, ['template', 'spec']));
  }
}

function inPod(spec: unknown): Use[] {
  const uses = named(spec, POD_FIELDS);
  const hasAccount = uses.some(({ kind }) => kind === 'ServiceAccount');
  return hasAccount ? uses : [...uses, { kind: 'ServiceAccount', name: 'default' }];
}

function ephemeralClaims(pod: SeenObject): Use[] {
  return listAt(pod, ['spec', 'volumes'])
    .filter((volume) => valueAt(volume, ['ephemeral']))
    .map((volume) => claim(pod.metadata.name, textAt(volume, ['name'])));
}

function templatedClaims(set: SeenObject): Use[] {
  const first = Number(valueAt(set, ['spec', 'ordinals', 'start']) ?? 0);
  const length = Math.min(Number(valueAt(set, ['spec', 'replicas']) ?? 1), MAX_REPLICAS);
  return listAt(set, ['spec', 'volumeClaimTemplates']).flatMap((template) => [
    ...storageClassOf(template),
    ...Array.from({ length }, (_, index) =>
      claim(textAt(template, ['metadata', 'name']), set.metadata.name, first + index),
    ),
  ]);
}

function claim(...parts: (string | number | undefined)[]): Use {
  return { kind: 'PersistentVolumeClaim', name: parts.join('-') };
}

function storageClassOf(object: unknown): Use[] {
  return [
    ...named(object, { StorageClass: ['spec.storageClassName'] }),
    ...annotated(object, 'volume.beta.kubernetes.io/storage-class', 'StorageClass'),
  ];
}

function annotated(object: unknown, key: string, kind: NamedKind): Use[] {
  const name = textAt(object, ['metadata', 'annotations', key]);
  return name ? [{ kind, name }] : [];
}

function named(root: unknown, paths: Paths): Use[] {
  return Object.entries(paths).flatMap(([kind, each]) =>
    valuesAt(root, each).flatMap((name) =>
      name && typeof name === 'string' ? { kind, name } : [],
    ),
  );
}

function referenced(root: unknown, paths: readonly string[]): Use[] {
  return valuesAt(root, paths).flatMap((reference) => {
    const field = (key: string): string | undefined => textAt(reference, [key]) || undefined;
    const name = field('name');
    if (!name || field('group') || field('apiGroup')) return [];
    return { kind: field('kind') ?? 'Secret', name, namespace: field('namespace') };
  });
}

function valuesAt(root: unknown, paths: readonly string[]): unknown[] {
  return paths.flatMap((path) =>
    follow(
      root,
      ensure(fieldsByPath, path, () => path.split('.')),
      0,
    ),
  );
}

const fieldsByPath = new Map<string, readonly string[]>();

function follow(value: unknown, fields: readonly string[], depth: number): unknown[] {
  const field = fields[depth];
  if (value === undefined) return [];
  if (field === undefined) return [value];
  if (field !== '*') return follow(valueAt(value, [field]), fields, depth + 1);
  return listAt(value, []).flatMap((item) => follow(item, fields, depth + 1));
}
