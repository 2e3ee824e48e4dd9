import { describe, expect, test, vi } from 'vitest';
import {
  addons,
  annotation,
  CLUSTER_NAME,
  condition,
  ofProd,
  PAUSED,
  POLICY,
  prod,
  RECORD,
  rule,
  setUp,
} from './support.ts';

const shared = setUp();

describe.concurrent('switches', () => {
  const suspended = { spec: { suspend: true } };
  const annotated = (key, value) => ({ metadata: { annotations: { [key]: value } } });
  const keda = annotated('autoscaling.keda.sh/paused', 'true');

  test.for([
    ['ResourceGroup', annotated(POLICY, 'skip')],
    ['Kustomization', suspended],
    ['GitRepository', suspended],
    ['CronJob', suspended],
    ['Application', annotated('argocd.argoproj.io/skip-reconcile', 'true')],
    // What keeps cluster-autoscaler from removing nodes: kubernetes/autoscaler#9345.
    ['MachineDeployment', { ...annotated(PAUSED, 'true'), spec: { replicas: 2 } }],
    ['HelmRelease', suspended, { observedGeneration: 2 }],
    ['ScaledObject', keda, condition('Paused', 'True')],
    ['ScaledJob', keda, condition('Paused', 'True')],
    [
      'Bucket',
      annotated('crossplane.io/paused', 'true'),
      condition('Synced', 'False', 'ReconcilePaused'),
    ],
    ['Database', { spec: { maintenance: { paused: true } } }, condition('Paused', 'True')],
  ])(
    'each %s is paused, acknowledged if it can be, and restored',
    async ([kind, paused, status]) => {
      const box = await shared.sandbox();
      const cluster = await box.make('Cluster', 'prod', { spec: { paused: true } });
      const target = await box.make(kind, 'mine', ofProd);
      const other = await box.make(kind, 'other', { labels: { [CLUSTER_NAME]: 'test' } });
      const policy = await box.policy({ source: prod, targets: [rule(kind)] });
      if (status) {
        await box.expectCondition(policy, 'Paused', false, 'Waiting');
        await box.setStatus(target, status);
      }
      await box.expectPaused(policy);
      expect(await box.get(target)).toMatchObject(paused);
      await box.expectUntouched(other);

      await box.setPaused(cluster, false);
      await box.expectResumed(policy);
      await box.expectUntouched(target);
    },
  );

  test('a field of the wrong type is named and left alone, and the rest is held', async () => {
    const box = await shared.sandbox();
    const odd = await box.make('Database', 'odd', { spec: { maintenance: 'sunday' } });
    await box.make('Database', 'fine');
    const policy = await box.policy({
      paused: true,
      targets: [rule('Database', { selector: {} })],
    });
    const latest = await box.expectCondition(policy, 'Paused', false, 'BadField');
    expect(latest).toHaveCondition('Ready', { message: /odd: spec.maintenance is not an object/ });
    expect(latest.status.held).toBe(1);
    await box.expectUntouched(odd);
  });

  test("a NodeHealthCheck gets an entry of our own, and keeps others' entries", async () => {
    const box = await shared.sandbox();
    const check = await box.make('NodeHealthCheck', 'workers', {
      spec: { pauseRequests: ['upgrade'] },
    });
    const targets = [rule('NodeHealthCheck', { names: [check.metadata.name] })];
    const policy = await box.make('ClusterPausePolicy', 'freeze', {
      spec: { paused: true, targets },
    });
    await box.expectCondition(policy, 'Paused', false, 'Waiting');
    await box.setStatus(check, { phase: 'Paused' });
    await box.expectPaused(policy);
    const { pauseRequests } = (await box.get(check)).spec;
    expect(pauseRequests).toEqual(['upgrade', 'deckhands.dev/pause-handler']);

    await box.patch(check, { spec: { pauseRequests: [...pauseRequests, 'backup'] } });
    await box.setPaused(policy, false);
    await box.expectResumed(policy);
    expect((await box.get(check)).spec.pauseRequests).toEqual(['upgrade', 'backup']);
  });
});

