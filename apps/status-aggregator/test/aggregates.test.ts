import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  AGGREGATES,
  ALL_WELL,
  chart,
  client,
  cluster,
  conditionOf,
  createAggregate,
  createDeployment,
  DEPLOYMENTS,
  eventually,
  expectConditions,
  patch,
  podTemplate,
  read,
  setStatus,
  settled,
  startOperator,
  workloadSpec,
} from './harness.ts';

let operator;
beforeAll(async () => {
  operator = await startOperator(chart.kubeconfig, {
    leaderElect: true,
    metricsBindAddress: '127.0.0.1:0',
  });
});
afterAll(() => operator.stop());

const AT_ONCE = { inertia: { degraded: '0s' } };
const FLUX = { apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization' };
const FLUX_SPEC = { interval: '1m', prune: true, sourceRef: { kind: 'GitRepository', name: 'x' } };
const TIME = '2030-01-01T00:00:00Z';
const having = (type, status, reason = 'Said') => ({ conditions: [{ type, status, reason }] });
const pods = (n) => ({
  observedGeneration: 1,
  replicas: 1,
  readyReplicas: n,
  availableReplicas: n,
});
const daemons = (desired, current, updated, available) => ({
  observedGeneration: 1,
  desiredNumberScheduled: desired,
  currentNumberScheduled: current,
  updatedNumberScheduled: updated,
  numberAvailable: available,
});
const jobSpec = { template: { spec: { ...podTemplate().spec, restartPolicy: 'Never' } } };
const addressed = (...ingress) => ({ loadBalancer: { ingress } });

describe.concurrent('with no rules written', () => {
  // The reason for Ready when the object is new, then a good status, a bad one, and its reason.
  test.for<any[]>([
    [
      'Deployment',
      'apps/v1',
      { ...workloadSpec, replicas: 3 },
      'NoStatus',
      settled(),
      settled(2),
      'PodsUnavailable',
    ],
    [
      'StatefulSet',
      'apps/v1',
      { ...workloadSpec, serviceName: 'x' },
      'NoStatus',
      pods(1),
      pods(0),
      'NoPodsAvailable',
    ],
    ['ReplicaSet', 'apps/v1', workloadSpec, 'NoStatus', pods(1), pods(0), 'NoPodsAvailable'],
    [
      'DaemonSet',
      'apps/v1',
      workloadSpec,
      'NoStatus',
      daemons(2, 2, 2, 2),
      daemons(2, 2, 2, 1),
      'PodsUnavailable',
    ],
    [
      'Pod',
      'v1',
      podTemplate().spec,
      'PodStarting',
      { phase: 'Running', ...having('Ready', 'True') },
      having('Ready', 'False'),
      'PodNotReady',
    ],
    [
      'CronJob',
      'batch/v1',
      { schedule: '@daily', jobTemplate: { spec: jobSpec } },
      'AsExpected',
      { lastScheduleTime: TIME, lastSuccessfulTime: TIME },
      { lastSuccessfulTime: null },
      'LastRunFailed',
    ],
    [
      'PersistentVolumeClaim',
      'v1',
      { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
      'ClaimPending',
      { phase: 'Bound' },
      { phase: 'Lost' },
      'ClaimLost',
    ],
    [
      'Service',
      'v1',
      { type: 'LoadBalancer', ports: [{ port: 80 }] },
      'NoAddress',
      addressed({ ip: '192.0.2.1' }),
      addressed(),
      'NoAddress',
    ],
    [
      'Ingress',
      'networking.k8s.io/v1',
      { rules: [{ host: 'example.com' }] },
      'NoAddress',
      addressed({ ip: '192.0.2.1' }),
      addressed(),
      'NoAddress',
    ],
    [
      'Node',
      'v1',
      {},
      'NoStatus',
      having('Ready', 'True'),
      having('Ready', 'Unknown', 'Silent'),
      'Silent',
    ],
  ])(
    'one %s comes up, fails and recovers',
    async ([kind, apiVersion, spec, isNew, good, bad, reason]) => {
      const name = await cluster.createNamespace();
      const metadata = { name, namespace: kind === 'Node' ? undefined : name };
      const object = await client.create({ apiVersion, kind, metadata, spec });
      const aggregate = await createAggregate(metadata, [
        { name: 'it', apiVersion, kind, names: [name] },
      ]);
      await expectConditions(aggregate, {
        Ready: `${isNew === 'AsExpected' ? 'True' : 'False'} ${isNew}`,
      });
      await setStatus(object, good);
      await expectConditions(aggregate, ALL_WELL);
      await setStatus(object, bad);
      await expectConditions(aggregate, { Ready: `False ${reason}` });
      await setStatus(object, good);
      await expectConditions(aggregate, ALL_WELL);
    },
  );

  test('a Job progresses, fails, and is well once its successor completes', async () => {
    const metadata = { name: 'migrate', namespace: await cluster.createNamespace() };
    const job = { apiVersion: 'batch/v1', kind: 'Job', metadata, spec: jobSpec };
    const first = await client.create(job);
    const aggregate = await createAggregate(metadata, [
      { name: 'job', apiVersion: 'batch/v1', kind: 'Job' },
    ]);
    await expectConditions(aggregate, { Available: 'True', Progressing: 'True JobRunning' });
    await setStatus(first, having('FailureTarget', 'True', 'DeadlineExceeded'));
    await expectConditions(aggregate, { Available: 'False DeadlineExceeded' });
    await client.delete(first);
    await expectConditions(aggregate, { Available: 'False SourceMissing' });
    const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
    await setStatus(await client.create(job), {
      conditions,
      startTime: TIME,
      completionTime: TIME,
    });
    await expectConditions(aggregate, ALL_WELL);
  });

  test('a kind that is installed later is missing, then judged, as are its CRD and APIService', async () => {
    const crds = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };
    const aggregate = await createAggregate({ name: 'later' }, [
      { name: 'widgets', apiVersion: 'example.com/v1', kind: 'Widget' },
      { name: 'crds', ...crds, filter: "object.spec.group == 'example.com'" },
      {
        name: 'api',
        apiVersion: 'apiregistration.k8s.io/v1',
        kind: 'APIService',
        names: ['v1.example.com'],
      },
    ]);
    const missing = await expectConditions(aggregate, { Available: 'False SourceMissing' });
    expect(conditionOf(missing, 'Ready').message).toContain('Widget.example.com is not installed');

    const schema = {
      openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    };
    const definition = (plural) => ({
      ...crds,
      metadata: { name: `${plural}.example.com` },
      spec: {
        group: 'example.com',
        scope: 'Cluster',
        names: { kind: 'Widget', plural },
        versions: [{ name: 'v1', served: true, storage: true, schema }],
      },
    });
    await cluster.installCrds([JSON.stringify(definition('widgets'), null, 1)]);
    const widget = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'one' } };
    await client.create({ ...widget, status: having('Ready', 'True') });
    await expectConditions(aggregate, ALL_WELL);

    const clash = await client.create(definition('gadgets'));
    await expectConditions(aggregate, { Available: 'False ListKindConflict' });
    await client.delete(clash);
    await expectConditions(aggregate, ALL_WELL);
  });
});

