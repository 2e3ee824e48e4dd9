import { timestamp } from '@deckhands/kit';
import { expect, test } from 'vitest';
import { checkWith, MINUTE, START } from '../../test/simulation.ts';
import { EXCLUDE, OBSERVE_ONLY } from '../api/names.ts';
import { TERMINATION } from '../api/node-action.ts';
import { policyOf } from '../observe/policy.ts';
import { drainOf, whyNotToAct } from './node-action.ts';

const nodeWith = (metadata = {}, ready = 'False') => ({
  metadata: {
    creationTimestamp: timestamp(START - MINUTE),
    finalizers: [TERMINATION],
    ...metadata,
  },
  status: { conditions: [{ type: 'Ready', status: ready }] },
});
const verdictOn = (changes): string | undefined => {
  const usual: any = {
    spec: { action: 'Delete' },
    createdAt: START,
    check: 'workers',
    policy: policyOf(checkWith()),
    found: nodeWith(),
  };
  const result = whyNotToAct({ ...usual, ...changes });
  return result && `${result.status} ${result.reason}: ${result.message}`;
};

test.each([
  [{ timedOutAt: START }, /^false TimedOut/],
  [{ found: nodeWith({ creationTimestamp: timestamp(START + 1000) }) }, /^false NodeReplaced/],
  [{ found: nodeWith({ finalizers: ['example.com/other'] }) }, /^false MachineWouldSurvive/],
  [{ found: undefined }, /^true NodeDeleted/],
  [{ found: undefined, spec: { action: 'Drain' } }, /^false NodeNotFound/],
  [{ found: nodeWith({}, 'True') }, /^Unknown Held.*healthy/],
  [{ found: nodeWith({ labels: { [EXCLUDE]: 'true' } }) }, /Held.*excluded/],
  [{ policy: policyOf(checkWith({ pauseRequests: ['x'] })) }, /Held.*paused/],
  [{ policy: policyOf(checkWith({}, { [OBSERVE_ONLY]: 'true' })) }, /Held.*observes/],
  [
    { policy: policyOf(checkWith({ selector: { matchLabels: { a: 'b' } } })) },
    /Held.*not selected/,
  ],
  [{ policy: undefined }, /Held.*no check/],
  [{ policy: undefined, check: undefined, isOrphan: true }, /Held.*no check/],
])('an action leaves its node alone: case %#', (changes, verdict) => {
  expect(verdictOn(changes)).toMatch(verdict);
});

test('an action goes ahead on an unhealthy node, and one made by hand on any', () => {
  expect(verdictOn({})).toBeUndefined();
  expect(
    verdictOn({ check: undefined, policy: undefined, found: nodeWith({}, 'True') }),
  ).toBeUndefined();
});

const stopping = (inMs) => ({ metadata: { deletionTimestamp: timestamp(START + inMs) } });

test.each([
  ['a static pod', 'Drain', { isMirror: true, controllerKind: 'Node' }, 'ignored'],
  [
    'an ended pod, whatever it has',
    'Drain',
    { hasEnded: true, hasEmptyDir: true, controllerKind: undefined },
    'evicted',
  ],
  ['a pod within its grace period', 'Delete', stopping(MINUTE), 'awaited'],
  ['a pod past its grace period', 'Drain', stopping(-MINUTE), 'awaited'],
  ['a pod past its grace period', 'Delete', stopping(-MINUTE), 'ignored'],
  ['a pod with no controller', 'Delete', { controllerKind: undefined }, 'awaited'],
])('what becomes of %s under %s', (_, action, fields, fate) => {
  const pod: any = { metadata: {}, controllerKind: 'ReplicaSet', ...fields };
  const { toEvict, blocking } = drainOf({ action } as any, [pod], START);
  expect(toEvict[0] ? 'evicted' : blocking[0] ? 'awaited' : 'ignored').toBe(fate);
});

test('a pod is called stuck only once a working kubelet would have confirmed its end', () => {
  const pods: any = [stopping(-5000), stopping(-MINUTE)];
  expect(drainOf({ action: 'Drain' } as any, pods, START).blocking).toMatchObject([
    { reason: 'it is terminating' },
    { reason: 'it is still terminating after its grace period' },
  ]);
});
