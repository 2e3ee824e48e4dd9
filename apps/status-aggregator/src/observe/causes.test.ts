import { describe, expect, test } from 'vitest';
import { explain, summaryOfPod } from './causes.ts';
import { builtInVerdict } from './verdict.ts';

const labels = { app: 'web', 'pod-template-hash': 'new' };
const http = { httpGet: { path: '/healthz?token=x', port: 80 } };
const waiting = (reason, message = '') => ({ state: { waiting: { reason, message } } });
const crashed = (restartCount, terminated: object = { exitCode: 1, reason: 'Error' }) => ({
  ...waiting('CrashLoopBackOff'),
  restartCount,
  lastState: { terminated: { message: 'the password is hunter2', ...terminated } },
});
const running = { state: { running: { startedAt: '2030-01-01T00:10:00Z' } }, started: true };
const unreadySince = (lastTransitionTime) => [
  { type: 'Ready', status: 'False', lastTransitionTime },
];

const pod = (container: object, { spec = {}, metadata = {}, status = {} } = {}): any => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'p', labels, ...metadata },
  spec: { containers: [{ name: 'app', image: 'timeout:1', ...spec }] },
  status: { phase: 'Running', containerStatuses: [{ name: 'app', ...container }], ...status },
});

const progress = { type: 'Progressing', status: 'True', reason: 'ReplicaSetUpdated' };
const rollout = (generation = 1) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web', generation },
  spec: { replicas: 1, selector: { matchLabels: { app: 'web' } } },
  status: {
    observedGeneration: 1,
    replicas: 2,
    updatedReplicas: 1,
    availableReplicas: 1,
    conditions: [{ ...progress, message: 'ReplicaSet "web-new" is progressing.' }],
  },
});

function explained(object, ...pods) {
  const candidates = pods.map((each) => ({ ...each, ...summaryOfPod(each) }));
  const { faults, outlook } = explain(
    { object, verdict: builtInVerdict(object, true) },
    candidates,
  ).verdict;
  const reasons = faults.map(({ type, reason }) => `${type} ${reason}`).join(', ');
  return { reasons, message: faults[0]?.message, outlook };
}

const both = (reason) => `Progressing ${reason}, Degraded ${reason}`;
const ROLLING = 'Progressing RollingOut';

test.each<any[]>([
  [
    pod(crashed(1)),
    both('CrashLoopBackOff'),
    'failing',
    'is in CrashLoopBackOff after exit code 1',
  ],
  [
    pod(crashed(3, { exitCode: 137, reason: 'OOMKilled' }), { spec: { livenessProbe: http } }),
    both('CrashLoopBackOff'),
    'doubtful',
    'is in CrashLoopBackOff after exit code 137 (OOMKilled)',
  ],
  [
    pod(crashed(5, { exitCode: 137 }), { spec: { livenessProbe: { exec: {} } } }),
    both('CrashLoopBackOff'),
    'hopeless',
    'is in CrashLoopBackOff after exit code 137, perhaps for failing its liveness probe',
  ],
  [
    pod(
      { ...crashed(9), ...running },
      { status: { conditions: unreadySince('2030-01-01T00:00:00Z') } },
    ),
    both('CrashLoopBackOff'),
    'failing',
    'is in CrashLoopBackOff after exit code 1',
  ],
  [
    pod(
      { ...crashed(9), ...running },
      {
        spec: { readinessProbe: http },
        status: { conditions: unreadySince('2030-01-02T00:00:00Z') },
      },
    ),
    ROLLING,
    undefined,
    'has not passed its readiness probe (GET /healthz on port 80)',
  ],
  [
    pod(waiting('ErrImagePull', 'failed to resolve reference "timeout:1": not found')),
    both('ErrImagePull'),
    'hopeless',
    'is in ErrImagePull for the image timeout:1: not found',
  ],
  [
    pod(waiting('ImagePullBackOff', 'Back-off pulling image "timeout:1"')),
    both('ImagePullBackOff'),
    'hopeless',
    'is in ImagePullBackOff for the image timeout:1',
  ],
  [
    pod(waiting('ImagePullBackOff', 'Back-off pulling image: ErrImagePull: 429 Too Many Requests')),
    both('ImagePullBackOff'),
    'failing',
    'is in ImagePullBackOff for the image timeout:1: 429 Too Many Requests',
  ],
  [
    pod(waiting('CreateContainerConfigError', 'secret "keys" not found')),
    both('CreateContainerConfigError'),
    'failing',
    'is waiting in CreateContainerConfigError: secret "keys" not found',
  ],
  [pod(waiting('ContainerCreating')), ROLLING, undefined, 'is being created'],
])('a rollout names its pod, container and reason: %#', (given, reasons, outlook, text) => {
  const message = `1 of 1 pods are updated: pod p: container app ${text}`;
  expect(explained(rollout(), given)).toEqual({ reasons, outlook, message });
});

describe('a failing pod', () => {
  const ownedBy = (kind, name) => ({ ownerReferences: [{ kind, name, controller: true }] });

  test.each([
    ['of another Deployment', { metadata: ownedBy('ReplicaSet', 'web-worker-abc') }],
    ['of a Job with the same labels', { metadata: ownedBy('Job', 'web') }],
    ['with other labels', { metadata: { labels: {} } }],
    ['that is going', { metadata: { deletionTimestamp: 'now' } }],
    ['that was evicted', { status: { phase: 'Failed' } }],
  ])('%s is not blamed', (_, changes) => {
    expect(explained(rollout(), pod(crashed(9), changes)).message).toBe('1 of 1 pods are updated');
  });

  test('is no lasting failure once an edit may have mended it', () => {
    const old = pod(crashed(9), {
      metadata: { labels: { ...labels, 'pod-template-hash': 'old' } },
    });
    expect(explained(rollout(), old)).toMatchObject({ reasons: ROLLING, outlook: undefined });
    expect(explained(rollout(2), pod(crashed(9))).outlook).toBeUndefined();
  });

  test('outranks one that is only starting', () => {
    const crash = pod(crashed(9), { metadata: { name: 'z', ...ownedBy('ReplicaSet', 'web-new') } });
    expect(explained(rollout(), pod(running), crash).message).toContain('pod z');
  });

  test('of a Job is left to its backoff limit', () => {
    const job = { ...rollout(), apiVersion: 'batch/v1', kind: 'Job', status: {} };
    expect(explained(job, pod(crashed(9)))).toMatchObject({
      reasons: 'Progressing JobRunning',
      outlook: undefined,
    });
    const failed = { ...job, status: { conditions: [{ type: 'Failed', status: 'True' }] } };
    expect(explained(failed).outlook).toBe('hopeless');
  });

  test('explains itself, also in an init container', () => {
    const status = { phase: 'Pending', initContainerStatuses: [{ name: 'init', ...crashed(5) }] };
    expect(explained(pod(waiting('PodInitializing'), { status }))).toEqual({
      reasons: 'Available CrashLoopBackOff',
      message: 'init container init is in CrashLoopBackOff after exit code 1',
      outlook: 'hopeless',
    });
  });
});
