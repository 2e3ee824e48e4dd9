import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judge as verdictOf } from './index.ts';

const builtIn = (object) => verdictOf(object).faults;

/** A kind's faults as `Type:Reason`, with `?` for Unknown and `~` for a clock of its own. */
const judging =
  (apiVersion: string, kind: string, base: any = {}) =>
  (status?: object, spec?: object, metadata?: object) =>
    builtIn({
      apiVersion,
      kind,
      metadata: { name: 'x', generation: 1, ...metadata },
      spec: { ...base.spec, ...spec },
      status: status && { ...base.status, ...status },
    } as any)
      .map((f) => `${f.type}${f.unknown ? '?' : ''}${f.ifItLasts ? '~' : ''}:${f.reason}`)
      .join(' ');

/** Conditions from `Type=Status/Reason`. */
const having = (...texts: string[]) => ({
  conditions: texts.map((text) => {
    const [type, status, reason] = text.split(/[=/]/);
    return { type, status, reason };
  }),
});

const UNREPORTED = 'Available?:NoStatus Progressing:NoStatus Degraded~:SourceStale';
const BEHIND = 'Progressing:GenerationNotObserved Degraded~:SourceStale';
const STALLABLE = 'Progressing:RollingOut Degraded~:RolloutStalled';
const three = { observedGeneration: 1, replicas: 3, updatedReplicas: 3, availableReplicas: 3 };

describe('a Deployment', () => {
  const judge = judging('apps/v1', 'Deployment', {
    spec: { replicas: 3 },
    status: { ...three, ...having('Progressing=True/NewReplicaSetAvailable') },
  });
  const rolling = having('Progressing=True/ReplicaSetUpdated');

  test('progresses from creation until its rollout has finished', () => {
    expect(judge()).toBe(UNREPORTED);
    expect(judge({ ...rolling, availableReplicas: undefined })).toBe(
      'Available:NoPodsAvailable Progressing:RollingOut',
    );
    expect(judge({ ...rolling, availableReplicas: 2 })).toBe('Progressing:RollingOut');
    expect(judge({})).toBe('');
  });

  test('at 2 of 3 after its rollout is degraded, whatever its own Available says', () => {
    const own = having('Progressing=True/NewReplicaSetAvailable', 'Available=False');
    expect(judge({ ...own, availableReplicas: 2 })).toBe('Degraded:PodsUnavailable');
  });

  test('stops progressing when it passes its deadline', () => {
    const late = having('Progressing=False/ProgressDeadlineExceeded');
    expect(judge({ ...late, replicas: 4, updatedReplicas: 1 })).toBe(
      'Degraded:ProgressDeadlineExceeded',
    );
  });

  test('is degraded when pods cannot be created', () => {
    expect(judge(having('ReplicaFailure=True/FailedCreate'))).toBe('Degraded:FailedCreate');
  });

  test('does not progress when scaled', () => {
    expect(judge({}, { replicas: 5 })).toBe('Degraded:PodsUnavailable');
    expect(judge({}, { replicas: 2 })).toBe('');
    expect(judge({}, { replicas: 2 }, { generation: 2 })).toBe('Degraded~:SourceStale');
    expect(judge({ replicas: 0, updatedReplicas: 0, availableReplicas: 0 }, { replicas: 0 })).toBe(
      '',
    );
  });

  test('that is paused or has no deadline progresses only while it has old pods', () => {
    const paused = having('Progressing=Unknown/DeploymentPaused');
    expect(judge(paused)).toBe('');
    expect(judge({ ...paused, updatedReplicas: 1 })).toBe('Progressing:RolloutPaused');
    expect(judge({ conditions: [] })).toBe('');
    expect(judge({ conditions: [], updatedReplicas: 1 })).toBe('Progressing:RollingOut');
  });

  test('whose status is behind keeps its known failure', () => {
    expect(judge({}, {}, { generation: 2 })).toBe(BEHIND);
    expect(judge({ availableReplicas: 0 }, {}, { generation: 2 })).toBe(
      `Available:NoPodsAvailable ${BEHIND}`,
    );
  });

  test('that is being deleted is progressing', () => {
    expect(judge({}, {}, { generation: 2, deletionTimestamp: 'now' })).toBe(
      'Progressing:Terminating',
    );
  });
});

