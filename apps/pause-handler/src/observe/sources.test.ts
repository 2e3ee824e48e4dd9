import { Unavailable } from '@deckhands/kit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdsOf, RECORD_ANNOTATION } from '../api/record.ts';
import { parseSourceId } from '../api/source.ts';
import { factsOf, judge } from './sources.ts';

const PAUSED = 'cluster.x-k8s.io/paused';
const MOVING = { 'clusterctl.cluster.x-k8s.io/delete-for-move': '' };
const ref = { kind: { group: 'cluster.x-k8s.io', kind: 'MachinePool' }, namespace: 'n', name: 'a' };
const facts = (kind, annotations, spec) =>
  factsOf({
    apiVersion: 'cluster.x-k8s.io/v1beta2',
    kind,
    metadata: { name: 'a', namespace: 'n', annotations },
    spec,
  });
const pool = (annotations) => facts('MachinePool', annotations, { clusterName: 'a' });
const cluster = (paused, annotations) => facts('Cluster', annotations, { paused });
const held = (value, previous, cause = 'spec.paused') => ({
  [PAUSED]: value,
  'deckhands.dev/pause-record': JSON.stringify({
    version: 1,
    path: ['metadata', 'annotations', PAUSED],
    written: 'true',
    previous,
    holders: [{ policy: 'a', cause, since: '2026-01-01T00:00:00Z' }],
  }),
});
const heldCluster = (cause) =>
  cluster(true, {
    [RECORD_ANNOTATION]: JSON.stringify({
      version: 1,
      path: ['spec', 'paused'],
      written: true,
      holders: [{ policy: 'a', cause, since: '2026-01-01T00:00:00Z' }],
    }),
  });
const damaged = { [PAUSED]: 'true', [RECORD_ANNOTATION]: '{' };
const forbidden = new Unavailable('Forbidden', 'no');

test.for([
  ['a paused Cluster', 'Paused', pool(), cluster(true)],
  ['a running Cluster', 'Running', pool(), cluster()],
  ['a Cluster that a window holds', 'Paused', pool(), heldCluster('spec.windows')],
  [
    'a Cluster that is held for a source',
    'Running',
    pool(),
    heldCluster('Cluster.cluster.x-k8s.io/n/a'),
  ],
  ['our annotation', 'Running', pool(held('true')), cluster()],
  ['an annotation from before our hold', 'Paused', pool(held('true', 'true')), cluster()],
  ['an annotation written over ours', 'Paused', pool(held('mine')), cluster()],
  ['an annotation and an unreadable Cluster', 'Paused', pool({ [PAUSED]: '' }), forbidden],
  ['an annotation and a damaged record', 'Unreadable', pool(damaged), cluster()],
  ['the same, and a paused Cluster', 'Paused', pool(damaged), cluster(true)],
  ['a Cluster whose own record is damaged', 'Running', pool(), cluster(false, damaged)],
  ['an unreadable Cluster', 'Unreadable', pool(), forbidden],
  ['a missing Cluster', 'NotFound', pool(), undefined],
  ['no link to a Cluster', 'NotFound', facts('MachinePool'), undefined],
  ['annotations that a move has wiped', 'NotFound', pool(MOVING), cluster()],
  ['a Cluster that is being moved', 'NotFound', pool(), cluster(true, MOVING)],
])('a source with %s is %s', ([, state, own, ofCluster]) => {
  expect(judge(ref, own, ofCluster).state).toBe(state);
});

test.for([
  ['spec.paused is neither true nor false', { name: 'a', namespace: 'n' }],
  ['it is cluster-scoped', { name: 'a' }],
])('a source is not read as running when %s', ([message, metadata]) => {
  const spec = { paused: 'true' };
  const object = { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster', metadata, spec };
  expect(() => factsOf(object)).toThrow(message);
});

test("any source's id is accepted in a record, and leads back to it", () => {
  const label = fc.stringMatching(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/, { size: 'max' });
  const below = (...last) =>
    fc.array(label, { maxLength: 3 }).map((labels) => [...labels, ...last].join('.'));
  const kind = fc.record({
    group: below('cluster.x-k8s.io'),
    kind: fc.stringMatching(/^[A-Z][-A-Za-z0-9]{0,62}$/),
  });
  fc.assert(
    fc.property(fc.record({ kind, namespace: label, name: below('a') }), (source) => {
      const { id } = judge(source, undefined, undefined);
      const [holder] = holdsOf({
        apiVersion: 'a.b/v1',
        kind: 'Thing',
        metadata: { annotations: held('true', undefined, id) },
      });
      expect(parseSourceId(holder.cause)).toEqual(source);
    }),
  );
});
