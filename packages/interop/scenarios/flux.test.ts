import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { serveRepository } from '../src/git.ts';
import { rollOut } from '../src/kubelet.ts';
import { resultOf, startOperator, startOurs } from '../src/programs.ts';
import { reconcileRequest, startFlux } from '../src/rigs/flux.ts';
import {
  aggregate,
  configMap,
  deployment,
  ourMarks,
  pausePolicy,
  releaseAggregate,
  statusesOf,
} from './manifests.ts';

let flux, cluster, user;
const now = (object) => () => user.get(object);
const apply = async (object) => (await user.apply([object]))[0];
const reconcile = (object) => user.patch(object, { metadata: reconcileRequest() });
const appliedAt = (commit) => ({ status: { lastAppliedRevision: `main@sha1:${commit}` } });
const expectReady = (object) => expect.poll(now(object)).toHaveCondition('Ready', { status: true });
const check = (...args) =>
  resultOf(startOurs('status-aggregator', ['check', ...args], { KUBECONFIG: cluster.kubeconfig }));

/** A namespace with a repository of its own. A Kustomization or chart has the folder of its name. */
async function newTenant() {
  const namespace = await cluster.createNamespace();
  const repository = await serveRepository();
  const sourceRef = { kind: 'GitRepository', name: 'repository' };
  const source = {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: sourceRef.kind,
    metadata: { name: sourceRef.name, namespace },
    spec: { interval: '1h', url: repository.url, ref: { branch: 'main' } },
  };
  return {
    namespace,
    source,
    push: async (files) => {
      const commit = await repository.commit(files);
      await apply({ ...source, metadata: { ...source.metadata, ...reconcileRequest() } });
      return commit;
    },
    kustomization: (name, spec = {}) => ({
      apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
      kind: 'Kustomization',
      metadata: { name, namespace },
      spec: { interval: '1h', path: name, prune: true, sourceRef, ...spec },
    }),
    helmRelease: (name) => ({
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { name, namespace },
      spec: {
        interval: '1h',
        chart: { spec: { chart: name, reconcileStrategy: 'Revision', sourceRef } },
      },
    }),
  };
}
const chart = (name) => ({ [`${name}/Chart.yaml`]: { apiVersion: 'v2', name, version: '1.0.0' } });

beforeAll(async () => {
  flux = await startFlux();
  ({ cluster, user } = flux);
  await startOperator(cluster, 'pause-handler', { rbac: { presets: { flux: true } } });
  await startOperator(cluster, 'status-aggregator', {
    rbac: { presets: { flux: true, workloads: true, configuration: true } },
  });
});