describe.concurrent('real kinds', () => {
  const condition = (type, status, reason, observedGeneration = 1) => ({
    type,
    status,
    reason,
    observedGeneration,
    message: reason,
    lastTransitionTime: TIME,
  });
  const READY = condition('Ready', 'True', 'Ready');

  test.for<any[]>([
    [
      'Bucket',
      's3.aws.upbound.io',
      { conditions: [READY, condition('Synced', 'False', 'ReconcileError')] },
      'ReconcileError',
    ],
    [
      'Certificate',
      'cert-manager.io',
      { conditions: [READY, condition('Issuing', 'False', 'Failed')], failedIssuanceAttempts: 3 },
      'IssuanceFailing',
    ],
    [
      'HTTPRoute',
      'gateway.networking.k8s.io',
      { parents: [{ conditions: [condition('Accepted', 'True', 'Accepted', 0)] }] },
      'SourceStale',
    ],
  ])('a %s that only looks well is not Ready', async ([kind, group, status, reason]) => {
    const plural = `${kind.toLowerCase()}s`;
    const schema = {
      openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    };
    const versions = [
      { name: 'v1', served: true, storage: true, subresources: { status: {} }, schema },
    ];
    const annotations = { 'api-approved.kubernetes.io': 'unapproved, a stand-in' };
    await cluster.installCrds([
      {
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: `${plural}.${group}`, annotations },
        spec: { group, scope: 'Namespaced', names: { kind, plural }, versions },
      },
    ]);
    const metadata = { name: 'it', namespace: await cluster.createNamespace() };
    const source = { apiVersion: `${group}/v1`, kind };
    await setStatus(await client.create({ ...source, metadata }), status);
    const aggregate = await createAggregate(metadata, [{ name: 'it', ...source }], AT_ONCE);
    await expectConditions(aggregate, { Ready: `False ${reason}`, Degraded: 'True' });
  });

  test.for([
    ['False', 'DependencyNotReady'],
    ['Unknown', 'Progressing'],
  ])('a Kustomization with Ready=%s and %s stays Available', async ([status, reason]) => {
    const metadata = { name: 'apps', namespace: await cluster.createNamespace() };
    const flux = await client.create({ ...FLUX, metadata, spec: FLUX_SPEC });
    await setStatus(flux, {
      observedGeneration: 1,
      conditions: [condition('Ready', status, reason)],
    });
    const aggregate = await createAggregate(metadata, [{ name: 'flux', ...FLUX }], AT_ONCE);
    await expectConditions(aggregate, {
      Available: 'True',
      Progressing: `True ${reason}`,
      Degraded: 'False',
    });
  });

  test('a suspended Kustomization is shown as such, and is not stale', async () => {
    const metadata = { name: 'apps', namespace: await cluster.createNamespace() };
    const flux = await client.create({ ...FLUX, metadata, spec: FLUX_SPEC });
    const lastTransitionTime = '2030-01-01T00:00:00Z';
    const ready = { type: 'Ready', status: 'True', reason: 'Applied', message: 'Applied' };
    const conditions = [{ ...ready, lastTransitionTime, observedGeneration: 1 }];
    await setStatus(flux, { observedGeneration: 1, conditions });
    const aggregate = await createAggregate(metadata, [{ name: 'flux', ...FLUX }], AT_ONCE);
    await expectConditions(aggregate, ALL_WELL);
    await patch(flux, { spec: { suspend: true } });
    const { status } = await expectConditions(aggregate, {
      Ready: 'True SourceSuspended',
      Degraded: 'False',
    });
    expect(status.sources).toMatchObject([{ suspended: 1 }]);
  });

  test('a Job that completed is not missed once it is cleaned up', async () => {
    const metadata = { name: 'migrate', namespace: await cluster.createNamespace() };
    const kind = { apiVersion: 'batch/v1', kind: 'Job' };
    const template = { spec: { ...podTemplate().spec, restartPolicy: 'Never' } };
    const job = await client.create({
      ...kind,
      metadata,
      spec: { template, managedBy: 'example.com/test' },
    });
    const now = new Date().toISOString();
    const conditions = ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' }));
    await setStatus(job, { startTime: now, completionTime: now, succeeded: 1, conditions });
    const aggregate = await createAggregate(
      metadata,
      [{ name: 'jobs', ...kind, names: ['migrate'] }],
      AT_ONCE,
    );
    await expectConditions(aggregate, ALL_WELL);
    await client.delete(job, { propagationPolicy: 'Background' });
    await eventually(async () => {
      const { status } = await read(aggregate);
      expect(status.relatedObjects ?? []).not.toContainEqual(
        expect.objectContaining({ name: 'migrate' }),
      );
    });
    await expectConditions(aggregate, ALL_WELL);
  });

  test('a misspelt kind is missing, even where the kind may be absent', async () => {
    const metadata = { name: 'app', namespace: await cluster.createNamespace() };
    const aggregate = await createAggregate(metadata, [
      { ...DEPLOYMENTS, kind: 'Deploymnet', minCount: 0 },
    ]);
    const missing = await expectConditions(aggregate, { Ready: 'False SourceMissing' });
    expect(conditionOf(missing, 'Ready').message).toContain('did you mean Deployment?');
  });
});

