import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { resultOf, startOperator, startOurs } from '../src/programs.ts';
import { startKeda } from '../src/rigs/keda.ts';
import {
  aggregate,
  cronJob,
  deployment,
  ourMarks,
  pausePolicy,
  podTemplate,
  statusesOf,
} from './manifests.ts';

const PAUSED = 'autoscaling.keda.sh/paused';

let cluster, user, keda;
const now = (object) => () => user.get(object);
const apply = async (object) => (await user.apply([object]))[0];
const expectPaused = (object) =>
  expect.poll(now(object)).toHaveCondition('Paused', { status: true });
const expectReplicas = (object, replicas) =>
  expect.poll(now(object)).toMatchObject({ spec: { replicas } });

/** A cron trigger that began an hour ago, and lasts for twelve. */
function activeTrigger() {
  const at = (hours) => `0 ${(new Date().getUTCHours() + hours) % 24} * * *`;
  return {
    type: 'cron',
    metadata: { timezone: 'UTC', start: at(23), end: at(11), desiredReplicas: '1' },
  };
}

const scaled = (kind, metadata, spec) =>
  apply({
    apiVersion: 'keda.sh/v1alpha1',
    kind,
    metadata,
    spec: { pollingInterval: 1, triggers: [activeTrigger()], ...spec },
  });

/** A Deployment that KEDA keeps above zero. */
async function newScaledObject(annotations = {}) {
  const namespace = await cluster.createNamespace();
  const web = await apply(deployment('web', namespace));
  const scaler = await scaled(
    'ScaledObject',
    { name: 'web', namespace, annotations },
    { scaleTargetRef: { name: 'web' } },
  );
  await expect.poll(now(scaler)).toHaveCondition('Ready', { status: true });
  const hpa = {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    metadata: { name: 'keda-hpa-web', namespace },
  };
  return { web, scaler, hpa };
}

/** A ScaledJob, for which KEDA keeps one Job. */
async function newScaledJob() {
  const namespace = await cluster.createNamespace();
  const scaler = await scaled(
    'ScaledJob',
    { name: 'work', namespace },
    { jobTargetRef: { template: podTemplate('work') } },
  );
  const jobs = () => user.list({ apiVersion: 'batch/v1', kind: 'Job', namespace });
  await expect.poll(jobs).not.toEqual([]);
  const clear = () => cluster.kubectl(['delete', 'jobs', '--all', '-n', namespace]);
  return { scaler, jobs, clear };
}

/** Waits until KEDA has polled twice, by having it scale another Deployment up from zero. */
async function outlastPolling() {
  const { web } = await newScaledObject();
  for (let polls = 0; polls < 2; polls++) {
    await user.patch(web, { spec: { replicas: 0 } });
    await expectReplicas(web, 1);
  }
}

/** Starts a pause while KEDA is frozen. It must not count until KEDA runs again. */
async function expectPauseWaitsForKeda(scaler) {
  keda.signal('SIGSTOP');
  onTestFinished(() => keda.signal('SIGCONT'));
  const policy = await apply(pausePolicy('while-frozen', [scaler]));
  await expect.poll(now(scaler)).toMatchObject({ metadata: { annotations: { [PAUSED]: 'true' } } });
  await expect.poll(now(policy)).toHaveCondition('Paused', { status: false, reason: 'Waiting' });
  // A later policy has had its turn, so the first has had time to judge.
  await expectPaused(
    await apply(pausePolicy('later', [await apply(cronJob('backup', scaler.metadata.namespace))])),
  );
  expect(statusesOf(await user.history(policy), 'Paused')).toEqual(['False']);

  keda.signal('SIGCONT');
  await expectPaused(policy);
}

beforeAll(async () => {
  ({ cluster, user, keda } = await startKeda());
  await startOperator(cluster, 'pause-handler', {
    rbac: { presets: { keda: true, cronjob: true } },
  });
  await startOperator(cluster, 'status-aggregator', { rbac: { presets: { keda: true } } });
});

