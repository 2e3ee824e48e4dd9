import { expect, test } from 'vitest';
import { survey } from './survey.ts';
import { BUILT_IN } from './switches.ts';

const nothing = {
  attempt: (read) => read(),
  resource: () => ({ namespaced: true }),
  lookup: () => [],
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
  expect(survey(nothing, policy, sources, BUILT_IN).kinds[0].problem?.reason).toBe(reason);
});
