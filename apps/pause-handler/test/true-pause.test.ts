// Paused=True means that the work has stopped. Statuses are set as the real controllers set them.
import { timestamp } from '@deckhands/kit';
import { describe, expect, test } from 'vitest';
import {
  addons,
  annotation,
  condition,
  ofProd,
  ownedBy,
  PAUSED,
  prod,
  RECORD,
  rule,
  setUp,
} from './support.ts';

const shared = setUp();
const all = (kind) => rule(kind, { selector: {} });
const inSeconds = (seconds) => timestamp(Date.now() + seconds * 1000);
const SKIP = 'argocd.argoproj.io/skip-reconcile';

describe.concurrent('times', () => {
  test('a window opens and closes by itself, and says why on the policy and its targets', async () => {
    const box = await shared.sandbox();
    const job = await box.make('CronJob', 'job');
    const far = { start: inSeconds(3600), end: inSeconds(7200) };
    const policy = await box.policy({
      windows: [far],
      reason: 'DB upgrade',
      targets: [all('CronJob')],
    });
    const waiting = await box.expectResumed(policy);
    expect(waiting.status).toMatchObject({ nextStart: far.start, nextEnd: far.end });

    const start = inSeconds(2);
    await box.patch(policy, { spec: { windows: [{ ...far, start }] } });
    expect(await box.expectPaused(policy)).toHaveCondition('Paused', { message: /^DB upgrade/ });
    const [holder] = JSON.parse(annotation(await box.get(job), RECORD)).holders;
    expect(holder).toMatchObject({ cause: 'spec.windows', reason: 'DB upgrade', until: far.end });
    expect(holder.since >= start).toBe(true);
    await box.expectEvent('Paused', /^Paused by PausePolicy.*: DB upgrade$/, 'CronJob');

    const end = inSeconds(2);
    await box.patch(policy, { spec: { windows: [{ start, end }] } });
    await box.expectResumed(policy);
    expect(timestamp(Date.now()) >= end).toBe(true);
    await box.expectUntouched(job);
  });

  test('a manual hold ends at spec.until', async () => {
    const box = await shared.sandbox();
    const { target, policy } = await box.holdAddons({ paused: true, until: inSeconds(3600) });
    await box.patch(policy, { spec: { until: inSeconds(2) } });
    expect(await box.expectResumed(policy)).toHaveCondition('Paused', { message: /ended at/ });
    await box.expectUntouched(target);
  });

  test('a mistaken schedule is named, and does not block deletion', async () => {
    const box = await shared.sandbox();
    const { target, policy } = await box.holdAddons();
    await box.patch(policy, { spec: { windows: [{ schedule: '0 22 * * SAX', duration: '1h' }] } });
    const latest = await box.expectCondition(policy, 'Ready', false, 'InvalidSpec');
    expect(latest).toHaveCondition('Ready', { message: /spec.windows.0: schedule "0 22/ });
    await box.client.delete(policy);
    await box.expectGone(policy);
    await box.expectUntouched(target);
  });
});

describe.concurrent('a pause of nothing', () => {
  test.for([
    ['NamespaceNotFound', () => ({ namespaces: ['prdo'] })],
    ['NoTargets', ({ namespace }) => ({ namespaces: [namespace] })],
    ['NoTargets', () => ({ namespaceSelector: { matchLabels: { tier: 'prdo' } } })],
  ])('is %s, before it begins and after', async ([reason, scope]) => {
    const box = await shared.sandbox();
    const spec = { ...scope(box), targets: [all('CronJob')] };
    const policy = await box.make('ClusterPausePolicy', 'freeze', { spec });
    await box.expectCondition(policy, 'Ready', false, reason);
    await box.setPaused(policy, true);
    await box.expectCondition(policy, 'Paused', false, reason);
  });

  test.for(['Usage', 'NodeNetworkConfig'])(
    "a %s, which ignores its domain's switch, is refused",
    async (kind) => {
      const box = await shared.sandbox();
      const target = await box.make(kind, 'a');
      const policy = await box.policy({ paused: true, targets: [all(kind)] });
      await box.expectCondition(policy, 'Paused', false, 'UnknownSwitch');
      await box.expectUntouched(target);
    },
  );
});

describe.concurrent('Cluster API', () => {
  test('a Cluster gets spec.paused, which others follow and which does not keep itself going', async () => {
    const box = await shared.sandbox();
    const cluster = await box.make('Cluster', 'prod');
    const job = await box.make('CronJob', 'job', ofProd);
    const follower = await box.policy({ source: prod, targets: [rule('CronJob')] }, 'follower');
    const policy = await box.policy({ source: prod, paused: true, targets: [all('Cluster')] });
    await Promise.all([policy, follower].map(box.expectPaused));
    expect((await box.get(cluster)).spec.paused).toBe(true);
    await box.setPaused(policy, false);
    await Promise.all([policy, follower].map(box.expectResumed));
    for (const each of [cluster, job]) await box.expectUntouched(each);
  });

  test("a MachineDeployment's pause is incomplete until all below it has stopped", async () => {
    const box = await shared.sandbox();
    const deployment = await box.make('MachineDeployment', 'workers', ofProd);
    const set = await box.make('MachineSet', 'set', {
      ...ofProd,
      ownerReferences: ownedBy(deployment),
    });
    const machine = await box.make('Machine', 'one', { ...ofProd, ownerReferences: ownedBy(set) });
    const policy = await box.policy({ targets: [all('MachineDeployment')] });
    await box.expectCondition(policy, 'Ready', false, 'ChildrenRunning');
    await box.setPaused(policy, true);
    await box.expectCondition(policy, 'Paused', false, 'ChildrenRunning');
    await box.expectProblem(policy, 'ChildrenRunning', /MachineSet .*set/);
    await box.annotate(set, { [PAUSED]: 'true' });
    await box.expectProblem(policy, 'ChildrenRunning', /Machine .*one/);
    await box.patch(policy, { spec: { targets: [all('MachineDeployment'), all('Machine')] } });
    await box.expectPaused(policy);
    expect(annotation(await box.get(machine), PAUSED)).toBe('true');
  });

  test('a record that is copied down neither resumes a MachineSet nor strands one', async () => {
    const box = await shared.sandbox();
    const deployment = await box.make('MachineDeployment', 'workers');
    const theirs = await box.make('MachineSet', 'theirs', { annotations: { [PAUSED]: 'true' } });
    const ours = await box.make('MachineSet', 'ours');
    const sets = rule('MachineSet', { names: ['ours'] });
    const upper = await box.policy(
      { paused: true, targets: [all('MachineDeployment'), sets] },
      'upper',
    );
    const lower = await box.policy({ paused: true, targets: [sets] }, 'lower');
    await Promise.all([upper, lower].map(box.expectPaused));
    const copy = annotation(await box.annotate(deployment, { [PAUSED]: null }), RECORD);
    for (const set of [theirs, ours]) await box.annotate(set, { [RECORD]: copy });
    for (const policy of [upper, lower]) {
      await box.setPaused(policy, false);
      await box.expectResumed(policy);
    }
    expect((await box.get(theirs)).metadata.annotations).toEqual({
      [PAUSED]: 'true',
      [RECORD]: copy,
    });
    expect((await box.get(ours)).metadata.annotations).toEqual({ [RECORD]: copy });
  });

  test.for([
    ['with', true],
    ['before', false],
  ])(
    'when a paused Cluster goes %s its namespace, its targets there are restored: %s',
    async ([, isRestored]) => {
      const box = await shared.sandbox();
      const cluster = await box.make('Cluster', 'prod', { spec: { paused: true } });
      const { target, policy } = await box.holdAddons({ source: prod });
      const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: box.namespace } };
      if (isRestored) await box.client.delete(namespace);
      await box.client.delete(cluster);
      await box.expectCondition(policy, 'Paused', 'Unknown', 'SourceNotFound');
      if (!isRestored) await box.client.delete(namespace);
      await box.client.delete(policy);
      await box.expectGone(policy);
      expect(await box.suspendOf(target)).toBe(isRestored ? undefined : true);
    },
  );
});

