import { expect, test } from 'vitest';
import { whyEtcdNeeds } from './control-plane.ts';

const budget = (disruptionsAllowed) => ({
  metadata: { name: 'etcd-guard' },
  spec: { selector: { matchLabels: { app: 'guard' } } },
  status: { disruptionsAllowed },
});
const pod = (status, app = 'guard') => ({
  metadata: { name: 'guard-1', labels: { app } },
  status: { conditions: status && [{ type: 'Ready', status }] },
});

test.each([
  ['a disruption is allowed', [budget(1)], [pod('True')]],
  ['its guard is not ready', [budget(0)], [pod('False')]],
  ['its guard has never been ready', [budget(0)], [pod()]],
  ['it has no guard', [budget(0)], [pod('True', 'etcd')]],
])('etcd can spare a node when %s', (_, budgets, pods) => {
  expect(whyEtcdNeeds(budgets, pods)).toBeUndefined();
});

test.each([
  ['its guard is ready', [budget(0)], [pod('True')], 'would lose its quorum'],
  ['its guard may be ready', [budget(0)], [pod('Unknown')], 'would lose its quorum'],
  ['there is no budget', [], [], 'has 0 PodDisruptionBudgets'],
  ['there are two', [budget(1), budget(1)], [], 'has 2 PodDisruptionBudgets'],
])('etcd cannot spare a node when %s', (_, budgets, pods, why) => {
  expect(whyEtcdNeeds(budgets, pods)).toContain(why);
});