test('a paused ScaledObject has no HPA and scales nothing, and both return with the resume', async () => {
  const { web, scaler, hpa } = await newScaledObject();
  await expect.poll(now(hpa)).toBeDefined();
  const policy = await apply(pausePolicy('freeze', [scaler]));
  await expectPaused(policy);
  expect(await user.get(hpa)).toBeUndefined();
  await user.patch(web, { spec: { replicas: 0 } });
  await outlastPolling();
  expect(await user.get(web)).toMatchObject({ spec: { replicas: 0 } });

  await user.patch(policy, { spec: { paused: false } });
  await expectReplicas(web, 1);
  await expect.poll(now(hpa)).toBeDefined();
  expect(await user.get(scaler)).not.toHaveProperty(['metadata', 'annotations', PAUSED]);
  for (const object of [scaler, hpa]) expect(ourMarks(await user.get(object))).toEqual([]);
});

test('a paused ScaledJob starts no Job until the resume', async () => {
  const { scaler, jobs, clear } = await newScaledJob();
  const policy = await apply(pausePolicy('freeze', [scaler]));
  await expectPaused(policy);
  await clear();
  await outlastPolling();
  expect(await jobs()).toEqual([]);

  await user.delete(policy);
  await expect.poll(jobs).not.toEqual([]);
  expect([await user.get(scaler), ...(await jobs())].flatMap(ourMarks)).toEqual([]);
});

test('what its owner had paused is acknowledged, is listed, and stays paused', async () => {
  const { scaler, hpa } = await newScaledObject({ [PAUSED]: 'true' });
  const policy = await apply(pausePolicy('freeze', [scaler]));
  await expectPaused(policy);
  await user.delete(policy);
  await expect.poll(now(policy)).toBeUndefined();

  expect((await user.get(scaler)).metadata.annotations).toEqual({ [PAUSED]: 'true' });
  expect(await user.get(hpa)).toBeUndefined();
  const { stdout } = await resultOf(
    startOurs('pause-handler', ['list'], { KUBECONFIG: cluster.kubeconfig }),
  );
  expect(stdout).toContain(scaler.metadata.namespace);
});

test('the Paused=True of paused-scale-in is no acknowledgement', async () => {
  const { scaler, hpa } = await newScaledObject({ 'autoscaling.keda.sh/paused-scale-in': 'true' });
  await expectPaused(scaler);
  await expect.poll(now(hpa)).toBeDefined();

  await expectPauseWaitsForKeda(scaler);
  expect(await user.get(hpa)).toBeUndefined();
});

test('the Paused=True that a resumed ScaledJob keeps is no acknowledgement', async () => {
  const { scaler, jobs, clear } = await newScaledJob();
  // KEDA loses a race with itself on most resumes.
  const keepsConditionOnResume = async () => {
    const policy = await apply(pausePolicy('earlier', [scaler]));
    await expectPaused(policy);
    await clear();
    await user.delete(policy);
    await expect.poll(now(policy)).toBeUndefined();
    await expect.poll(jobs).not.toEqual([]);
    await outlastPolling();
    return statusesOf([await user.get(scaler)], 'Paused')[0] === 'True';
  };
  await expect.poll(keepsConditionOnResume, { timeout: 240_000 }).toBe(true);

  await expectPauseWaitsForKeda(scaler);
  await clear();
  await outlastPolling();
  expect(await jobs()).toEqual([]);
});

test('status-aggregator shows a pause as suspended, and a lost target as a failure', async () => {
  const { web, scaler } = await newScaledObject();
  const scaling = await apply(aggregate('scaling', [scaler]));
  await expect.poll(now(scaling)).toHaveCondition('Ready', { status: true, reason: 'AsExpected' });
  const policy = await apply(pausePolicy('freeze', [scaler]));
  await expect
    .poll(now(scaling))
    .toHaveCondition('Ready', { status: true, reason: 'SourceSuspended' });

  await user.delete(web);
  await user.delete(policy);
  await expect.poll(now(scaling)).toHaveCondition('Degraded', { status: true });
});