describe.concurrent('acknowledgements', () => {
  test.for([
    ['ScaledJob', condition('Paused', 'True')],
    ['Bucket', condition('Synced', 'False', 'ReconcilePaused')],
  ])('one that is left on a %s from before does not count', async ([kind, status]) => {
    const box = await shared.sandbox();
    const target = await box.setStatus(await box.make(kind, 'a'), status);
    const policy = await box.policy({ paused: true, targets: [all(kind)] });
    await box.expectCondition(policy, 'Paused', false, 'Waiting');
    await box.setStatus(target, status);
    await box.expectPaused(policy);
  });

  test("KEDA's counts only once the autoscaler has gone", async () => {
    const box = await shared.sandbox();
    const autoscaler = await box.client.create({
      apiVersion: 'autoscaling/v2',
      kind: 'HorizontalPodAutoscaler',
      metadata: { name: 'keda-hpa-a', namespace: box.namespace },
      spec: {
        maxReplicas: 2,
        scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'a' },
      },
    });
    const scaler = await box.make('ScaledObject', 'a');
    const policy = await box.policy({ paused: true, targets: [all('ScaledObject')] });
    await box.expectCondition(policy, 'Paused', false, 'Waiting');
    await box.setStatus(scaler, { hpaName: 'keda-hpa-a', ...condition('Paused', 'True') });
    await box.expectProblem(policy, 'Waiting', /yet to delete HorizontalPodAutoscaler/);
    await box.client.delete(autoscaler);
    await box.expectPaused(policy);
  });

  test('a Kustomization that was cut off in mid-run is asked for one', async () => {
    const box = await shared.sandbox();
    const REQUEST = 'reconcile.fluxcd.io/requestedAt';
    const target = await box.make('Kustomization', 'addons', {
      annotations: { [REQUEST]: 'monday' },
    });
    await box.setStatus(target, condition('Ready', 'Unknown'));
    const policy = await box.policy({ paused: true, targets: [addons] });
    const asked = await box.until(target, (it) =>
      expect(annotation(it, REQUEST)).not.toBe('monday'),
    );
    await box.expectCondition(policy, 'Paused', false, 'Waiting');
    await box.setStatus(target, { lastHandledReconcileAt: annotation(asked, REQUEST) });
    await box.expectPaused(policy);
    await box.setPaused(policy, false);
    await box.expectResumed(policy);
    await box.expectUntouched(target);
  });

  test("a claim's pause is incomplete until its composite and resources have stopped", async () => {
    const box = await shared.sandbox();
    const refTo = ({ apiVersion, kind, metadata: { name, namespace } }) => ({
      apiVersion,
      kind,
      name,
      namespace,
    });
    const bucket = await box.make('Bucket', 'data');
    const resourceRefs = [bucket, await box.make('Usage', 'usage')].map(refTo);
    const composite = await box.make('XStore', 'store', { spec: { resourceRefs } });
    const claim = await box.make('Store', 'store', { spec: { resourceRef: refTo(composite) } });
    const targets = [];
    let policy;
    for (const [each, child] of [[claim, /XStore/], [composite, /Bucket/], [bucket]]) {
      targets.push(rule(each.kind, { names: [each.metadata.name] }));
      const spec = { paused: true, namespaces: [box.namespace], targets };
      policy = await (policy
        ? box.patch(policy, { spec })
        : box.make('ClusterPausePolicy', 'a', { spec }));
      await box.expectProblem(policy, 'Waiting', /ReconcilePaused/);
      await box.setStatus(each, condition('Synced', 'False', 'ReconcilePaused'));
      await (child
        ? box.expectProblem(policy, 'ChildrenRunning', child)
        : box.expectPaused(policy));
    }
  });
});