describe.concurrent('holders', () => {
  test('the last of two holders restores', async () => {
    const box = await shared.sandbox();
    const target = await box.make('Kustomization', 'addons', { spec: { suspend: false } });
    const [first, second] = await Promise.all(
      ['first', 'second'].map((name) => box.policy({ paused: true, targets: [addons] }, name)),
    );
    await Promise.all([first, second].map(box.expectPaused));
    await box.setPaused(first, false);
    await box.expectResumed(first);
    expect(await box.suspendOf(target)).toBe(true);
    await box.client.delete(second);
    await box.expectGone(second);
    await box.expectUntouched(target);
  });

  test('a manual hold is ORed with the source, and what was paused before stays paused', async () => {
    const box = await shared.sandbox();
    const cluster = await box.make('Cluster', 'prod', { spec: { paused: true } });
    const running = await box.make('Kustomization', 'running', ofProd);
    const stopped = await box.make('Kustomization', 'stopped', {
      ...ofProd,
      spec: { suspend: true },
    });
    const policy = await box.policy({
      source: prod,
      paused: true,
      targets: [rule('Kustomization')],
    });
    await box.expectPaused(policy);
    await box.setPaused(cluster, false);
    await box.until(policy, ({ status }) =>
      expect(status).toMatchObject({ pausedSources: 0, held: 2 }),
    );
    await box.setPaused(policy, false);
    await box.expectResumed(policy);
    await box.expectUntouched(running);
    await box.expectUntouched(stopped);
  });

  test('a record that cannot be opened is reported and left alone, and the rest is held', async () => {
    const box = await shared.sandbox();
    const forged = JSON.stringify({
      version: 1,
      path: ['spec', 'prune'],
      written: true,
      previous: false,
      holders: [
        {
          policy: `PausePolicy/${box.namespace}/policy`,
          cause: 'spec.paused',
          since: '2026-01-01T00:00:00Z',
        },
      ],
    });
    const odd = await Promise.all(
      ['{', '{"version":3}', forged].map((text, at) =>
        box.make('Kustomization', `odd-${at}`, { annotations: { [RECORD]: text } }),
      ),
    );
    const fine = await box.make('Kustomization', 'fine');
    const policy = await box.policy({
      paused: true,
      targets: [rule('Kustomization', { selector: {} })],
    });
    await box.until(policy, ({ status }) =>
      expect(status).toMatchObject({ held: 1, problemCount: 3 }),
    );
    const { status } = await box.expectCondition(policy, 'Paused', false, 'BadRecord');
    expect(status.problems.map(({ message }) => message)).toEqual([
      expect.stringContaining('damaged'),
      expect.stringContaining('needs a newer pause-handler'),
      expect.stringContaining("not this kind's switch"),
    ]);
    expect(await box.suspendOf(fine)).toBe(true);
    await box.setPaused(policy, false);
    await box.expectCondition(policy, 'Ready', false, 'BadRecord');
    for (const each of [...odd, fine]) await box.expectUntouched(each);
  });
});

