import { describe, expect, test } from 'vitest';
import {
  addons,
  annotation,
  CLUSTER_NAME,
  ofProd,
  ownedBy,
  PAUSED,
  prod,
  rule,
  setUp,
} from './support.ts';

const shared = setUp();
const retired = { ...addons, apiVersion: 'kustomize.toolkit.fluxcd.io/v0' };

async function heldForVanishedCluster() {
  const box = await shared.sandbox();
  const cluster = await box.make('Cluster', 'prod', { spec: { paused: true } });
  const { target, policy } = await box.holdAddons({ source: prod });
  await box.client.delete(cluster);
  return { box, target, policy };
}

describe.concurrent('sources', () => {
  test("a source's own annotation pauses it, whatever its value, and its Cluster's does not", async () => {
    const box = await shared.sandbox();
    const cluster = await box.make('Cluster', 'prod', { annotations: { [PAUSED]: '' } });
    const workers = await box.make('MachineDeployment', 'workers', {
      ownerReferences: ownedBy(cluster),
    });
    const owned = await box.make('CronJob', 'owned', { ownerReferences: ownedBy(workers, false) });
    const unowned = await box.make('CronJob', 'unowned', ofProd);
    const source = rule('MachineDeployment', { name: 'workers' });
    const policy = await box.policy({
      source,
      targets: [rule('CronJob', { ownedBySource: true })],
    });
    await box.expectResumed(policy);
    await box.annotate(workers, { [PAUSED]: 'false' });
    await box.expectPaused(policy);
    expect([await box.suspendOf(owned), await box.suspendOf(unowned)]).toEqual([true, false]);
  });

  test('a paused annotation that we wrote does not keep the pause going', async () => {
    const box = await shared.sandbox();
    const cluster = await box.make('Cluster', 'prod', { spec: { paused: true } });
    const workers = await box.make('MachineDeployment', 'workers', ofProd);
    const source = rule('MachineDeployment', { name: 'workers' });
    const policy = await box.policy({ source, targets: [rule('MachineDeployment')] });
    await box.expectPaused(policy);
    expect(annotation(await box.get(workers), PAUSED)).toBe('true');
    await box.setPaused(cluster, false);
    await box.expectResumed(policy);
    await box.expectUntouched(workers);
  });

  test('a missing source releases nothing, until it is back and running', async () => {
    const { box, target, policy } = await heldForVanishedCluster();
    await box.expectCondition(policy, 'Paused', 'Unknown', 'SourceNotFound');
    expect(await box.suspendOf(target)).toBe(true);
    await box.make('Cluster', 'prod');
    await box.expectResumed(policy);
    await box.expectUntouched(target);
  });

  test('deleting a policy leaves the holds of a paused Cluster that has vanished', async () => {
    const { box, target, policy } = await heldForVanishedCluster();
    await box.client.delete(policy);
    await box.expectGone(policy);
    expect(await box.suspendOf(target)).toBe(true);
    await box.expectEvent('HoldsKept', /addons/);
  });

  test('deleting a policy ends a manual hold, although its source never existed', async () => {
    const box = await shared.sandbox();
    const target = await box.make('Kustomization', 'addons');
    const policy = await box.policy({ source: prod, paused: true, targets: [addons] });
    await box.until(target, ({ spec }) => expect(spec.suspend).toBe(true));
    await box.client.delete(policy);
    await box.expectGone(policy);
    await box.expectUntouched(target);
  });

  test('a selector serves each Cluster separately', async () => {
    const box = await shared.sandbox();
    const labels = { fleet: 'yes' };
    const names = ['a', 'b', 'c'];
    const [a, b, c] = await Promise.all(names.map((name) => box.make('Cluster', name, { labels })));
    const targets = await Promise.all(
      names.map((name) => box.make('CronJob', name, { labels: { [CLUSTER_NAME]: name } })),
    );
    const source = { kind: 'Cluster', selector: { matchLabels: labels } };
    const policy = await box.policy({ source, targets: [rule('CronJob', { selector: {} })] });
    const expectSuspended = async (status, expected) => {
      await box.until(policy, (latest) => expect(latest.status).toMatchObject(status));
      expect(await Promise.all(targets.map(box.suspendOf))).toEqual(expected);
    };

    await box.setPaused(a, true);
    await expectSuspended({ pausedSources: 1, held: 1 }, [true, false, false]);
    await Promise.all([b, c].map((each) => box.setPaused(each, true)));
    await expectSuspended({ pausedSources: 3, held: 3 }, [true, true, true]);
    await box.client.delete(c);
    await box.patch(b, { metadata: { labels: { fleet: null } } });
    await box.setPaused(a, false);
    await expectSuspended({ pausedSources: 0, held: 1 }, [false, false, true]);
    await box.expectCondition(policy, 'Ready', false, 'SourceNotFound');
  });
});

