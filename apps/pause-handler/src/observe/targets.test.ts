import { expect, test } from 'vitest';
import { BUILT_IN } from '../api/switches.ts';
import { findTargets } from './targets.ts';

const nothing = {
  attempt: (read) => read(),
  resource: () => ({ namespaced: true }),
  lookup: () => [],
  list: () => [],
};
const policy = {
  kind: 'PausePolicy',
  metadata: { namespace: 'a', name: 'fleet' },
  spec: {
    source: { kind: 'Cluster', selector: {} },
    targets: [{ apiVersion: 'batch/v1', kind: 'CronJob' }],
  },
};

test.for([
  [5000, undefined],
  [5001, 'TooManySources'],
])('a fleet of %i has the problem %s', ([length, reason]) => {
  const sources = Array.from({ length }, (_, at) => ({ clusterName: `c${at}` }));
  const { kinds } = findTargets(nothing, { policy, sources, namespaces: ['a'] }, BUILT_IN);
  expect(kinds[0].problem?.reason).toBe(reason);
});
