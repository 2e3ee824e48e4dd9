import { microTimestamp } from '@deckhands/kit/internal';
import { describe, expect, test } from 'vitest';
import { ladder, MINUTE, START, Simulation } from '../../test/simulation.ts';
import { EXCLUDE, OLD_FLAG } from '../api/names.ts';

const foreignLease = (renewedAt, leaseDurationSeconds = 600) => ({
  metadata: { name: 'n1' },
  spec: {
    holderIdentity: 'maintenance',
    renewTime: microTimestamp(renewedAt),
    leaseDurationSeconds,
  },
});

describe.each([
  ['one template', {}, {}],
  ['a one-step escalation', ladder({ Reboot: '10m' }), {}],
  ['generated names', {}, { generatesNames: true }],
])('with %s', (_, spec, options) => {
  const simulate = (more) => new Simulation({ ...spec, ...more }, options);

  test('each unhealthy node gets one remediation while enough are healthy', () => {
    const { running, status } = simulate({ minHealthy: 3 }).fail('n1', 'n2');
    expect(running).toEqual(['n1:reboot', 'n2:reboot']);
    expect(status).toMatchObject({ phase: 'Remediating', observedNodes: 5, healthyNodes: 3 });
  });

  test('with too few healthy, nothing starts, and every unhealthy node is listed with the reason', () => {
    const sim = simulate({ minHealthy: 4 }).fail('n1', 'n2').fail('n3');
    expect(sim.running).toEqual([]);
    expect(sim.status.unhealthyNodes).toEqual(
      ['n1', 'n2', 'n3'].map((name) => ({ name, reason: expect.stringContaining('too few') })),
    );
    expect(sim.status.reason).toContain('2 of 5 nodes are healthy, and 4 must be');
    expect(sim.events('n3')).toMatch(/Warning RemediationSkipped .* too few .* minHealthy 4/);
  });

  test('recovery removes the object, the lease and the entry', () => {
    const sim = simulate().fail('n1').recover('n1');
    expect([sim.running, sim.leases.size]).toEqual([[], 0]);
    expect(sim.status).toMatchObject({
      phase: 'Enabled',
      healthyNodes: 5,
      unhealthyNodes: undefined,
    });
  });

  test('an object is flagged once its node has been unhealthy for 48 hours', () => {
    const sim = simulate()
      .fail('n1')
      .wait(48 * 60 * MINUTE);
    expect(sim.objects[0].metadata.annotations[OLD_FLAG]).toBeUndefined();
    expect(sim.wait(1).objects[0].metadata.annotations[OLD_FLAG]).toBe('flagon');
  });

  test("someone else's object is neither joined nor deleted", () => {
    const sim = simulate().fail('n1');
    sim.objects[0].metadata.ownerReferences = [];
    expect(sim.settle().events('n1')).toMatch(/Reboot ops\/n1.* is not this check's/);
    expect(sim.status.unhealthyNodes).toEqual([
      { name: 'n1', reason: expect.stringContaining('not this check') },
    ]);
    expect(sim.recover('n1').running).toEqual(['n1:reboot']);
    expect(sim.status.healthyNodes).toBe(5);
  });

  test("another holder's lease is waited for, by name and time", () => {
    const sim = simulate();
    sim.leases.set('n1', foreignLease(START));
    expect(sim.fail('n1').events('n1')).toContain('held by maintenance until 2030-01-01T00:10:00Z');
    expect(sim.wait(10 * MINUTE).running).toEqual([]);
    expect(sim.wait(1).running).toEqual(['n1:reboot']);
    expect(sim.leases.get('n1').spec).toMatchObject({
      holderIdentity: 'NodeHealthCheck-workers',
      leaseDurationSeconds: 660,
      leaseTransitions: 1,
    });
  });
});

describe('the exclude label', () => {
  test('true excludes a node, which still counts as unhealthy', () => {
    const sim = new Simulation().label('n1', EXCLUDE, 'true').fail('n1');
    expect(sim.running).toEqual([]);
    expect(sim.events('n1')).toContain(`${EXCLUDE}=true`);
    expect(sim.status).toMatchObject({ healthyNodes: 4, unhealthyNodes: [{ name: 'n1' }] });
  });

  test.each(['false', 'True', ''])(
    '"%s" does not, and only an empty value is warned of',
    (value) => {
      const sim = new Simulation().label('n1', EXCLUDE, value).fail('n1');
      expect(sim.running).toEqual(['n1:reboot']);
      expect(sim.events('n1').includes('Warning InvalidNodeLabel')).toBe(value === '');
    },
  );

  test('added during a remediation, it stops escalation but not the clean-up', () => {
    const sim = new Simulation(ladder({ Reboot: '1m', Fence: '1m' })).fail('n1');
    expect(sim.label('n1', EXCLUDE, 'true').wait(10 * MINUTE).running).toEqual(['n1:reboot']);
    expect(sim.events('n1')).toContain('Skipped escalation');
    expect(sim.recover('n1').running).toEqual([]);
  });
});

describe('a pause', () => {
  test('starts nothing until it is lifted', () => {
    const sim = new Simulation({ pauseRequests: ['firmware'] }).fail('n1');
    expect(sim.running).toEqual([]);
    expect(sim.events('n1')).toMatch(/Normal RemediationSkipped .* paused \(firmware\)/);
    expect(sim.edit({ pauseRequests: [] }).running).toEqual(['n1:reboot']);
  });

  test('keeps the counts, and still cleans up after a recovery', () => {
    const sim = new Simulation()
      .fail('n1', 'n2')
      .edit({ pauseRequests: ['firmware'] })
      .recover('n1');
    expect(sim.running).toEqual(['n2:reboot']);
    expect(sim.status).toMatchObject({ phase: 'Paused', observedNodes: 5, healthyNodes: 4 });
  });

  test('gives way to Disabled as the phase', () => {
    const sim = new Simulation({ pauseRequests: ['firmware'] });
    sim.overrides = { disabled: { reason: 'Why', message: 'because' } };
    expect(sim.settle().status).toMatchObject({ phase: 'Disabled', reason: 'Why: because' });
  });
});

describe('a node lease', () => {
  test.each([
    ['paused', (sim) => sim.edit({ pauseRequests: ['x'] })],
    ['excluded', (sim) => sim.label('n1', EXCLUDE, 'true')],
    ['below the threshold', (sim) => sim.edit({ minHealthy: 5 })],
  ])('never lapses under a running remediation while %s', (_, hold) => {
    const sim = hold(new Simulation(ladder({ Reboot: '1m', Fence: '1m' })).fail('n1'));
    for (let minutes = 0; minutes < 60; minutes++) {
      const { renewTime, leaseDurationSeconds } = sim.wait(MINUTE).leases.get('n1').spec;
      expect(Date.parse(renewTime) + leaseDurationSeconds * 1000).toBeGreaterThan(sim.now);
    }
  });

  test('is taken again if it is deleted under a running remediation', () => {
    const sim = new Simulation().fail('n1');
    sim.leases.clear();
    expect(sim.settle().leases.has('n1')).toBe(true);
  });

  test('is left alone at recovery if somebody else has it', () => {
    const sim = new Simulation().fail('n1');
    sim.leases.set('n1', foreignLease(START));
    expect(sim.recover('n1').leases.get('n1').spec.holderIdentity).toBe('maintenance');
  });

  test('dated far ahead is taken over, but one from a slightly fast clock is respected', () => {
    const sim = new Simulation();
    sim.leases.set('n1', foreignLease(START + 5000));
    expect(sim.fail('n1').running).toEqual([]);
    sim.leases.set('n1', foreignLease(START + 60 * MINUTE));
    expect(sim.settle().running).toEqual(['n1:reboot']);
  });

  test('is not kept for ever by a negative healthyDelay', () => {
    const sim = new Simulation({ healthyDelay: '-1s' })
      .fail('n1')
      .recover('n1')
      .wait(31 * MINUTE);
    expect([sim.running, sim.leases.size]).toEqual([['n1:reboot'], 0]);
  });
});