describe('a StatefulSet', () => {
  const judge = judging('apps/v1', 'StatefulSet', {
    spec: { replicas: 3 },
    status: { ...three, currentRevision: 'a', updateRevision: 'a' },
  });

  test('progresses until its revisions meet, and may stall', () => {
    expect(judge()).toBe(UNREPORTED);
    expect(judge({ updateRevision: 'b', updatedReplicas: 1, availableReplicas: 2 })).toBe(
      STALLABLE,
    );
    expect(judge({ updateRevision: 'b', availableReplicas: 2 })).toBe(STALLABLE);
    expect(judge({})).toBe('');
  });

  test('has finished at its partition, and never rolls under OnDelete', () => {
    const partitioned = { updateStrategy: { rollingUpdate: { partition: 2 } } };
    expect(judge({ updateRevision: 'b', updatedReplicas: 0 }, partitioned)).toBe(STALLABLE);
    expect(judge({ updateRevision: 'b', updatedReplicas: 1 }, partitioned)).toBe('');
    expect(judge({ updateRevision: 'b' }, { updateStrategy: { type: 'OnDelete' } })).toBe('');
  });

  test('fails by losing pods, even under OnDelete', () => {
    expect(judge({ availableReplicas: 2 }, { updateStrategy: { type: 'OnDelete' } })).toBe(
      'Degraded:PodsUnavailable',
    );
    expect(judge({ availableReplicas: 0 })).toBe('Available:NoPodsAvailable');
  });
});

describe('a DaemonSet', () => {
  const judge = judging('apps/v1', 'DaemonSet', { status: { observedGeneration: 1 } });
  const at = (desired, current, updated, available) =>
    judge({
      desiredNumberScheduled: desired,
      currentNumberScheduled: current,
      updatedNumberScheduled: updated,
      numberAvailable: available,
    });

  test('progresses while it has old pods, fails by losing pods, and recovers', () => {
    expect(judge()).toBe(UNREPORTED);
    expect(at(3, 3, 1, 2)).toBe(STALLABLE);
    expect(at(3, 3, 3, 2)).toBe('Degraded:PodsUnavailable');
    expect(at(3, 3, 3, 0)).toBe('Available:NoPodsAvailable');
    expect(at(3, 3, 3, 3)).toBe('');
  });

  test('does not progress when a node joins', () => {
    expect(at(4, 3, 3, 3)).toBe('Degraded:PodsUnavailable');
  });

  test('that fits no node is well', () => {
    expect(at(0, 0, undefined, undefined)).toBe('');
  });
});

test('a ReplicaSet is judged by its pods and its failures', () => {
  const judge = judging('apps/v1', 'ReplicaSet', { spec: { replicas: 3 }, status: three });
  expect(judge()).toBe(UNREPORTED);
  expect(judge({ availableReplicas: 1 })).toBe('Degraded:PodsUnavailable');
  expect(judge(having('ReplicaFailure=True/FailedCreate'))).toBe('Degraded:FailedCreate');
  expect(judge({})).toBe('');
});

describe('a Pod', () => {
  const judge = judging('v1', 'Pod');
  const waiting = (reason: string) => [{ name: 'app', state: { waiting: { reason } } }];

  test('starts, runs and succeeds', () => {
    expect(judge({ phase: 'Pending', containerStatuses: waiting('ContainerCreating') })).toBe(
      'Available:PodStarting Progressing:PodStarting',
    );
    expect(judge({ phase: 'Running', ...having('Ready=True') })).toBe('');
    expect(judge({ phase: 'Succeeded', ...having('Ready=False') })).toBe('');
  });

  test.each([
    ['Available:PodFailed', { phase: 'Failed' }],
    ['Available:Evicted', { phase: 'Failed', reason: 'Evicted' }],
    ['Available:PodNotReady', { phase: 'Running', ...having('Ready=False') }],
    [
      'Available:CrashLoopBackOff',
      { phase: 'Running', containerStatuses: waiting('CrashLoopBackOff') },
    ],
    [
      'Available:ErrImagePull',
      { phase: 'Pending', initContainerStatuses: waiting('ErrImagePull') },
    ],
    [
      'Available:Unschedulable',
      { phase: 'Pending', ...having('PodScheduled=False/Unschedulable') },
    ],
    [
      'Available:Unschedulable',
      { phase: 'Pending', ...having('PodScheduled=Unknown/Unschedulable') },
    ],
    ['Available?:PodUnknown', { phase: 'Unknown' }],
  ])('fails as %s', (faults, status) => {
    expect(judge(status)).toBe(faults);
  });
});

test('a Job progresses until it completes or fails', () => {
  const judge = judging('batch/v1', 'Job');
  expect(judge({}, { suspend: true })).toBe('Progressing:JobSuspended');
  expect(judge({ active: 1, failed: 2 })).toBe('Progressing:JobRunning');
  expect(judge(having('FailureTarget=True/DeadlineExceeded'))).toBe('Available:DeadlineExceeded');
  expect(judge(having('Failed=True/BackoffLimitExceeded'))).toBe('Available:BackoffLimitExceeded');
  expect(judge(having('Complete=True'))).toBe('');
});