describe.concurrent('public reports', () => {
  // https://github.com/fluxcd/kustomize-controller/issues/387
  test('a Flux object that no controller has seen is not Ready', async () => {
    const metadata = { name: 'apps', namespace: await cluster.createNamespace() };
    await client.create({ ...FLUX, metadata, spec: FLUX_SPEC });
    const aggregate = await createAggregate(metadata, [{ name: 'flux', ...FLUX }]);
    await expectConditions(aggregate, { Ready: 'False NoStatus', Progressing: 'True NoStatus' });
  });

  async function settledDaemonSet(spec) {
    const metadata = { name: 'agent', namespace: await cluster.createNamespace() };
    const kind = { apiVersion: 'apps/v1', kind: 'DaemonSet' };
    const daemonSet = await client.create({ ...kind, metadata, spec: workloadSpec });
    await setStatus(daemonSet, daemons(3, 3, 3, 3));
    const aggregate = await createAggregate(metadata, [{ name: 'agents', ...kind }], spec);
    await expectConditions(aggregate, ALL_WELL);
    return { daemonSet, aggregate };
  }

  // https://github.com/argoproj/argo-cd/issues/11473
  test('a DaemonSet whose new image cannot be pulled is Degraded after inertia', async () => {
    const { daemonSet, aggregate } = await settledDaemonSet({ inertia: { degraded: '1s' } });
    await patch(daemonSet, { spec: { template: podTemplate('app:typo') } });
    await setStatus(daemonSet, { ...daemons(3, 3, 1, 2), observedGeneration: 2 });
    await expectConditions(aggregate, { Available: 'True', Degraded: 'True RolloutStalled' });
  });

  // https://github.com/openshift/cluster-dns-operator/pull/477
  test('a node that joins does not make a DaemonSet progress', async () => {
    const { daemonSet, aggregate } = await settledDaemonSet({});
    await setStatus(daemonSet, daemons(4, 3, 3, 3));
    await expectConditions(aggregate, { ...ALL_WELL, Ready: 'False PodsUnavailable' });
  });
});

