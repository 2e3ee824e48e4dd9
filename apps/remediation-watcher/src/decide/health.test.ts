import { timestamp } from '@deckhands/kit';
import { expect, test } from 'vitest';
import { MINUTE, START, Simulation } from '../../test/simulation.ts';

const rule = (type, status, duration) => ({ type, status, duration });
const give = (sim, conditions) => {
  sim.nodes.get('n1').status = {
    conditions: conditions.map(([type, status, since]) => ({
      type,
      status,
      lastTransitionTime: since && timestamp(since),
    })),
  };
  return sim.settle();
};

test('a node is pending until strictly past its duration: not healthy, and not listed', () => {
  const sim = new Simulation().ready('False', ['n1']).wait(5 * MINUTE);
  expect(sim.status).toMatchObject({ healthyNodes: 4, unhealthyNodes: undefined });
  expect(sim.events('n1')).toMatch(/RemediationPending .*Ready=False.* until 2030-01-01T00:05:00Z/);
  expect(sim.wait(1).running).toEqual(['n1:reboot']);
});

test('any expired condition wins, and the soonest of the rest sets the wake-up', () => {
  const unhealthyConditions = [rule('A', 'True', '10m'), rule('B', 'True', '2m')];
  const sim = new Simulation({ unhealthyConditions });
  expect(
    give(sim, [
      ['A', 'True', START],
      ['B', 'True', START],
    ]).decision.wakeAt,
  ).toBe(START + 2 * MINUTE + 1);
  expect(
    give(sim, [
      ['A', 'True', START],
      ['B', 'True', START - 3 * MINUTE],
    ]).running,
  ).toHaveLength(1);
});

test('an absent condition never matches', () => {
  expect(give(new Simulation(), []).status.healthyNodes).toBe(5);
});

test('a condition with no time counts from when it was first seen', () => {
  const sim = give(new Simulation(), [['Ready', 'False']]);
  expect(
    sim
      .wait(MINUTE)
      .settle()
      .wait(4 * MINUTE).running,
  ).toEqual([]);
  expect(sim.wait(1).running).toEqual(['n1:reboot']);
});

test('a node that alternates between unhealthy states is unhealthy throughout', () => {
  const sim = new Simulation();
  for (const status of ['False', 'Unknown', 'False', 'Unknown', 'False'])
    sim.ready(status, ['n1']).wait(MINUTE);
  expect(sim.running).toEqual([]);
  expect(sim.wait(1).running).toEqual(['n1:reboot']);
});

test.each([
  ['was seen', (sim) => sim.recover('n1').ready('Unknown', ['n1'])],
  ['may have been missed', (sim) => sim.breakWatch().ready('False', ['n1'])],
])('the clock starts again after a recovery that %s', (_, interrupt) => {
  const sim = interrupt(new Simulation().ready('False', ['n1']).wait(4 * MINUTE));
  expect(sim.wait(5 * MINUTE).running).toEqual([]);
  expect(sim.wait(1).running).toEqual(['n1:reboot']);
});

test("time in a tolerated state does not use up a stricter state's duration", () => {
  const unhealthyConditions = [rule('DiskPressure', 'True', '1h'), rule('Ready', 'False', '5m')];
  const sim = give(new Simulation({ unhealthyConditions }), [['DiskPressure', 'True', START]]).wait(
    30 * MINUTE,
  );
  give(sim, [
    ['DiskPressure', 'True', START],
    ['Ready', 'False', sim.now],
  ]);
  expect(sim.wait(5 * MINUTE).running).toEqual([]);
  expect(sim.wait(1).running).toEqual(['n1:reboot']);
});

test('a new node does not inherit the unhealthy period of the one whose name it took', () => {
  const sim = new Simulation().ready('False', ['n1']).wait(4 * MINUTE);
  sim.nodes.get('n1').metadata.uid = 'new';
  expect(sim.ready('Unknown', ['n1']).wait(5 * MINUTE).running).toEqual([]);
});

test('a Terminating node is left to the MachineHealthCheck for that, if there is one', () => {
  const conditions = [
    ['Ready', 'False', START - 6 * MINUTE],
    ['Terminating', 'True', START],
  ];
  const sim = new Simulation();
  sim.platform = { handlesTermination: true };
  expect(give(sim, conditions).status.healthyNodes).toBe(5);
  expect(give(new Simulation(), conditions).running).toEqual(['n1:reboot']);
});

test('a restamp that the watch has seen does not start the clock again', () => {
  const sim = new Simulation();
  for (let minute = 0; minute < 5; minute++) sim.ready('False', ['n1']).wait(MINUTE);
  expect(sim.running).toEqual([]);
  expect(sim.wait(1).running).toEqual(['n1:reboot']);
});