describe.concurrent('reach', () => {
  test("a ClusterPausePolicy reaches its namespaces, but not a namesake Cluster's objects", async () => {
    const boxes = await Promise.all([0, 1, 2, 3].map(() => shared.sandbox()));
    const [home, flux, namesake] = boxes;
    await home.make('Cluster', 'prod', { spec: { paused: true } });
    await namesake.make('Cluster', 'prod');
    const jobs = await Promise.all(boxes.map((box) => box.make('CronJob', 'job', ofProd)));
    const suspended = () => Promise.all(jobs.map(home.suspendOf));
    const policy = await home.make('ClusterPausePolicy', 'wide', {
      spec: { source: { ...prod, namespace: home.namespace }, targets: [rule('CronJob')] },
    });
    await home.expectPaused(policy);
    expect(await suspended()).toEqual([true, false, false, false]);

    const values = [flux.namespace, namesake.namespace];
    const matchExpressions = [{ key: 'kubernetes.io/metadata.name', operator: 'In', values }];
    await home.patch(policy, { spec: { namespaceSelector: { matchExpressions } } });
    await home.expectPaused(policy);
    expect(await suspended()).toEqual([false, true, false, false]);
  });

  test('what a PausePolicy cannot reach is named, and does not stop the rest', async () => {
    const [box, elsewhere] = await Promise.all([shared.sandbox(), shared.sandbox()]);
    const check = await box.make('NodeHealthCheck', 'workers');
    const foreign = await elsewhere.make('Kustomization', 'addons');
    const job = await box.make('CronJob', 'job');
    const policy = await box.policy({
      paused: true,
      targets: [
        addons,
        rule('NodeHealthCheck', { names: [check.metadata.name] }),
        { apiVersion: 'apps/v1', kind: 'Deployment', selector: {} },
        { apiVersion: 'ec2.aws.upbound.io/v1beta1', kind: 'VPC', selector: {} },
        { apiVersion: 'keda.sh/v9', kind: 'ScaledJob', selector: {} },
        rule('CronJob', { names: ['job'] }),
      ],
    });
    await box.until(policy, ({ status }) => expect(status.held).toBe(1));
    const { status } = await box.expectCondition(policy, 'Paused', false, 'UnknownSwitch');
    expect(status.problems.map(({ object, reason }) => `${object}: ${reason}`)).toEqual([
      'Deployment.apps: UnknownSwitch',
      'Kustomization addons: TargetNotFound',
      'NodeHealthCheck.remediation.medik8s.io: ClusterScoped',
      'ScaledJob.keda.sh: VersionNotServed',
      'VPC.ec2.aws.upbound.io: NotInstalled',
    ]);
    expect(await box.suspendOf(job)).toBe(true);
    await box.expectUntouched(check);
    await box.expectUntouched(foreign);
    await box.client.delete(policy);
    await box.expectGone(policy);
    await box.expectUntouched(job);
  });

  test('a malformed selector is named, releases nothing, and does not block deletion', async () => {
    const box = await shared.sandbox();
    const { target, policy } = await box.holdAddons();
    const selector = { matchLabels: { 'no spaces': 'x' } };
    await box.patch(policy, { spec: { targets: [rule('Kustomization', { selector })] } });
    const broken = await box.expectCondition(policy, 'Paused', 'Unknown');
    expect(broken).toHaveCondition('Ready', {
      reason: 'InvalidSpec',
      message: /selector.*no spaces/,
    });
    expect(await box.suspendOf(target)).toBe(true);
    await box.client.delete(policy);
    await box.expectGone(policy);
    await box.expectUntouched(target);
  });

  test('a policy that outgrows its limit starts no hold, and still ends those that it has', async () => {
    const box = await shared.sandbox();
    const names = Array.from({ length: 18 }, (_, at) => `n${at}`);
    const [clusters, [first, second]] = await Promise.all(
      ['Cluster', 'CronJob'].map((kind) => Promise.all(names.map((name) => box.make(kind, name)))),
    );
    await box.setPaused(clusters[0], true);
    const source = { kind: 'Cluster', selector: {} };
    const policy = await box.policy({ source, targets: [rule('CronJob', { names: ['n0'] })] });
    await box.expectPaused(policy);
    await box.patch(policy, { spec: { targets: Array(64).fill(rule('CronJob', { names })) } });
    await box.expectCondition(policy, 'Paused', false, 'TooManyTargets');
    expect([await box.suspendOf(first), await box.suspendOf(second)]).toEqual([true, false]);
    await box.setPaused(clusters[0], false);
    await box.expectResumed(policy);
    await box.expectUntouched(first);
  });

  test('a version that is not served keeps its holds during the pause, and ends them after', async () => {
    const box = await shared.sandbox();
    const { target, policy } = await box.holdAddons();
    await box.patch(policy, { spec: { targets: [retired] } });
    await box.expectCondition(policy, 'Paused', false, 'VersionNotServed');
    expect(await box.suspendOf(target)).toBe(true);
    await box.setPaused(policy, false);
    await box.expectResumed(policy);
    await box.expectUntouched(target);
  });

  test('a deleted policy waits for a kind whose CRD serves no version', async () => {
    const box = await shared.sandbox();
    const crd = await box.client.create({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'vaults.off.upbound.io' },
      spec: {
        group: 'off.upbound.io',
        scope: 'Namespaced',
        names: { kind: 'Vault', plural: 'vaults' },
        versions: [
          {
            name: 'v1',
            served: false,
            storage: true,
            schema: { openAPIV3Schema: { type: 'object' } },
          },
        ],
      },
    });
    const annotations = { 'deckhands.dev/pause-kinds': 'Vault.off.upbound.io' };
    const policy = await box.policy({ targets: [addons] }, 'policy', { annotations });
    await box.expectResumed(policy);
    await box.client.delete(policy);
    await box.expectCondition(policy, 'Ready', false, 'VersionNotServed');
    await box.client.delete(crd);
    await box.expectGone(policy);
  });

  test('while a kind cannot be searched, a source takes over from a manual hold', async () => {
    const box = await shared.sandbox();
    const cluster = await box.make('Cluster', 'prod');
    const { target, policy } = await box.holdAddons({ source: prod, paused: true });
    await box.patch(policy, { spec: { targets: [retired] } });
    await box.expectCondition(policy, 'Paused', false, 'VersionNotServed');
    await box.setPaused(cluster, true);
    await box.until(policy, ({ status }) => expect(status.pausedSources).toBe(1));
    await box.setPaused(policy, false);
    await box.expectCondition(policy, 'Paused', false, 'VersionNotServed');
    expect(await box.suspendOf(target)).toBe(true);
  });
});
