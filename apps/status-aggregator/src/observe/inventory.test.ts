import { expect, test } from 'vitest';
import { inventoryOf } from './inventory.ts';

const of = (kind: string, spec: object, status: object) =>
  inventoryOf({
    apiVersion: '',
    kind,
    metadata: { name: 'a', namespace: 'home' },
    spec,
    status,
  } as any);
const flux = (...ids: string[]) => ({ inventory: { entries: ids.map((id) => ({ id, v: 'v1' })) } });

test("Flux's ids give the group, the scope and a role's colons", () => {
  const status = flux('shop_web__Service', '_system__a_b_rbac.authorization.k8s.io_ClusterRole');
  expect(of('Kustomization', {}, status)).toMatchObject({
    entries: [
      { apiVersion: 'v1', kind: 'Service', namespace: 'shop', name: 'web' },
      { apiVersion: 'rbac.authorization.k8s.io/v1', namespace: undefined, name: 'system:a_b' },
    ],
  });
  expect(of('Kustomization', {}, flux('shop_web__Service', 'web'))).toEqual({ is: 'malformed' });
});

test("a HelmRelease with no inventory leads to Helm's record", () => {
  const status = { history: [{ name: 'shop-a' }], storageNamespace: 'store' };
  expect(of('HelmRelease', {}, status)).toEqual({
    is: 'in-helm',
    release: { namespace: 'store', name: 'shop-a' },
  });
  expect(of('HelmRelease', {}, { ...status, ...flux() })).toEqual({ is: 'here', entries: [] });
});

test("an Application's hooks, and what it is about to prune, are left out", () => {
  const web = { group: 'apps', version: 'v1', kind: 'Deployment', namespace: 'shop', name: 'web' };
  const resources = [web, { ...web, hook: true }, { ...web, requiresPruning: true }];
  for (const destination of [
    { server: 'https://kubernetes.default.svc' },
    { name: 'in-cluster' },
  ]) {
    expect(of('Application', { destination }, { resources })).toEqual({
      is: 'here',
      entries: [{ apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'web' }],
    });
  }
});

test.each([
  ['Kustomization', { kubeConfig: { secretRef: { name: 'edge' } } }],
  ['Application', { destination: { name: 'edge' } }],
  ['Application', { destination: { server: 'https://kubernetes.default.svc.example.com' } }],
])('a %s with %j lists nothing of this cluster', (kind, spec) => {
  expect(of(kind, spec, flux('shop_web__Service'))).toEqual({ is: 'remote' });
});