test('a CronJob is degraded from the end of a failed run until the next', () => {
  const judge = judging('batch/v1', 'CronJob');
  const scheduled = { lastScheduleTime: '2030-01-02T00:00:00Z' };
  expect(judge({})).toBe('');
  expect(judge({ ...scheduled, active: [{}] })).toBe('');
  expect(judge(scheduled)).toBe('Degraded:LastRunFailed');
  expect(judge({ ...scheduled, lastSuccessfulTime: '2030-01-01T00:01:00Z' })).toBe(
    'Degraded:LastRunFailed',
  );
  expect(judge(scheduled, { suspend: true })).toBe('');
  expect(judge({ ...scheduled, lastSuccessfulTime: '2030-01-02T00:01:00Z' })).toBe('');
});

test('a PersistentVolumeClaim is well only while bound', () => {
  const judge = judging('v1', 'PersistentVolumeClaim');
  expect(judge({ phase: 'Pending' })).toBe('Available:ClaimPending Progressing:ClaimPending');
  expect(judge({ phase: 'Lost' })).toBe('Available:ClaimLost');
  expect(judge({ phase: 'Bound' })).toBe('');
});

test.each([
  ['v1', 'Service'],
  ['networking.k8s.io/v1', 'Ingress'],
])('a %s %s that balances load needs an address', (apiVersion, kind) => {
  const judge = judging(apiVersion, kind, { spec: { type: 'LoadBalancer' } });
  expect(judge({ loadBalancer: {} })).toBe('Available:NoAddress Progressing:NoAddress');
  expect(judge({ loadBalancer: { ingress: [{}] } })).toContain('NoAddress');
  expect(judge({ loadBalancer: { ingress: [{ ip: '192.0.2.1' }] } })).toBe('');
  expect(judge({ loadBalancer: { ingress: [{ hostname: 'lb.example.com' }] } })).toBe('');
});

test('any other Service, a Secret and a ConfigMap need only exist', () => {
  expect(['Service', 'Secret', 'ConfigMap'].map((kind) => judging('v1', kind)())).toEqual([
    '',
    '',
    '',
  ]);
});

test('a Node is down when not Ready, and degraded under pressure', () => {
  const judge = judging('v1', 'Node');
  expect(judge({})).toBe(UNREPORTED);
  expect(judge(having('Ready=Unknown/NodeStatusUnknown'))).toBe('Available:NodeStatusUnknown');
  expect(judge(having('Ready=True', 'NetworkUnavailable=True/NoRoute'))).toBe('Available:NoRoute');
  expect(judge(having('Ready=True', 'DiskPressure=True/DiskFull'))).toBe('Degraded:DiskFull');
  expect(judge(having('Ready=True', 'DiskPressure=False'), { unschedulable: true })).toBe('');
});

test('a CustomResourceDefinition must be established under its own names', () => {
  const judge = judging('apiextensions.k8s.io/v1', 'CustomResourceDefinition');
  expect(judge(having('Established=False/Installing'))).toBe(
    'Available:Installing Progressing:Installing',
  );
  expect(judge(having('NamesAccepted=False/KindConflict'))).toBe('Available:KindConflict');
  expect(judge(having('Established=False/NotAccepted'))).toBe('Available:NotAccepted');
  expect(judge(having('Established=True', 'NamesAccepted=False/Clash'))).toBe('Degraded:Clash');
  expect(judge(having('Established=True', 'NamesAccepted=True'))).toBe('');
});

test('an APIService follows its Available condition', () => {
  const judge = judging('apiregistration.k8s.io/v1', 'APIService');
  expect(judge({})).toBe(UNREPORTED);
  expect(judge(having('Available=False/MissingEndpoints'))).toBe('Available:MissingEndpoints');
  expect(judge(having('Available=True/Passed'))).toBe('');
});

