import { expect, test } from 'vitest';
import { judgeRedundancy } from './redundancy.ts';

const now = new Date('2026-01-01T12:00:00Z');
const minutesAgo = (minutes: number) => new Date(now.getTime() - minutes * 60_000).toISOString();
const STATES = { h: 'healthy', u: 'unhealthy', j: 'joining', l: 'leaving' };
const MACHINES = {
  m: {},
  '+': { hasJoined: false, createdAt: minutesAgo(5) },
  '!': { hasJoined: false, createdAt: minutesAgo(20) },
  '-': { metadata: { deletionTimestamp: minutesAgo(5) } },
};

/** A letter for each instance's target, a dot for none, and a sign for each instance's Machine. */
function judge(targets: string, machines: string, desiredReplicas?: number, isRollingOut = false) {
  const controlPlane: any = {
    desiredReplicas,
    isRollingOut,
    machines: machines.split('').map((sign, index) => ({
      metadata: {},
      instance: `i-${index}`,
      zone: 'z',
      hasJoined: true,
      ...MACHINES[sign],
    })),
  };
  const all = targets
    .split('')
    .flatMap((letter, index) =>
      letter === '.' ? [] : { id: `i-${index}`, state: STATES[letter] },
    );
  return judgeRedundancy(all, controlPlane, now);
}

test.each([
  ['hhh.', 'mmm+'],
  ['hhhu', 'mmm+'],
  ['hhhj', 'mmmm'],
  ['lhhh', '-mmm'],
  ['uhhh', '-mmm'],
  // With no surge.
  ['lhh', '-mm'],
  ['hh.', 'mm+'],
  ['hhu', 'mm+'],
])('a routine rollout is never short and names nobody: %s, %s', (targets, machines) => {
  const { healthy, wanted, faults } = judge(targets, machines, 3, true);
  expect([healthy >= wanted, faults]).toEqual([true, []]);
});

test.each([
  ['huu', '', undefined, false, 3, ['Unhealthy: i-1, i-2']],
  ['hu', '', undefined, false, 2, ['Unhealthy: i-1']],
  ['hhhu', '', undefined, false, 3, ['Unhealthy: i-3']],
  ['hhuu', '', undefined, false, 3, ['Unhealthy: i-2, i-3']],
  ['h..', 'mmm', undefined, false, 3, ['Not registered: i-1 in z, i-2 in z']],
  ['hl.', 'mm', 3, false, 3, ['Not registered: i-1 in z']],
  ['h', '', 3, false, 3, []],
  // An old member fails during a rollout.
  ['hhuu', 'mmm+', 3, true, 3, ['Unhealthy: i-2 in z']],
  // The new one is stuck, or replaces a failed one.
  ['hhu', 'mm!', 3, true, 3, ['Unhealthy: i-2 in z']],
  ['hhu', 'mm+', 3, false, 3, ['Unhealthy: i-2 in z']],
  // It is the workers that are being rolled out.
  ['hh', 'mm', 3, true, 3, []],
])(
  '%s with Machines %j of %s (rolling out: %s) wants %i',
  (targets, machines, desired, isRollingOut, wanted, faults) => {
    expect(judge(targets, machines, desired, isRollingOut)).toMatchObject({ wanted, faults });
  },
);

test("a run is due when a rollout's excuse ends", () => {
  expect(judge('hhu', 'mm+', 3, true).recheckAt).toBe(Date.parse(minutesAgo(-15)));
  expect(judge('hhh', 'mmm', 3, true).recheckAt).toBeUndefined();
});

test('Machines are not missed behind a load balancer whose targets are addresses', () => {
  const controlPlane: any = { machines: [{ metadata: {}, instance: 'i-0', hasJoined: true }] };
  expect(judgeRedundancy([{ id: '10.0.0.1', state: 'healthy' }], controlPlane, now)).toMatchObject({
    wanted: 1,
    faults: [],
  });
});
