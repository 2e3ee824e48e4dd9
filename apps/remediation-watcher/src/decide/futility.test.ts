import { expect, test } from 'vitest';
import { Simulation } from '../../test/simulation.ts';

const watching = (type, status) => ({ unhealthyConditions: [{ type, status, duration: '1m' }] });

test.each([
  [{}, { size: 0 }, 'NoNodesSelected'],
  [watching('Ready', 'false'), {}, 'ConditionNeverMatches'],
  [watching('GpuReady', 'false'), {}, 'ConditionNeverMatches'],
  [watching('ready', 'False'), {}, 'ConditionNeverMatches'],
  [{ unhealthyConditions: [] }, {}, 'ConditionNeverMatches'],
  [{ minHealthy: 51 }, { size: 3 }, 'ThresholdUnreachable'],
  [{ minHealthy: '51%' }, { size: 2 }, 'ThresholdUnreachable'],
  [{ minHealthy: undefined, maxUnhealthy: 0 }, {}, 'ThresholdUnreachable'],
  [{}, { maxInFlight: '0' }, 'ThresholdUnreachable'],
  [{ minHealthy: '51%' }, { size: 3 }, undefined],
  [watching('KernelDeadlock', 'True'), {}, undefined],
])('%j over %j gives %s', (spec, pool, reason) => {
  expect(new Simulation(spec, pool).decision.futility?.reason).toBe(reason);
});

test('an odd status is no mistake if nodes report such', () => {
  const sim = new Simulation(watching('Ready', 'false')).ready('true', ['n1']);
  expect(sim.decision.futility).toBeUndefined();
});

test('a mistake in one condition leaves the others at work', () => {
  const unhealthyConditions = ['unknown', 'False'].map((status) => ({
    type: 'Ready',
    status,
    duration: '1m',
  }));
  expect(new Simulation({ unhealthyConditions }).fail('n1').running).toEqual(['n1:reboot']);
});