describe.concurrent('selection', () => {
  test('objects and namespaces come and go by their labels', async () => {
    const [inside, outside] = await Promise.all([
      cluster.createNamespace(),
      cluster.createNamespace(),
    ]);
    const labels = { picked: inside };
    const pick = (name) =>
      patch({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }, { metadata: { labels } });
    await createDeployment({ name: 'good', namespace: inside, labels });
    await createDeployment({ name: 'unlabelled', namespace: inside }, 0);
    const bad = await createDeployment({ name: 'bad', namespace: outside, labels }, 0);
    const selector = { matchLabels: labels };
    const aggregate = await createAggregate({ name: inside }, [
      { ...DEPLOYMENTS, selector, namespaceSelector: selector },
    ]);
    await expectConditions(aggregate, { Ready: 'False SourceMissing' });
    await pick(inside);
    await expectConditions(aggregate, ALL_WELL);
    await pick(outside);
    await expectConditions(aggregate, { Ready: 'False NoPodsAvailable' });
    await patch(bad, { metadata: { labels: { picked: null } } });
    await expectConditions(aggregate, ALL_WELL);
  });

  test('a changed rule judges unchanged objects again', async () => {
    const metadata = { name: 'app', namespace: await cluster.createNamespace() };
    await createDeployment(metadata);
    const sources = (when) => [
      { ...DEPLOYMENTS, rules: [{ condition: 'Upgradeable', reason: 'Old', when }] },
    ];
    const aggregate = await createAggregate(metadata, sources('false'));
    await expectConditions(aggregate, ALL_WELL);
    await patch(aggregate, { spec: { sources: sources('true') } });
    await expectConditions(aggregate, { ...ALL_WELL, Upgradeable: 'False Old' });
  });

  test('suspending makes every condition Unknown, until it is resumed', async () => {
    const metadata = { name: 'app', namespace: await cluster.createNamespace() };
    await createDeployment(metadata);
    const aggregate = await createAggregate(metadata, [DEPLOYMENTS], { suspend: true });
    const suspended = Object.keys(ALL_WELL).map((type) => [type, 'Unknown Suspended']);
    await expectConditions(aggregate, Object.fromEntries(suspended));
    await patch(aggregate, { spec: { suspend: false } });
    await expectConditions(aggregate, ALL_WELL);
  });

  test.for<any[]>([
    ['InvalidExpression', { filter: 'object.spec ==' }, /apps: filter: syntax error/],
    [
      'InvalidSelector',
      { selector: { matchLabels: { 'no good': 'x' } } },
      /"no good" is not a valid/,
    ],
    ['VersionNotServed', { apiVersion: 'apps/v1beta1', minCount: 0 }, /but is as v1/],
  ])("%s is Unknown, and keeps another source's failure", async ([reason, mistake, message]) => {
    const metadata = { name: 'app', namespace: await cluster.createNamespace() };
    await createDeployment(metadata, 2);
    const sources = [
      { ...DEPLOYMENTS, ...mistake },
      { ...DEPLOYMENTS, name: 'sound' },
    ];
    const aggregate = await expectConditions(await createAggregate(metadata, sources, AT_ONCE), {
      Available: `Unknown ${reason}`,
      Degraded: 'True PodsUnavailable',
    });
    expect(conditionOf(aggregate, 'Available').message).toMatch(message);
  });

  test('an object turns stale by itself, and fresh again with its timestamp', async () => {
    const metadata = { name: 'app', namespace: await cluster.createNamespace() };
    const beat = (inMs) => ({ annotations: { beat: new Date(Date.now() + inMs).toISOString() } });
    const deployment = await createDeployment({ ...metadata, ...beat(1000) });
    const maxAge = { timestamp: 'object.metadata.annotations.beat', after: '1s' };
    const aggregate = await createAggregate(metadata, [{ ...DEPLOYMENTS, maxAge }]);
    await expectConditions(aggregate, { Available: 'Unknown SourceStale' });
    const { generation } = (await patch(deployment, { metadata: beat(3_600_000) })).metadata;
    await setStatus(deployment, settled(3, generation));
    await expectConditions(aggregate, ALL_WELL);
  });
});

