import { describe, expect, test } from 'vitest';
import { ladder, MINUTE, START, Ward } from '../test/ward.ts';
import { CONTROL_PLANE } from './names.ts';

const controlPlane = (w) =>
  w
    .label('n1', 'node-role.kubernetes.io/control-plane', '')
    .label('n2', 'node-role.kubernetes.io/master', '');
const doubt = (node, more) => ({ node, check: 'workers', settlesAt: START + MINUTE, ...more });

describe('control-plane nodes', () => {
  test('take turns, and do not hold workers back', () => {
    const w = controlPlane(new Ward()).fail('n1', 'n2', 'n3');
    expect(w.running).toEqual(['n1:reboot', 'n3:reboot']);
    expect(w.objects.map(({ metadata }) => metadata.labels[CONTROL_PLANE])).toEqual([
      '',
      undefined,
    ]);
    expect(w.notes('n2')).toContain('control-plane node n1 is being remediated');
    expect(w.recover('n1').running).toEqual(['n3:reboot', 'n2:reboot']);
  });

  test('are not held back by their own generated objects', () => {
    const steps = ladder({ Soft: '1m', Hard: '1m' }, 'Reboot');
    const w = controlPlane(new Ward(steps, { generatesNames: true }))
      .fail('n1')
      .wait(MINUTE + 1);
    expect(w.running).toEqual(['n1:soft!', 'n1:hard']);
    expect(w.notes('n1')).toBe('');
  });

  test("wait while another check's objects cannot be seen", () => {
    const w = controlPlane(new Ward());
    w.overrides = { blindSpot: 'Cannot read Fence' };
    expect(w.fail('n1', 'n3').running).toEqual(['n3:reboot']);
    expect(w.notes('n1')).toContain('Cannot read Fence');
  });
});

describe('max-in-flight', () => {
  test('caps remediations, and the longest ill go first', () => {
    const w = new Ward({ pauseRequests: ['x'] }, { maxInFlight: '2' });
    w.fail('n1', 'n2')
      .ready('False', ['n4'], 60 * MINUTE)
      .edit({ pauseRequests: [] });
    expect(w.running).toEqual(['n4:reboot', 'n1:reboot']);
    expect(w.notes('n2')).toContain('deckhands.dev/max-in-flight is 2');
    expect(w.recover('n4').running).toEqual(['n1:reboot', 'n2:reboot']);
  });

  test('may be a percentage, which rounds up', () => {
    expect(new Ward({}, { maxInFlight: '21%' }).fail('n1', 'n2', 'n3').running).toHaveLength(2);
  });

  test('does not stop a node that is in flight from escalating', () => {
    const w = new Ward(ladder({ Reboot: '1m', Fence: '1m' }), { maxInFlight: '1' });
    expect(w.fail('n1', 'n2').wait(MINUTE + 1).running).toEqual(['n1:reboot!', 'n1:fence']);
  });

  test('gives no place to a node that is waiting to retry', () => {
    const w = new Ward({}, { maxInFlight: '1' });
    w.history.setbacks.set('n1', { message: 'refused', retryAt: START + MINUTE });
    expect(w.fail('n1', 'n2').running).toEqual(['n2:reboot']);
    expect(w.notes('n1')).toContain('refused');
  });
});

describe('a create that got no answer', () => {
  test("holds the control plane's turn, whichever check sent it", () => {
    const w = controlPlane(new Ward());
    w.overrides = { doubts: [doubt('other', { check: 'another', isControlPlane: true })] };
    expect(w.fail('n1').running).toEqual([]);
  });

  test('holds a place under the cap, and its node does not count as healthy', () => {
    const w = new Ward({}, { maxInFlight: '1' });
    w.overrides = { doubts: [doubt('n5')] };
    expect(w.fail('n1').running).toEqual([]);
    expect(w.status.healthyNodes).toBe(3);
    expect(w.decision.wakeAt).toBe(START + MINUTE + 1);
  });

  test('keeps another step from starting on its node', () => {
    const w = new Ward();
    const address = { kind: 'Fence', metadata: { name: 'n1' } };
    w.overrides = { doubts: [doubt('n1', { address })] };
    expect(w.fail('n1').running).toEqual([]);
    expect(w.notes('n1')).toContain('Fence n1 may exist');
  });

  test('keeps its lease, and keeps other checks off its node', () => {
    const w = new Ward().fail('n1');
    w.objects = [];
    w.overrides = { doubts: [doubt('n1'), doubt('n2', { check: 'another' })] };
    expect(w.recover('n1').leases.has('n1')).toBe(true);
    expect(w.fail('n2').notes('n2')).toContain('the check another is remediating it');
  });
});

describe('an upgrade', () => {
  const updating = (w, name) => {
    w.nodes.get(name).metadata.annotations['machineconfiguration.openshift.io/desiredConfig'] =
      'new';
    return w;
  };

  test('of the cluster postpones starts, and not clean-up', () => {
    const w = new Ward().fail('n1');
    w.platform = { isOpenShift: true, isUpgrading: true };
    expect(w.fail('n2').recover('n1').running).toEqual([]);
    expect(w.notes('n2')).toMatch(/Normal RemediationSkipped .* being upgraded/);
    w.platform.isUpgrading = false;
    expect(w.settle().running).toEqual(['n2:reboot']);
  });

  test('of an unhealthy node postpones the whole check, on OpenShift alone', () => {
    const w = updating(new Ward(), 'n1');
    w.platform = { isOpenShift: true };
    expect(w.fail('n1', 'n2').running).toEqual([]);
    expect(w.recover('n1').running).toEqual(['n2:reboot']);
    expect(updating(new Ward(), 'n1').fail('n1').running).toEqual(['n1:reboot']);
  });
});

test('a safety check that cannot be answered holds every start, and says so', () => {
  const w = new Ward();
  w.overrides = { unanswered: 'Cannot read Lease', leases: undefined };
  expect(w.fail('n1').running).toEqual([]);
  expect(w.notes('n1')).toContain('Cannot read Lease');
});
