import { describe, expect, test } from 'vitest';
import { checkWith, MINUTE, SECOND, Simulation } from '../../test/simulation.ts';
import { policyOf } from '../observe/policy.ts';
import { minimumHealthy } from './threshold.ts';

test.each([
  ['minHealthy', 3, 10, 3],
  ['minHealthy', '1', 10, 1],
  ['minHealthy', 12, 10, 12],
  ['minHealthy', '75%', 10, 8],
  ['minHealthy', '0%', 10, 0],
  ['minHealthy', '100%', 10, 10],
  ['maxUnhealthy', 3, 10, 7],
  ['maxUnhealthy', 0, 10, 10],
  ['maxUnhealthy', 12, 10, 0],
  ['maxUnhealthy', '75%', 10, 2],
  ['maxUnhealthy', '10%', 3, 2],
  ['maxUnhealthy', '0%', 10, 10],
  ['maxUnhealthy', '100%', 10, 0],
  ['maxUnhealthy', '50%', 0, 0],
])('%s %j of %i nodes needs %i healthy', (field, amount, selected, minimum) => {
  const { threshold } = policyOf(checkWith({ minHealthy: undefined, [field]: amount }));
  expect(minimumHealthy(threshold, selected)).toBe(minimum);
});

test.each(['20%', 99])('one of three nodes is remediated under maxUnhealthy %j', (maxUnhealthy) => {
  const sim = new Simulation({ minHealthy: undefined, maxUnhealthy }, { size: 3 });
  expect(sim.fail('n1').running).toEqual(['n1:reboot']);
});

describe('a storm', () => {
  const calm = () => new Simulation({ minHealthy: 4, stormCooldownDuration: '1m' });

  test('holds remediation until the cooldown is over, each time', () => {
    const sim = calm();
    for (let storms = 0; storms < 2; storms++) {
      expect(sim.fail('n1', 'n2').decision.history.storm.phase).toBe('active');
      expect(sim.recover('n2').events('n1')).toMatch(/cooling down until 2030/);
      expect(sim.wait(MINUTE).running).toEqual([]);
      expect(sim.wait(2 * SECOND).running).toEqual(['n1:reboot']);
      sim.recover('n1');
    }
  });

  test('that returns cancels the cooldown', () => {
    const sim = calm()
      .fail('n1', 'n2')
      .recover('n2')
      .wait(50 * SECOND)
      .fail('n2')
      .recover('n2');
    expect(sim.wait(MINUTE).running).toEqual([]);
    expect(sim.wait(2 * SECOND).running).toEqual(['n1:reboot']);
  });

  test('ends after everyone recovers, so a later failure does not wait', () => {
    const sim = calm()
      .fail('n1', 'n2')
      .recover('n1', 'n2')
      .wait(2 * MINUTE);
    expect(sim.decision.history.storm.phase).toBe('none');
    expect(sim.fail('n3').running).toEqual(['n3:reboot']);
  });

  test('does not begin with nodes that are only pending', () => {
    expect(calm().ready('False', ['n1', 'n2']).decision.history.storm.phase).toBe('none');
  });

  test('does not exist without stormCooldownDuration', () => {
    expect(new Simulation({ minHealthy: 4 }).fail('n1', 'n2').recover('n2').running).toEqual([
      'n1:reboot',
    ]);
  });
});
