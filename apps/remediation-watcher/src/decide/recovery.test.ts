import { describe, expect, test } from 'vitest';
import { MINUTE, SECOND, Simulation } from '../../test/simulation.ts';
import { CONFIRMED_HEALTHY, HEALTHY_SINCE } from '../api/names.ts';

describe('healthyDelay', () => {
  const recovered = (healthyDelay) =>
    new Simulation({ healthyDelay }).fail('n1').wait(MINUTE).recover('n1');

  test('keeps the object for the delay, and the node does not count as healthy', () => {
    const sim = recovered('3s').wait(3 * SECOND);
    expect(sim.objects[0].metadata.annotations[HEALTHY_SINCE]).toBe('2030-01-01T00:01:00Z');
    expect(sim.status).toMatchObject({
      healthyNodes: 4,
      unhealthyNodes: [
        { healthyDelayed: true, conditionsHealthyTimestamp: '2030-01-01T00:01:00Z' },
      ],
    });
    expect(sim.wait(SECOND + 1).running).toEqual([]);
  });

  test('starts again after a relapse', () => {
    const sim = recovered('15s')
      .wait(12 * SECOND)
      .ready('False', ['n1']);
    expect(sim.objects[0].metadata.annotations[HEALTHY_SINCE]).toBeUndefined();
    expect(
      sim
        .wait(SECOND)
        .recover('n1')
        .wait(15 * SECOND).running,
    ).toEqual(['n1:reboot']);
    expect(sim.wait(2 * SECOND).running).toEqual([]);
  });

  test('starts again after a relapse that nobody saw', () => {
    const sim = recovered('15s')
      .wait(12 * SECOND)
      .breakWatch()
      .recover('n1');
    expect(sim.wait(15 * SECOND).running).toEqual(['n1:reboot']);
    expect(sim.wait(2 * SECOND).running).toEqual([]);
  });

  test('ends although the healthy condition is restamped', () => {
    const sim = recovered('15s')
      .wait(12 * SECOND)
      .recover('n1');
    expect(sim.wait(5 * SECOND).running).toEqual([]);
  });

  test('if negative, waits for a confirmation, which is removed once the object has gone', () => {
    const sim = recovered('-1s').wait(6000 * MINUTE);
    const { annotations } = sim.nodes.get('n1').metadata;
    expect(sim.running).toEqual(['n1:reboot']);
    sim.objects[0].metadata.finalizers = ['example.com/hold'];
    annotations[CONFIRMED_HEALTHY] = '';
    expect(sim.settle().objects[0].metadata.deletionTimestamp).toBeDefined();
    expect(annotations).toHaveProperty([CONFIRMED_HEALTHY]);
    sim.objects = [];
    sim.settle();
    expect(annotations).toEqual({});
  });

  test('a confirmation is left for another check that still has an object', () => {
    const sim = recovered('-1s');
    sim.objects[0].metadata.ownerReferences[0].name = 'another';
    sim.nodes.get('n1').metadata.annotations[CONFIRMED_HEALTHY] = '';
    expect(sim.settle().nodes.get('n1').metadata.annotations).toHaveProperty([CONFIRMED_HEALTHY]);
  });
});

describe('an object that is still being deleted', () => {
  const terminating = () => {
    const sim = new Simulation({ minHealthy: 4 }).fail('n1');
    sim.objects[0].metadata.finalizers = ['example.com/hold'];
    return sim.recover('n1');
  };

  test('keeps its node from counting as healthy', () => {
    const sim = terminating().fail('n2');
    expect(sim.running).toEqual(['n1:reboot']);
    sim.objects = [];
    expect(sim.settle().running).toEqual(['n2:reboot']);
  });

  test('must go before its node is remediated again', () => {
    expect(terminating().fail('n1').events('n1')).toContain('is still being deleted');
  });
});

describe.each([false, true])('a deleted node (generated names: %s)', (generatesNames) => {
  const failed = () => new Simulation({}, { generatesNames }).fail('n1');

  test('loses its object, lease and entry', () => {
    const sim = failed();
    sim.nodes.delete('n1');
    expect([sim.settle().running, sim.leases.size, sim.status.unhealthyNodes]).toEqual([
      [],
      0,
      undefined,
    ]);
  });

  test('keeps an object that was meant to delete it, until that succeeds', () => {
    const sim = failed().report({ PermanentNodeDeletionExpected: 'True' });
    sim.nodes.delete('n1');
    expect(sim.settle().status).toMatchObject({ phase: 'Remediating', healthyNodes: 4 });
    expect(
      sim.report({ PermanentNodeDeletionExpected: 'True', Succeeded: 'True' }).running,
    ).toEqual([]);
  });

  test('loses such an object once it has timed out, though it still expects the deletion', () => {
    const sim = failed()
      .report({ PermanentNodeDeletionExpected: 'True' })
      .wait(31 * MINUTE);
    // As Machine Deletion Remediation answers a timeout, for good.
    sim.report({ PermanentNodeDeletionExpected: 'True', Succeeded: 'False' });
    sim.nodes.delete('n1');
    expect([sim.settle().running, sim.status?.phase]).toEqual([[], 'Enabled']);
  });

  test('counts as waiting once its replacement is overdue', () => {
    const sim = failed().report({ PermanentNodeDeletionExpected: 'True' });
    sim.nodes.delete('n1');
    expect(
      sim
        .settle()
        .wait(30 * MINUTE)
        .events('n1'),
    ).toBe('');
    expect(sim.wait(1).events('n1')).toMatch(/^Warning NotReplaced/);
    expect(sim.running).toEqual(['n1:reboot']);
  });

  test('leaves the status even if somebody else removed its object', () => {
    const sim = failed();
    sim.nodes.delete('n1');
    sim.objects = [];
    expect(sim.settle().status).toMatchObject({ phase: 'Enabled', unhealthyNodes: undefined });
  });
});