describe('any other object', () => {
  const judge = judging('example.com/v1', 'Deployment');

  test.each([undefined, {}, { observedGeneration: -1 }, { conditions: [] }])(
    'with the status %j has not been looked at',
    (status) => expect(judge(status)).toBe(UNREPORTED),
  );

  test.each([
    ['', ['Ready=True']],
    ['', ['Available=True', 'Progressing=True/NewReplicaSetAvailable']],
    ['Available:Broken', ['Ready=False/Broken']],
    ['Available:ReadyFalse', ['Ready=False/not one word']],
    ['Available?:Busy Progressing:Busy', ['Ready=Unknown/Busy', 'Reconciling=True/Busy']],
    ['Available:Bad Degraded:Stuck', ['Ready=False/Bad', 'Stalled=True/Stuck']],
    ['Progressing:Busy', ['Available=True', 'Ready=False/Busy', 'Progressing=True/Busy']],
    ['Degraded:Slow', ['Available=True', 'Degraded=True/Slow']],
    ['Degraded:Early', ['Available=True', 'Degraded=False', 'Ready=False/Early']],
    ['Degraded?:Blind', ['Available=True', 'Ready=Unknown/Blind']],
    ['Degraded?:DegradedUnknown', ['Available=True', 'Degraded=Perhaps']],
    [
      'Degraded:ProgressDeadlineExceeded',
      ['Available=True', 'Progressing=False/ProgressDeadlineExceeded'],
    ],
    ['Upgradeable:TooOld', ['Ready=True', 'Upgradeable=False/TooOld']],
    ['Available?:NoHealthSignal', ['Scheduled=False/Disabled']],
    ['Degraded?:StalledUnknown', ['Ready=True', 'Stalled=true']],
    ['Progressing?:ReconcilingUnknown', ['Ready=True', 'Reconciling=yes']],
    [
      'Progressing?:Paused Degraded:Early',
      ['Available=True', 'Progressing=Unknown/Paused', 'Ready=False/Early'],
    ],
    ['Available?:ReadyUnknown', ['Ready=True', 'Ready=False']],
    ['', ['Ready=True', 'Ready=True']],
  ])('has the faults "%s" with %j', (faults, conditions) => {
    expect(judge(having(...conditions))).toBe(faults);
  });

  test('is behind if a condition that is read is', () => {
    const old = (type) => ({ type, status: 'True', observedGeneration: 1 });
    const ready = { type: 'Ready', status: 'True', observedGeneration: 2 };
    expect(judge({ conditions: [old('Ready')] }, {}, { generation: 2 })).toBe(BEHIND);
    expect(judge({ conditions: [ready, old('Issued')] }, {}, { generation: 2 })).toBe('');
  });

  test.each([
    ['2', ''],
    [null, ''],
    ['1', BEHIND],
    [{}, BEHIND],
  ])(
    'at generation 2 with the observedGeneration %j has the faults "%s"',
    (observedGeneration, faults) => {
      expect(judge({ ...having('Ready=True'), observedGeneration }, {}, { generation: 2 })).toBe(
        faults,
      );
    },
  );

  test.each([{ conditions: 'fine' }, { conditions: [null, 3, { type: 7 }] }, { conditions: {} }])(
    'with the unreadable status %j is not well',
    (status) => expect(judge(status)).toBe('Available?:NoHealthSignal'),
  );
});

test('an object of any shape is judged, in short words that a status can hold', () => {
  const words = (text: string) => fc.constantFrom(...text.split(' '));
  const word = words('Ready Available Progressing Failed True False Unknown Running LoadBalancer');
  const junk = fc.oneof(
    word,
    fc.string({ unit: 'binary' }),
    fc.jsonValue({ maxDepth: 1 }),
    fc.constant('<\n'.repeat(500)),
  );
  const condition = fc.record({ type: word, status: junk, reason: junk, message: junk });
  const container = fc.record({
    name: junk,
    state: fc.record({ waiting: fc.record({ reason: junk }) }),
  });
  const field = words(
    'conditions containerStatuses phase reason message type replicas availableReplicas observedGeneration updateStrategy loadBalancer lastScheduleTime __proto__',
  );
  const part = fc.oneof(
    junk,
    fc.dictionary(
      field,
      fc.oneof(junk, fc.array(fc.oneof(condition, container, junk), { maxLength: 3 })),
    ),
  );
  const kinds = words(
    'apps/v1:Deployment apps/v1:StatefulSet apps/v1:DaemonSet v1:Pod v1:Node v1:Service batch/v1:Job batch/v1:CronJob a.example/v1:Widget',
  );
  const property = fc.property(kinds, part, part, (name, spec, status) => {
    const [apiVersion, kind] = name.split(':');
    const object: any = { apiVersion, kind, metadata: { name: 'x', generation: 1 }, spec, status };
    const lines = builtIn(object).map(({ reason, message }) => `${reason} ${message}\n`);
    expect(lines.join('')).toMatch(/^(?:[A-Za-z]\w{0,63} \P{Cc}{1,256}\n)*$/u);
  });
  fc.assert(property, { seed: 12, numRuns: 500 });
});