describe.concurrent('during a pause', () => {
  test('Git reverting the switch is reported, and the edit stays (fluxcd/flux2#3462)', async () => {
    const box = await shared.sandbox();
    const { target, policy } = await box.holdAddons();
    const { apiVersion, kind, spec } = target;
    const metadata = { name: 'addons', namespace: box.namespace };
    await box.client.apply(
      { apiVersion, kind, metadata, spec: { ...spec, suspend: false } },
      { force: true },
    );
    const { status } = await box.expectCondition(policy, 'Paused', false, 'Overridden');
    expect(status.problems).toMatchObject([{ object: `Kustomization ${box.namespace}/addons` }]);

    await box.setPaused(policy, false);
    await box.expectResumed(policy);
    expect(await box.suspendOf(target)).toBe(false);
    expect(annotation(await box.get(target), RECORD)).toBeUndefined();
  });

  test('Enforce pauses again, each time, and restores the latest edit', async () => {
    const box = await shared.sandbox();
    const target = await box.make('ResourceGroup', 'group');
    const targets = [rule('ResourceGroup', { names: ['group'] })];
    const policy = await box.policy({ paused: true, onOverride: 'Enforce', targets });
    await box.expectPaused(policy);
    for (const edit of ['manage', 'detach-on-delete']) {
      await box.annotate(target, { [POLICY]: edit });
      await box.until(target, (latest) => expect(annotation(latest, POLICY)).toBe('skip'));
    }
    await box.expectEvent('Enforced', /ResourceGroup/);
    await box.setPaused(policy, false);
    await box.expectResumed(policy);
    expect(annotation(await box.get(target), POLICY)).toBe('detach-on-delete');
  });

  test('a deleted policy names a damaged record that it leaves behind', async () => {
    const box = await shared.sandbox();
    const target = await box.make('Kustomization', 'addons');
    const policy = await box.policy({
      paused: true,
      targets: [rule('Kustomization', { selector: {} })],
    });
    await box.expectPaused(policy);
    await box.annotate(target, { [RECORD]: '😀' });
    await box.client.delete(policy);
    await box.expectGone(policy);
    await box.expectEvent('BadRecord', /addons, so a hold there stays/);
  });

  test('a policy that is replaced, annotations and all, restores a kind that it has dropped', async () => {
    const box = await shared.sandbox();
    const job = await box.make('CronJob', 'job');
    const policy = await box.policy({ paused: true, targets: [rule('CronJob', { selector: {} })] });
    await box.expectPaused(policy);
    const metadata = { annotations: null, finalizers: null };
    await box.patch(policy, { metadata, spec: { targets: [addons] } });
    await box.expectCondition(policy, 'Paused', false, 'TargetNotFound');
    await box.expectUntouched(job);
  });

  test('a new object is held, and one that leaves the selector or the policy is restored', async () => {
    const box = await shared.sandbox();
    const labels = { tier: 'addon' };
    const selector = { matchLabels: labels };
    const job = await box.make('CronJob', 'job', { labels });
    const targets = [rule('Kustomization', { selector }), rule('CronJob', { selector })];
    const policy = await box.policy({ paused: true, targets });
    await box.expectPaused(policy);

    const late = await box.make('Kustomization', 'late', { labels });
    await box.until(late, ({ spec }) => expect(spec.suspend).toBe(true));
    await box.patch(late, { metadata: { labels: { tier: null } } });
    await box.until(late, ({ spec }) => expect(spec.suspend).toBeUndefined());

    await box.patch(policy, { spec: { targets: [targets[0]] } });
    await box.until(policy, (latest) =>
      expect(annotation(latest, 'deckhands.dev/pause-kinds')).toBe(
        'Kustomization.kustomize.toolkit.fluxcd.io',
      ),
    );
    await box.expectUntouched(job);
  });

  test('a hold never starts on a terminating object, but does end on one', async () => {
    const box = await shared.sandbox();
    const finalizers = ['example.com/cleanup'];
    const [early, late] = await Promise.all(
      ['early', 'late'].map((name) => box.make('Kustomization', name, { finalizers })),
    );
    await box.client.delete(early);
    const policy = await box.policy({
      paused: true,
      targets: [rule('Kustomization', { selector: {} })],
    });
    await box.expectPaused(policy);
    await box.expectUntouched(early);
    expect((await box.get(late)).metadata.finalizers).toEqual(finalizers);

    await box.client.delete(late);
    await box.expectEvent('DeletedWhilePaused', /late.*not pruned/);
    await box.setPaused(policy, false);
    await box.expectResumed(policy);
    await box.expectUntouched(late);
  });

  test('pruning a suspended HelmRelease gives a warning (fluxcd/helm-controller#568)', async () => {
    const box = await shared.sandbox();
    const release = await box.make('HelmRelease', 'app');
    const policy = await box.policy({
      paused: true,
      targets: [rule('HelmRelease', { selector: {} })],
    });
    await box.until(policy, ({ status }) => expect(status.held).toBe(1));
    await box.client.delete(release);
    await box.expectEvent('DeletedWhilePaused', /app.*workloads are orphaned/);
  });

  test.for(['Cluster', 'policy'])(
    'what delivers the %s is suspended only by opt-in',
    async (what) => {
      const box = await shared.sandbox();
      const labels = {
        'kustomize.toolkit.fluxcd.io/name': 'addons',
        'kustomize.toolkit.fluxcd.io/namespace': box.namespace,
      };
      const labelled = (each) => (each === what ? { labels } : {});
      const cluster = await box.make('Cluster', 'prod', labelled('Cluster'));
      const target = await box.make('Kustomization', 'addons');
      const policy = await box.policy(
        { source: prod, targets: [addons] },
        'policy',
        labelled('policy'),
      );
      await box.expectCondition(policy, 'Ready', false, 'SelfLock');
      await box.setPaused(cluster, true);
      await box.expectCondition(policy, 'Paused', false, 'SelfLock');
      await box.expectUntouched(target);
      await box.patch(policy, { spec: { targets: [{ ...addons, allowSelfLock: true }] } });
      await box.expectPaused(policy);
      expect(await box.suspendOf(target)).toBe(true);
    },
  );
});

// This one runs alone, since it sets the clock of the whole process.
test('a step of the clock does not lengthen a backoff', async ({ onTestFinished }) => {
  const box = await shared.sandbox();
  const { target } = await box.holdAddons({ paused: true, onOverride: 'Enforce' });
  const resume = async () => {
    await box.patch(target, { spec: { suspend: false } });
    await box.until(target, ({ spec }) => expect(spec.suspend).toBe(true));
  };
  await resume();
  await box.expectEvent('Enforced', /addons/);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3_600_000, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  await resume();
  expect(await box.suspendOf(target)).toBe(true);
});
