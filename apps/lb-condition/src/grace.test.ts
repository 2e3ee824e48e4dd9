import { expect, test } from 'vitest';
import { duringOutage } from './grace.ts';
import { unknown } from './verdict.ts';

const doubt = unknown('Throttled', 'AWS is throttling requests');
const said = (current: string, isDeleting: boolean, isPastGrace: boolean) => {
  const [type, status, reason] = current.split(' ');
  const condition = type ? { type, status: status as 'True', reason } : undefined;
  return duringOutage(condition, { doubt, isDeleting, isPastGrace })?.reason ?? 'kept';
};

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
