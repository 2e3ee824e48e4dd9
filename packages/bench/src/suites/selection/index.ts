import type { Suite } from '../../suite.ts';
import { staged } from '../stage.ts';
import { CHECK_CRDS } from '../workloads/health-checks.ts';
import { POLICY_CRDS } from '../workloads/policies.ts';
import { crdsFor } from '../workloads/workload.ts';
import { cronJobsElsewhere, podsElsewhere } from './elsewhere.ts';
import { hangingWebhook } from './hanging-webhook.ts';
import { manyChecks, manyGuards } from './neighbours.ts';
import { busyFleet, manyPolicies } from './policies.ts';

const APPS = ['pause-handler', 'status-aggregator', 'hub-finalizer', 'remediation-watcher'];
const CASES = [
  cronJobsElsewhere,
  podsElsewhere,
  manyPolicies,
  manyGuards,
  manyChecks,
  busyFleet,
  hangingWebhook,
];

/** Whether cost follows what users select, and not the cluster or their neighbours. */
export const selection: Suite = {
  name: 'selection',
  description: 'The cost of a small selection beside its target, by objects elsewhere',
  sizes: [10_000],
  tinySize: 10,
  crds: () => crdsFor(APPS, [...POLICY_CRDS, ...CHECK_CRDS]),
  run: staged(async (stage) => {
    for (const measure of CASES) await measure(stage);
  }),
};