describe.concurrent('nesting', () => {
  test("a parent is not Ready even within its child's inertia, and names the whole path", async () => {
    const namespace = await cluster.createNamespace();
    const deployment = await createDeployment({ name: 'api', namespace });
    await createAggregate({ name: 'child', namespace }, [DEPLOYMENTS]);
    const parent = await createAggregate({ name: namespace }, [
      { ...AGGREGATES, namespaces: [namespace] },
    ]);
    await expectConditions(parent, ALL_WELL);
    await setStatus(deployment, settled(2));
    const unwell = await expectConditions(parent, { ...ALL_WELL, Ready: 'False PodsUnavailable' });
    expect(conditionOf(unwell, 'Ready').message).toBe(
      `parts: StatusAggregate ${namespace}/child: apps: Deployment ${namespace}/api: 2 of 3 pods are available`,
    );
    await setStatus(deployment, settled(0));
    await expectConditions(parent, { Available: 'False NoPodsAvailable' });
  });

  test('an aggregate that selects itself is refused', async () => {
    const namespace = await cluster.createNamespace();
    const aggregate = await createAggregate({ name: 'all', namespace }, [AGGREGATES]);
    await expectConditions(aggregate, { Ready: 'False Cycle', Degraded: 'True Cycle' });
  });

  test('every member of a cycle says so, and all recover when one link is cut', async () => {
    const namespace = await cluster.createNamespace();
    await createDeployment({ name: 'api', namespace });
    const link = ([name, next]) =>
      createAggregate({ name, namespace }, [{ ...AGGREGATES, names: [next] }]);
    const members = await Promise.all(
      [
        ['a', 'b'],
        ['b', 'c'],
        ['c', 'a'],
      ].map(link as any),
    );
    for (const member of members) await expectConditions(member, { Available: 'Unknown Cycle' });
    const a = await expectConditions(members[0], { Ready: 'False Cycle' });
    const path = ['a', 'b', 'c', 'a'].map((name) => `StatusAggregate ${namespace}/${name}`);
    expect(conditionOf(a, 'Ready').message).toBe(`parts: it leads back: ${path.join(' -> ')}`);
    await patch(members[2], { spec: { sources: [DEPLOYMENTS] } });
    for (const member of members) await expectConditions(member, ALL_WELL);
  });
});

test('metrics name the culprit source, and go with the aggregate', async () => {
  const namespace = await cluster.createNamespace();
  await createDeployment({ name: 'api', namespace }, 2);
  const aggregate = await createAggregate({ name: 'app', namespace }, [DEPLOYMENTS], AT_ONCE);
  const scrape = async () => (await fetch(new URL('/metrics', operator.metricsUrl))).text();
  const series = async () =>
    (await scrape()).split('\n').filter((line) => line.includes(namespace));
  const labels = `kind="StatusAggregate",namespace="${namespace}",name="app"`;
  await expect
    .poll(series)
    .toEqual(
      expect.arrayContaining([
        `deckhands_condition{${labels},type="Degraded",status="True"} 1`,
        `deckhands_aggregate_culprit{${labels},source="apps",type="Degraded",status="True"} 1`,
      ]),
    );
  const text = await scrape();
  expect(text).toContain('leader_election_master_status{name="status-aggregator"} 1');
  await client.delete(aggregate);
  await expect.poll(series).toEqual([]);
});
