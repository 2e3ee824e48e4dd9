import { expect, test } from 'vitest';
import { checkSpec } from './check-spec.ts';

const prod = { kind: 'Cluster', name: 'prod', namespace: 'a' };
const bad = { matchLabels: { 'a=b,c': 'd' } };

test.for([
  ['spec.source: give either', { source: { kind: 'Cluster' } }],
  ['spec.source: give either', { source: { ...prod, selector: {} } }],
  ['spec.source: it must be a Cluster API kind', { source: { ...prod, apiVersion: 'v1' } }],
  ['spec.source: name and namespace', { source: { kind: 'Cluster', name: 'prod' } }],
  ['spec.source.selector: "a=b,c"', { source: { kind: 'Cluster', selector: bad } }],
  ['spec.namespaceSelector: "a=b,c"', { namespaceSelector: bad }],
  ['spec.targets.0: give at most one', { targets: [{ names: ['a'], selector: {} }] }],
  ['spec.targets.0: without a source', { targets: [{}] }],
])('a spec that got past the server is refused with %j', ([message, spec]) => {
  expect(() => checkSpec({ metadata: {}, spec: { targets: [], ...spec } })).toThrow(message);
});
