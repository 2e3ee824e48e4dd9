import { expect, test } from 'vitest';
import { anObject } from '../../test/samples.ts';
import { namesUsedBy, POD_FIELDS } from './references.ts';

const usedBy = (kind: string, rest: object, metadata = {}) =>
  namesUsedBy(anObject('web', { namespace: 'app', ...metadata }, { kind, ...rest })).filter(
    (name) => name !== 'ServiceAccount app/default',
  );
const at = (path: string, leaf: unknown): any =>
  path.split('.').reduceRight((value, key) => (key === '*' ? [{}, value] : { [key]: value }), leaf);
const template = { spec: { imagePullSecrets: [{ name: 'x' }] } };

test.for(Object.entries(POD_FIELDS).flatMap(([kind, paths]) => paths.map((path) => [kind, path])))(
  'a Pod names a %s in %s',
  ([kind, path]) => {
    const name = kind!.endsWith('Class') ? 'x' : 'app/x';
    expect(usedBy('Pod', at(`spec.${path}`, 'x'))).toContain(`${kind} ${name}`);
  },
);

test('a template with no account uses the default one', () => {
  const deployment = anObject('web', { namespace: 'app' }, { kind: 'Deployment', spec: {} });
  expect(namesUsedBy(deployment)).toEqual(['ServiceAccount app/default']);
});

const condition = (type: string, status: string) => ({ conditions: [{ type, status }] });
const owned = { ownerReferences: [{ controller: true }] };
test.for([
  ['a running Pod', 'Pod', { ...template, status: { phase: 'Running' } }, {}, 1],
  ['a Pod that succeeded', 'Pod', { ...template, status: { phase: 'Succeeded' } }, {}, 0],
  ['a Pod that failed', 'Pod', { ...template, status: { phase: 'Failed' } }, {}, 0],
  ['a complete Job', 'Job', { spec: { template }, status: condition('Complete', 'True') }, {}, 0],
  ['a failed Job', 'Job', { spec: { template }, status: condition('Failed', 'True') }, {}, 0],
  ['a suspended Job', 'Job', { spec: { template }, status: condition('Suspended', 'True') }, {}, 1],
  ['an old ReplicaSet', 'ReplicaSet', { spec: { template, replicas: 0 } }, owned, 0],
  ['a ReplicaSet with replicas', 'ReplicaSet', { spec: { template, replicas: 1 } }, owned, 1],
  ['an unowned ReplicaSet at zero', 'ReplicaSet', { spec: { template, replicas: 0 } }, {}, 1],
  ['a Deployment at zero', 'Deployment', { spec: { template, replicas: 0 } }, {}, 1],
] as const)('what %s holds', ([, kind, rest, metadata, count]) => {
  expect(usedBy(kind, rest, metadata)).toHaveLength(count);
});

test('a StatefulSet needs the claims of its present ordinals, and their class', () => {
  const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: { storageClassName: 'ssd' } }];
  const spec = { replicas: 2, ordinals: { start: 3 }, volumeClaimTemplates };
  expect(usedBy('StatefulSet', { spec })).toEqual([
    'StorageClass ssd',
    'PersistentVolumeClaim app/data-web-3',
    'PersistentVolumeClaim app/data-web-4',
  ]);
  expect(usedBy('StatefulSet', { spec: { ...spec, replicas: 2 ** 31 - 1 } })).toHaveLength(10_001);
});

test('a Pod needs the claim of an ephemeral volume', () => {
  const spec = { volumes: [{ name: 'tmp', ephemeral: {} }] };
  expect(usedBy('Pod', { spec })).toEqual(['PersistentVolumeClaim app/web-tmp']);
});

test.for([
  ['Ingress', 'kubernetes.io/ingress.class', 'IngressClass x'],
  ['PersistentVolumeClaim', 'volume.beta.kubernetes.io/storage-class', 'StorageClass x'],
])('an older %s names its class in %s', ([kind, key, used]) => {
  expect(usedBy(kind!, {}, { annotations: { [key!]: 'x' } })).toEqual([used]);
});

test.for([
  ['Ingress', 'defaultBackend.resource'],
  ['Ingress', 'rules.*.http.paths.*.backend.resource'],
  ['Gateway', 'listeners.*.tls.certificateRefs.*'],
  ['Gateway', 'listeners.*.tls.frontendValidation.caCertificateRefs.*'],
  ['Gateway', 'tls.frontend.default.validation.caCertificateRefs.*'],
  ['Gateway', 'tls.frontend.perPort.*.tls.validation.caCertificateRefs.*'],
  ['Gateway', 'tls.backend.clientCertificateRef'],
  ['Gateway', 'backendTLS.clientCertificateRef'],
  ['Gateway', 'infrastructure.parametersRef'],
])("%s names a core object, and not another group's, in %s", ([kind, path]) => {
  const used = (group: string) =>
    usedBy(kind!, at(`spec.${path}`, { group, kind: 'ConfigMap', name: 'x' }));
  expect([used(''), used('example.com')]).toEqual([['ConfigMap app/x'], []]);
});
