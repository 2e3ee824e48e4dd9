import { expect, test } from 'vitest';
import { ladder, MINUTE, Simulation } from '../../test/simulation.ts';
import { MAX_ENTRIES } from '../api/record.ts';
import { continued, ended, glimpseOf } from './incident.ts';

/** Gives a function that adds what the last decision shows of n1. */
function follow(sim) {
  let incident;
  return () => {
    const { byNode, observed } = sim.decision;
    const glimpse = glimpseOf(byNode[0], observed.policy, sim.now);
    return (incident = incident ? continued(incident, glimpse, sim.now) : glimpse);
  };
}

test('an incident keeps its cause, each wait, and how each step ended', () => {
  const sim = new Simulation({
    ...ladder({ Drain: '2m', Reboot: '5m', Fence: '5m' }),
    pauseRequests: ['x'],
  });
  const look = follow(sim);
  for (const change of [
    () => sim.fail('n1'),
    () => sim.wait(MINUTE).edit({ pauseRequests: ['x', 'y'] }),
    () => sim.wait(MINUTE).edit({ pauseRequests: [] }),
    () => {
      sim.wait(2 * MINUTE + 1).objects[0].status = {
        conditions: [{ type: 'Succeeded', status: 'False' }],
      };
      sim.ready('Unknown', ['n1']);
    },
    () => sim.wait(MINUTE).report({ Succeeded: 'False' }),
  ]) {
    change();
    look();
  }
  expect(ended(look(), 'Recovered', sim.now + MINUTE)).toMatchObject({
    cause: 'Ready=False',
    startedAt: '2029-12-31T23:54:00Z',
    endedAt: '2030-01-01T00:06:00Z',
    waits: [
      { reason: 'Paused', startedAt: '2030-01-01T00:00:00Z', endedAt: '2030-01-01T00:02:00Z' },
    ],
    steps: [
      { template: 'drain', result: 'TimedOut', endedAt: '2030-01-01T00:04:00Z' },
      { template: 'reboot', result: 'Failed', endedAt: '2030-01-01T00:05:00Z' },
      { template: 'fence', result: 'Withdrawn', endedAt: '2030-01-01T00:06:00Z' },
    ],
  });
});

test('an incident whose wait keeps changing stays within its bound', () => {
  const sim = new Simulation({ minHealthy: 5 }).fail('n1');
  const look = follow(sim);
  for (let turn = 0; turn < 100; turn++) {
    sim.edit({ pauseRequests: turn % 2 ? [] : ['x'] });
    look();
  }
  expect(look().waits).toHaveLength(MAX_ENTRIES);
});
