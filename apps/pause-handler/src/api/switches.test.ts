import { expect, test } from 'vitest';
import { ASO, BUILT_IN, switchFor } from './switches.ts';

const find = (group, kind) => switchFor(BUILT_IN, { group, kind });

test('a group is matched by whole labels, and a kind by its name', () => {
  expect(find('network.azure.com', 'NatGateway')).toBe(ASO);
  expect(find('network.azure.upbound.io', 'NATGateway').path).toContain('crossplane.io/paused');
  expect(find('notazure.com', 'NatGateway')).toBeUndefined();
  expect(find('batch', 'Job')).toBeUndefined();
});

const ready = (status, observedGeneration) => ({
  observedGeneration,
  conditions: [{ type: 'Ready', status }],
});
const paused = (status) => ({ conditions: [{ type: 'Paused', status }] });
const synced = (reason) => ({ conditions: [{ type: 'Synced', status: 'False', reason }] });

test.for([
  ['kustomize.toolkit.fluxcd.io', 'Kustomization', ready('True', 1), false],
  ['kustomize.toolkit.fluxcd.io', 'Kustomization', ready('Unknown', 1), false],
  ['kustomize.toolkit.fluxcd.io', 'Kustomization', ready('True', 2), true],
  ['kustomize.toolkit.fluxcd.io', 'Kustomization', ready('False', 1), true],
  ['helm.toolkit.fluxcd.io', 'HelmRelease', ready('False', 1), false],
  ['s3.aws.upbound.io', 'Bucket', synced('ReconcileError'), false],
  ['keda.sh', 'ScaledJob', paused('False'), false],
  ['remediation.medik8s.io', 'NodeHealthCheck', { phase: 'Disabled' }, true],
  ['remediation.medik8s.io', 'NodeHealthCheck', { phase: 'Remediating' }, false],
  ['cluster.x-k8s.io', 'MachinePool', paused('False'), false],
  ['cluster.x-k8s.io', 'MachinePool', { v1beta2: paused('False') }, false],
  ['cluster.x-k8s.io', 'MachinePool', paused('True'), true],
])('%s %s with the status %j has acknowledged: %s', ([group, kind, status, expected]) => {
  const awaited = find(group, kind).awaited({ metadata: { generation: 2 }, status });
  expect(awaited === undefined).toBe(expected);
});
