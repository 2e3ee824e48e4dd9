import { expect, test } from 'vitest';
import { generatedEksName, generatedName } from './names.ts';

test.each([
  ['default-my.cluster', 'default-my-cluster-apiserver'],
  ['a'.repeat(22), `${'a'.repeat(22)}-apiserver`],
  ['a'.repeat(23), 'szd6efp4kl6b1dz5r0exswc00cfu-k8s'],
  ['anotherverylongtoolongname', 't8gnrbbifaaf5d0k4xmwui3xwvip-k8s'],
  ['org-acme-production-eu-west-1', '61keknvs2gfpawjskknql7ubl1zh-k8s'],
  ['prod.eu-west-1.example.com', '3ltegc9e2e0mty7ss69826wki6ob-k8s'],
])('CAPA names the classic load balancer of %s %s', (cluster, name) => {
  expect(generatedName('classic', 'ignored', cluster)).toBe(name);
});

test('a name in the newer API begins with the namespace', () => {
  expect(generatedName('v2', 'default', 'my.cluster')).toBe('default-my-cluster-apiserver');
  expect(generatedName('v2', 'org-acme', 'production-eu-west-1')).toBe(
    '61keknvs2gfpawjskknql7ubl1zh-k8s',
  );
});

test('an EKS name is hashed from 100 characters on', () => {
  expect(generatedEksName('default', 'my.cluster')).toBe('default_my_cluster');
  expect(generatedEksName('ns', 'a'.repeat(96))).toHaveLength(99);
  expect(generatedEksName('ns', 'a'.repeat(97))).toBe('capa_t33vzu07dj5l2ranldqvlrnx2rk');
});