describe('pause-handler', () => {
  test('a Kustomization stays suspended while its parent applies it, and catches up afterwards', async () => {
    const { namespace, push, kustomization } = await newTenant();
    const settings = configMap('settings', namespace);
    await push({ 'parent/child.yaml': kustomization('child'), 'child/settings.yaml': settings });
    const parent = await apply(kustomization('parent'));
    const child = kustomization('child');
    await expectReady(child);

    const policy = await apply(pausePolicy('freeze', [child]));
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
    const commit = await push({
      'parent/child.yaml': kustomization('child', { interval: '2h' }),
      'child/settings.yaml': configMap('settings', namespace, '2'),
    });
    await expect.poll(now(parent)).toMatchObject(appliedAt(commit));
    const { lastHandledReconcileAt: before } = (await reconcile(child)).status;
    await expect
      .poll(async () => (await user.get(child)).status.lastHandledReconcileAt)
      .not.toBe(before);
    expect(await user.get(child)).toMatchObject({ spec: { suspend: true, interval: '2h' } });
    expect(await user.get(settings)).toMatchObject({ data: { version: '1' } });
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });

    await user.patch(policy, { spec: { paused: false } });
    await expect.poll(now(settings)).toMatchObject({ data: { version: '2' } });
    expect(await user.get(child)).not.toHaveProperty('spec.suspend');
    expect(ourMarks(await user.get(child))).toEqual([]);
  });

  test('a parent whose manifest declares suspend: false resumes it, and the policy says so', async () => {
    const { namespace, push, kustomization } = await newTenant();
    const child = kustomization('child', { suspend: false });
    await push({
      'parent/child.yaml': child,
      'child/settings.yaml': configMap('settings', namespace),
    });
    const parent = await apply(kustomization('parent'));
    await expectReady(child);
    const policy = await apply(pausePolicy('freeze', [child]));
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });

    await reconcile(parent);
    await expect
      .poll(now(policy))
      .toHaveCondition('Paused', { status: false, reason: 'Overridden' });
    expect(await user.get(child)).toMatchObject({ spec: { suspend: false } });
  });

  test('the Kustomization that delivers a policy is not suspended by it', async () => {
    const { push, kustomization } = await newTenant();
    const root = kustomization('root');
    const policy = pausePolicy('freeze', [root]);
    await push({ 'root/policy.yaml': policy });
    await apply(root);

    await expect.poll(now(policy)).toHaveCondition('Paused', { status: false, reason: 'SelfLock' });
    await push({ 'root/policy.yaml': pausePolicy('freeze', [root], { paused: false }) });
    await expect.poll(now(policy)).toMatchObject({ spec: { paused: false } });
  });

  test('Paused waits for a reconcile that is under way', async () => {
    const { namespace, push, kustomization } = await newTenant();
    const web = deployment('web', namespace);
    await push({ 'shop/web.yaml': web });
    const shop = await apply(kustomization('shop', { wait: true }));
    await expect.poll(now(shop)).toHaveCondition('Healthy', { status: 'Unknown' });

    const policy = await apply(pausePolicy('freeze', [shop]));
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: false, reason: 'Waiting' });
    expect(statusesOf(await user.history(policy), 'Paused')).toEqual(['False']);
    await rollOut(user, web);
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
  });

  test('a HelmRelease is Paused once helm-controller has seen it, and upgrades only afterwards', async () => {
    const { namespace, push, helmRelease } = await newTenant();
    const settings = configMap('settings', namespace);
    await push({ ...chart('shop'), 'shop/templates/settings.yaml': settings });
    const shop = await apply(helmRelease('shop'));
    await expectReady(shop);

    flux.controllers.helm.signal('SIGSTOP');
    onTestFinished(() => flux.controllers.helm.signal('SIGCONT'));
    const policy = await apply(pausePolicy('freeze', [shop]));
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: false, reason: 'Waiting' });
    flux.controllers.helm.signal('SIGCONT');
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });

    const commit = await push({
      'shop/templates/settings.yaml': configMap('settings', namespace, '2'),
    });
    const built = {
      apiVersion: 'source.toolkit.fluxcd.io/v1',
      kind: 'HelmChart',
      metadata: { name: `${namespace}-shop`, namespace },
    };
    await expect
      .poll(now(built))
      .toMatchObject({ status: { artifact: { revision: `1.0.0+${commit.slice(0, 12)}` } } });
    const { lastHandledReconcileAt: before } = (await reconcile(shop)).status;
    await expect
      .poll(async () => (await user.get(shop)).status.lastHandledReconcileAt)
      .not.toBe(before);
    expect(await user.get(settings)).toMatchObject({ data: { version: '1' } });

    await user.delete(policy);
    await expect.poll(now(settings)).toMatchObject({ data: { version: '2' } });
    expect(await user.get(shop)).not.toHaveProperty('spec.suspend');
  });
});

