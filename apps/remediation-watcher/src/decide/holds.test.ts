import { describe, expect, test } from 'vitest';
import { ladder, MINUTE, Simulation } from '../../test/simulation.ts';
import { CONTROL_PLANE, OBSERVE_ONLY } from '../api/names.ts';

const controlPlane = (sim) =>
  sim
    .label('n1', 'node-role.kubernetes.io/control-plane', '')
    .label('n2', 'node-role.kubernetes.io/master', '');
const pending = (node, more) => ({ node, check: 'workers', ...more });

describe('control-plane nodes', () => {
  test('take turns, and do not hold workers back', () => {
    const sim = controlPlane(new Simulation()).fail('n1', 'n2', 'n3');
    expect(sim.running).toEqual(['n1:reboot', 'n3:reboot']);
    expect(sim.objects.map(({ metadata }) => metadata.labels[CONTROL_PLANE])).toEqual([
      '',
      undefined,
    ]);
    expect(sim.events('n2')).toContain('control-plane node n1 is being remediated');
    expect(sim.recover('n1').running).toEqual(['n3:reboot', 'n2:reboot']);
  });

  test('are not held back by their own generated objects', () => {
    const steps = ladder({ Soft: '1m', Hard: '1m' }, 'Reboot');
    const sim = controlPlane(new Simulation(steps, { generatesNames: true }))
      .fail('n1')
      .wait(MINUTE + 1);
    expect(sim.running).toEqual(['n1:soft!', 'n1:hard']);
    expect(sim.events('n1')).toBe('');
  });

  test("wait while another check's objects cannot be seen", () => {
    const sim = controlPlane(new Simulation());
    sim.overrides = { unreadableKind: 'Cannot read Fence' };
    expect(sim.fail('n1', 'n3').running).toEqual(['n3:reboot']);
    expect(sim.events('n1')).toContain('Cannot read Fence');
  });
});

describe('max-in-flight', () => {
  test('caps remediations, and the longest unhealthy go first', () => {
    const sim = new Simulation({ pauseRequests: ['x'] }, { maxInFlight: '2' });
    sim
      .fail('n1', 'n2')
      .ready('False', ['n4'], 60 * MINUTE)
      .edit({ pauseRequests: [] });
    expect(sim.running).toEqual(['n4:reboot', 'n1:reboot']);
    expect(sim.events('n2')).toContain('deckhands.dev/max-in-flight is 2');
    expect(sim.recover('n4').running).toEqual(['n1:reboot', 'n2:reboot']);
  });

  test('may be a percentage, which rounds up', () => {
    expect(new Simulation({}, { maxInFlight: '21%' }).fail('n1', 'n2', 'n3').running).toHaveLength(
      2,
    );
  });

  test('does not stop a node that is in flight from escalating', () => {
    const sim = new Simulation(ladder({ Reboot: '1m', Fence: '1m' }), { maxInFlight: '1' });
    expect(sim.fail('n1', 'n2').wait(MINUTE + 1).running).toEqual(['n1:reboot!', 'n1:fence']);
  });

  test('gives no place to a node that is waiting to retry', () => {
    const sim = new Simulation({}, { maxInFlight: '1' });
    sim.history.backoffs.set('n1', { message: 'refused' });
    expect(sim.fail('n1', 'n2').running).toEqual(['n2:reboot']);
    expect(sim.events('n1')).toContain('refused');
  });
});

describe('a create that got no answer', () => {
  test("holds the control plane's turn, whichever check sent it", () => {
    const sim = controlPlane(new Simulation());
    sim.overrides = {
      pendingCreates: [pending('other', { check: 'another', isControlPlane: true })],
    };
    expect(sim.fail('n1').running).toEqual([]);
  });

  test('holds a place under the cap, and its node does not count as healthy', () => {
    const sim = new Simulation({}, { maxInFlight: '1' });
    sim.overrides = { pendingCreates: [pending('n5')] };
    expect(sim.fail('n1').running).toEqual([]);
    expect(sim.status.healthyNodes).toBe(3);
  });

  test('keeps another step from starting on its node', () => {
    const sim = new Simulation();
    const address = { kind: 'Fence', metadata: { name: 'n1' } };
    sim.overrides = { pendingCreates: [pending('n1', { address })] };
    expect(sim.fail('n1').running).toEqual([]);
    expect(sim.events('n1')).toContain('Fence n1 may exist');
  });

  test('keeps its lease, and keeps other checks off its node', () => {
    const sim = new Simulation().fail('n1');
    sim.objects = [];
    sim.overrides = { pendingCreates: [pending('n1'), pending('n2', { check: 'another' })] };
    expect(sim.recover('n1').leases.has('n1')).toBe(true);
    expect(sim.fail('n2').events('n2')).toContain('the check another is remediating it');
  });
});

describe('an upgrade', () => {
  const updating = (sim, name) => {
    sim.nodes.get(name).metadata.annotations['machineconfiguration.openshift.io/desiredConfig'] =
      'new';
    return sim;
  };

  test('of the cluster postpones starts, and not clean-up', () => {
    const sim = new Simulation().fail('n1');
    sim.platform = { isOpenShift: true, isUpgrading: true };
    expect(sim.fail('n2').recover('n1').running).toEqual([]);
    expect(sim.events('n2')).toMatch(/Normal RemediationSkipped .* being upgraded/);
    sim.platform.isUpgrading = false;
    expect(sim.settle().running).toEqual(['n2:reboot']);
  });

  test('of an unhealthy node postpones the whole check, on OpenShift alone', () => {
    const sim = updating(new Simulation(), 'n1');
    sim.platform = { isOpenShift: true };
    expect(sim.fail('n1', 'n2').running).toEqual([]);
    expect(sim.recover('n1').running).toEqual(['n2:reboot']);
    expect(updating(new Simulation(), 'n1').fail('n1').running).toEqual(['n1:reboot']);
  });
});

test('a safety check that cannot be answered holds every start, and says so', () => {
  const sim = new Simulation();
  sim.overrides = { unanswered: 'Cannot read Lease', leases: undefined };
  expect(sim.fail('n1').running).toEqual([]);
  expect(sim.events('n1')).toContain('Cannot read Lease');
});

describe('observe-only', () => {
  const observing = (value) => {
    const sim = new Simulation({}, { maxInFlight: '2' }).fail('n1');
    sim.check.metadata.annotations[OBSERVE_ONLY] = value;
    return sim.fail('n2', 'n3');
  };

  test('decides as usual, starts nothing, and still ends what was running', () => {
    const sim = observing('true');
    expect(sim.decision.byNode.map(({ wait }) => wait?.reason)).toEqual([
      undefined,
      'ObserveOnly',
      'MaxInFlight',
    ]);
    expect([sim.recover('n1').running, sim.leases.size]).toEqual([[], 0]);
  });

  test.each(['True', 'yes', ''])(
    'with the value "%s" starts nothing either, and says so',
    (value) => {
      const sim = observing(value);
      expect(sim.running).toEqual(['n1:reboot']);
      expect(sim.decision.observed.policy.problem?.message).toContain('must be "true" or "false"');
    },
  );
});