describe.concurrent('Argo CD', () => {
  test('a generated Application is paused once its ApplicationSet preserves the switch', async () => {
    const box = await shared.sandbox();
    const set = await box.make('ApplicationSet', 'set');
    const app = await box.make('Application', 'app', { ownerReferences: ownedBy(set) });
    const policy = await box.policy({ targets: [all('Application')] });
    await box.expectCondition(policy, 'Ready', false, 'NotPreserved');
    await box.setPaused(policy, true);
    await box.expectCondition(policy, 'Paused', false, 'NotPreserved');
    await box.expectUntouched(app);
    await box.patch(set, { spec: { preservedFields: { annotations: [SKIP] } } });
    await box.expectPaused(policy);
  });

  test.for([
    () => ({
      annotations: { 'argocd.argoproj.io/tracking-id': 'app:deckhands.dev/PausePolicy:a/b' },
    }),
    (namespace) => ({ labels: { 'app.kubernetes.io/instance': `${namespace}_app` } }),
  ])('the Application that delivers the policy is not paused (%#)', async (marks) => {
    const box = await shared.sandbox();
    const app = await box.make('Application', 'app');
    const spec = { paused: true, targets: [all('Application')] };
    const policy = await box.policy(spec, 'policy', marks(box.namespace));
    await box.expectCondition(policy, 'Paused', false, 'SelfLock');
    await box.expectUntouched(app);
  });

  test('deleting a paused Application gives a warning that it hangs', async () => {
    const box = await shared.sandbox();
    const app = await box.make('Application', 'app', {
      finalizers: ['resources-finalizer.argocd.argoproj.io'],
    });
    const policy = await box.policy({ paused: true, targets: [all('Application')] });
    await box.expectPaused(policy);
    await box.client.delete(app);
    await box.expectProblem(policy, 'Terminating', /deletion hangs/);
    await box.expectEvent('DeletedWhilePaused', /deletion hangs/);
  });
});