describe('status-aggregator', () => {
  test('a commit that waits for a rollout and for dependsOn is progress, and no outage', async () => {
    const { namespace, push, kustomization } = await newTenant();
    const web = deployment('web', namespace);
    await push({ 'base/web.yaml': web, 'apps/settings.yaml': configMap('settings', namespace) });
    const base = await apply(kustomization('base', { wait: true }));
    const apps = await apply(kustomization('apps', { dependsOn: [{ name: 'base' }] }));
    await rollOut(user, web);
    await expectReady(apps);
    const platform = await apply(aggregate('platform', [base, apps]));
    await expectReady(platform);
    const before = await user.get(platform);

    const commit = await push({ 'base/web.yaml': deployment('web', namespace, '2') });
    await expect.poll(now(base)).toHaveCondition('Healthy', { status: 'Unknown' });
    await expect
      .poll(now(apps))
      .toHaveCondition('Ready', { status: false, reason: 'DependencyNotReady' });
    await expect
      .poll(now(platform))
      .toHaveCondition('Progressing', { status: true, message: /apps/ });
    expect(await user.get(platform)).toHaveCondition('Ready', { status: false });

    await rollOut(user, web);
    await expect.poll(now(apps)).toMatchObject(appliedAt(commit));
    await expectReady(platform);
    const history = await user.history(before);
    expect(statusesOf(history, 'Available')).toEqual(['True']);
    expect(statusesOf(history, 'Degraded')).toEqual(['False']);
  });

  test('a commit that cannot be applied is named, until the next one mends it', async () => {
    const { namespace, push, kustomization } = await newTenant();
    await push({ 'shop/settings.yaml': configMap('settings', namespace) });
    const shop = await apply(kustomization('shop'));
    const platform = await apply(aggregate('platform', [shop]));
    await expectReady(platform);

    await push({ 'shop/settings.yaml': configMap('Not_A_Name', namespace) });
    await expect
      .poll(now(platform))
      .toHaveCondition('Degraded', { status: true, message: /Not_A_Name/ });
    await push({ 'shop/settings.yaml': configMap('settings', namespace, '2') });
    await expectReady(platform);
  });

  test('what pause-handler suspends is shown as suspended, and never degrades', async () => {
    const { namespace, source, push, kustomization, helmRelease } = await newTenant();
    await push({
      'base/settings.yaml': configMap('base', namespace),
      ...chart('shop'),
      'shop/templates/settings.yaml': configMap('shop', namespace),
    });
    const parts = [await apply(kustomization('base')), await apply(helmRelease('shop')), source];
    for (const part of parts) await expectReady(part);
    const platform = await apply(aggregate('platform', parts));
    await expectReady(platform);
    const before = await user.get(platform);

    const policy = await apply(pausePolicy('freeze', parts));
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
    await expect
      .poll(now(platform))
      .toMatchObject({ status: { sources: parts.map(() => ({ suspended: 1 })) } });
    await expect
      .poll(now(platform))
      .toHaveCondition('Ready', { status: true, reason: 'SourceSuspended' });
    const history = await user.history(before);
    expect(statusesOf(history, 'Available')).toEqual(['True']);
    expect(statusesOf(history, 'Degraded')).toEqual(['False']);

    await user.delete(policy);
    await expect
      .poll(now(platform))
      .toHaveCondition('Ready', { status: true, reason: 'AsExpected' });
  });

  test('an aggregate in healthChecks holds a Kustomization back until it is Ready', async () => {
    const { namespace, push, kustomization } = await newTenant();
    const web = await apply(deployment('web', namespace));
    const gate = aggregate('gate', [web]);
    await push({ 'shop/gate.yaml': gate });
    const healthChecks = [{ apiVersion: gate.apiVersion, kind: gate.kind, ...gate.metadata }];
    await rollOut(user, web, 0);
    const shop = await apply(
      kustomization('shop', { healthChecks, timeout: '30s', retryInterval: '1s' }),
    );

    await expect
      .poll(now(shop), { timeout: 90_000 })
      .toHaveCondition('Ready', { status: false, reason: 'HealthCheckFailed' });
    expect(statusesOf(await user.history(shop), 'Ready')).not.toContain('True');
    await rollOut(user, web);
    await expectReady(shop);
  });

  test.each([
    ['Kustomization', 'kustomization', 'shop'],
    ['HelmRelease', 'helmRelease', 'shop/templates'],
  ])(
    "a %s's inventory shows what breaks while Flux still says Ready",
    async (kind, make, folder) => {
      const tenant = await newTenant();
      const { namespace } = tenant;
      const [web, settings] = [deployment('web', namespace), configMap('settings', namespace)];
      await tenant.push({
        ...(kind === 'HelmRelease' && chart('shop')),
        [`${folder}/web.yaml`]: web,
        [`${folder}/settings.yaml`]: settings,
      });
      const shop = await apply(tenant[make]('shop'));
      await rollOut(user, web);
      const whole = await apply(releaseAggregate(shop));
      await expectReady(whole);
      expect(await user.get(whole)).toMatchObject({ status: { sources: [{ matched: 3 }] } });

      await rollOut(user, web, 0);
      await expect
        .poll(now(whole))
        .toHaveCondition('Available', { status: false, message: /Deployment \S+\/web/ });
      await rollOut(user, web);
      await user.delete(settings);
      await expect.poll(now(whole)).toHaveCondition('Ready', {
        status: false,
        reason: 'SourceMissing',
        message: /ConfigMap \S+\/settings/,
      });
      expect(await user.get(shop)).toHaveCondition('Ready', { status: true });

      const ways = [
        [`${kind.toLowerCase()}/shop`],
        ...(kind === 'HelmRelease' ? [['--helm-release', 'shop']] : []),
      ];
      for (const way of ways) {
        const { code, stdout, output } = await check(...way, '-n', namespace, '-o', 'json');
        expect({ code, output }).toMatchObject({ code: 1 });
        expect(JSON.parse(stdout).objects).toEqual(
          expect.arrayContaining([
            expect.objectContaining({ kind: 'Deployment', name: 'web', ready: 'True' }),
            expect.objectContaining({ kind: 'ConfigMap', name: 'settings', ready: 'False' }),
          ]),
        );
      }
    },
  );
});

test('a Kustomization that was cut off in mid-reconcile can be paused, and does not degrade', async () => {
  const { namespace, push, kustomization } = await newTenant();
  const web = deployment('web', namespace);
  await push({ 'shop/web.yaml': web });
  const shop = await apply(kustomization('shop', { wait: true }));
  await rollOut(user, web);
  await expectReady(shop);
  await push({ 'shop/web.yaml': deployment('web', namespace, '2') });
  await expect.poll(now(shop)).toHaveCondition('Healthy', { status: 'Unknown' });
  await flux.controllers.kustomize.stop('SIGKILL');

  const policy = await apply(pausePolicy('freeze', [shop]));
  await expect.poll(now(shop)).toMatchObject({ spec: { suspend: true } });
  flux.restart('kustomize');
  await flux.controllers.kustomize.waitForOutput(new RegExp(`is suspended.*${namespace}`));
  expect(await user.get(shop)).toHaveCondition('Ready', { status: 'Unknown' });

  const platform = await apply(aggregate('platform', [shop]));
  await expect.poll(now(platform)).toHaveCondition('Progressing', { status: true });
  expect(await user.get(platform)).toHaveCondition('Degraded', { status: false });
  await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
});
