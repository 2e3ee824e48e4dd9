import { expect, test } from 'vitest';
import { FINALIZER } from '../api/kinds.ts';
import { keepsCondition, outageConditions } from './grace.ts';

function awsCluster(current: string, isDeleting: boolean, isExternal = true): any {
  const [type, status, reason] = current.split(' ');
  const metadata = {
    annotations: isExternal ? { 'cluster.x-k8s.io/managed-by': '' } : {},
    finalizers: [FINALIZER],
    deletionTimestamp: isDeleting ? '2026-01-01T00:00:00Z' : undefined,
  };
  return { metadata, status: { conditions: type ? [{ type, status, reason }] : [] } };
}

const problem = { reason: 'Throttled', message: 'AWS is throttling requests' };
const said = (current: string, isDeleting: boolean, isPastGrace: boolean) =>
  outageConditions(awsCluster(current, isDeleting), {
    problem,
    graceLeftMs: isPastGrace ? 0 : 1,
  }).find(({ type }) => type === (current.split(' ')[0] || 'LoadBalancerHealthy'))?.reason ??
  'kept';

test.each([
  ['', false, 'Throttled', 'Throttled'],
  ['LoadBalancerHealthy Unknown Timeout', false, 'Throttled', 'Throttled'],
  ['LoadBalancerHealthy True AsExpected', false, 'kept', 'Throttled'],
  ['LoadBalancerReady False Deleted', false, 'Throttled', 'Throttled'],
  ['LoadBalancerReady True', true, 'Deleting', 'Throttled'],
  ['LoadBalancerReady False Deleting', true, 'kept', 'Throttled'],
  ['LoadBalancerReady False Deleted', true, 'kept', 'kept'],
  ['LoadBalancersReleased False ResourcesRemain', true, 'kept', 'Throttled'],
  ['LoadBalancersReleased True AsExpected', true, 'kept', 'kept'],
])(
  '"%s" (deleting: %s) is %s within the grace period, and %s after it',
  (current, isDeleting, within, after) => {
    expect([said(current, isDeleting, false), said(current, isDeleting, true)]).toEqual([
      within,
      after,
    ]);
  },
);

test.each([
  ['LoadBalancerReady True', false, false, true],
  ['LoadBalancerReady True', true, false, true],
  ['LoadBalancerReady True', false, true, false],
  ['LoadBalancerReady True', true, true, false],
  ['LoadBalancerReady False Deleting', true, true, true],
  ['LoadBalancerHealthy True AsExpected', true, false, false],
  ['LoadBalancerHealthy False Deleted', true, false, true],
  ['LoadBalancersReleased True AsExpected', true, false, true],
  ['LoadBalancersReleased True AsExpected', false, false, false],
])(
  'after a failed run, "%s" (deleting: %s, external: %s) is kept: %s',
  (current, isDeleting, isExternal, isKept) => {
    const type: any = current.split(' ')[0];
    expect(keepsCondition(type, awsCluster(current, isDeleting, isExternal))).toBe(isKept);
  },
);
