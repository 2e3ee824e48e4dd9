import { expect, test } from 'vitest';
import { ladder, MINUTE, SECOND, Simulation } from '../../test/simulation.ts';

const three = () => ladder({ Reboot: '1m', Fence: '5m', Replace: '2m' });

test('steps run by order, each for its own timeout, and then nothing is retried', () => {
  const spec = three();
  spec.escalatingRemediations.reverse();
  const sim = new Simulation(spec).fail('n1');
  expect(sim.wait(MINUTE).running).toEqual(['n1:reboot']);
  expect(sim.wait(1).running).toEqual(['n1:reboot!', 'n1:fence']);
  expect(sim.wait(5 * MINUTE - 1).running).toHaveLength(2);
  expect(sim.wait(1).running).toEqual(['n1:reboot!', 'n1:fence!', 'n1:replace']);
  expect(sim.wait(600 * MINUTE).running).toEqual(['n1:reboot!', 'n1:fence!', 'n1:replace!']);
  expect(sim.events('n1')).toContain('Warning NoTemplateLeft');
  expect(sim.status.unhealthyNodes[0].remediations.map(({ timedOut }) => timedOut)).toEqual([
    '2030-01-01T00:01:00Z',
    '2030-01-01T00:06:00Z',
    '2030-01-01T00:08:00Z',
  ]);
  expect(sim.recover('n1').running).toEqual([]);
});

test("three steps of one kind all run, and each step's lease has that step's length", () => {
  const sim = new Simulation(ladder({ A: '1m', B: '5m', C: '2m' }, 'Fence'), {
    generatesNames: true,
  });
  const leaseSeconds = () => sim.leases.get('n1').spec.leaseDurationSeconds;
  sim.fail('n1');
  expect(leaseSeconds()).toBe(120);
  sim.wait(MINUTE + 1);
  expect(leaseSeconds()).toBe(360);
  expect(sim.wait(5 * MINUTE).running).toEqual(['n1:a!', 'n1:b!', 'n1:c']);
  expect(sim.status.unhealthyNodes[0].remediations).toHaveLength(3);
});

test('Succeeded=False ends a step at once', () => {
  const sim = new Simulation(three()).fail('n1').report({ Succeeded: 'False' });
  expect(sim.running).toEqual(['n1:reboot!', 'n1:fence']);
});

test('a step that succeeded without curing the node times out with no annotation', () => {
  const sim = new Simulation(three()).fail('n1').report({ Succeeded: 'True' });
  expect(sim.wait(MINUTE + 1).running).toEqual(['n1:reboot', 'n1:fence']);
  expect(sim.status.unhealthyNodes[0].remediations[0].timedOut).toBe('2030-01-01T00:01:00Z');
});

test('a lone template ignores Succeeded=False, and times out when its lease is overdue', () => {
  const sim = new Simulation()
    .fail('n1')
    .report({ Succeeded: 'False' })
    .wait(30 * MINUTE);
  expect([sim.running, sim.leases.size]).toEqual([['n1:reboot'], 1]);
  expect([sim.wait(1).running, sim.leases.size]).toEqual([['n1:reboot!'], 0]);
});

test('switching between unhealthy states keeps the object, and neither hastens nor delays a step', () => {
  const sim = new Simulation(three())
    .fail('n1')
    .wait(10 * SECOND)
    .ready('Unknown', ['n1']);
  expect(sim.wait(50 * SECOND).running).toEqual(['n1:reboot']);
  expect(sim.wait(1).running).toEqual(['n1:reboot!', 'n1:fence']);
});

test('while a node is only pending, its object stays and escalation waits', () => {
  const sim = new Simulation(three())
    .fail('n1')
    .wait(10 * SECOND)
    .breakWatch()
    .ready('False', ['n1']);
  expect(sim.wait(5 * MINUTE).running).toEqual(['n1:reboot']);
  expect(sim.wait(1).running).toEqual(['n1:reboot!', 'n1:fence']);
});

test('deleting an earlier step does not send a node back to it', () => {
  const sim = new Simulation(three()).fail('n1').wait(MINUTE + 1);
  sim.objects.shift();
  expect(sim.settle().running).toEqual(['n1:fence']);
});

test('an object without annotations is matched to its node and step by name and kind', () => {
  const sim = new Simulation(three()).fail('n1').wait(MINUTE + 1);
  sim.objects[1].metadata.annotations = {};
  expect(sim.settle().objects).toHaveLength(2);
  expect(sim.wait(5 * MINUTE).running.at(-1)).toBe('n1:replace');
});

test('an object from a former template runs its course before the first step', () => {
  const sim = new Simulation().fail('n1').edit(ladder({ Fence: '1m' }));
  expect(sim.wait(30 * MINUTE).running).toEqual(['n1:reboot']);
  expect(sim.wait(1).running).toEqual(['n1:reboot!', 'n1:fence']);
});

test("a former template's object that has the next step's name is reported, and not replaced", () => {
  const sim = new Simulation().fail('n1').edit(ladder({ Gentle: '1m' }, 'Reboot'));
  expect(sim.wait(60 * MINUTE).running).toEqual(['n1:reboot']);
  expect(sim.events('n1')).toContain('Reboot ops/n1 has the name');
});
