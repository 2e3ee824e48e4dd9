import { beforeAll, describe, expect, test } from 'vitest';
import { resultOf, startOperator, startOurs } from '../src/programs.ts';
import { startManagement } from '../src/rigs/cluster-api.ts';
import { createWorkload, PAPER_CRDS, provisionMachines } from '../src/rigs/paper-provider.ts';

const CAPI = 'cluster.x-k8s.io/v1beta2';
const PAUSED = 'cluster.x-k8s.io/paused';
const RECORD = 'deckhands.dev/pause-record';

let stage, user;

beforeAll(async () => {
  stage = await startManagement({ crds: PAPER_CRDS });
  ({ user } = stage);
  provisionMachines(user);
});

async function create(kind: string, namespace: string, name: string, spec: object) {
  const metadata = { name, namespace };
  return (await user.apply([{ apiVersion: 'deckhands.dev/v1alpha1', kind, metadata, spec }]))[0];
}

const now = (object) => () => user.get(object);
const annotationsOf = async (object) => (await user.get(object)).metadata.annotations ?? {};
const marksOn = async (object) => {
  const { labels, annotations } = (await user.get(object)).metadata;
  return Object.keys({ ...labels, ...annotations }).filter((key) =>
    key.startsWith('deckhands.dev'),
  );
};
const annotate = (object, annotations) => user.patch(object, { metadata: { annotations } });
const setPaused = (object, paused) => user.patch(object, { spec: { paused } });

describe('pause-handler', () => {
  let operator;
  beforeAll(async () => {
    const presets = { 'cluster-api': true, cronjob: true };
    operator = await startOperator(stage.cluster, 'pause-handler', { rbac: { presets } });
  });

  const entryFor = ({ apiVersion, kind, metadata }) => ({
    apiVersion,
    kind,
    names: [metadata.name],
  });
  const hold = (name: string, ...targets) =>
    create('PausePolicy', targets[0].metadata.namespace, name, {
      paused: true,
      targets: targets.map(entryFor),
    });

  async function end(policy) {
    const { metadata } = await setPaused(policy, false);
    await expect
      .poll(now(policy))
      .toHaveCondition('Paused', { reason: 'NotPaused', observedGeneration: metadata.generation });
  }

  async function expectRunning(...objects) {
    for (const object of objects) {
      await expect.poll(now(object)).toHaveCondition('Paused', { status: false });
      await expect.poll(() => marksOn(object)).toEqual([]);
    }
  }

  test('a paused Cluster holds its targets, by either of its switches', async () => {
    const { namespace, cluster } = await createWorkload(stage);
    const [backup] = await user.apply(
      `
      apiVersion: batch/v1
      kind: CronJob
      metadata: { name: backup, labels: { cluster.x-k8s.io/cluster-name: prod } }
      spec:
        schedule: '@daily'
        jobTemplate:
          spec: { template: { spec: { restartPolicy: Never, containers: [{ name: a, image: a }] } } }`,
      namespace,
    );
    const policy = await create('PausePolicy', namespace, 'prod', {
      source: { kind: 'Cluster', name: 'prod' },
      targets: [{ apiVersion: 'batch/v1', kind: 'CronJob' }],
    });
    const switches = [
      (on) => setPaused(cluster, on),
      (on) => annotate(cluster, { [PAUSED]: on ? '' : null }),
    ];
    for (const turn of switches) {
      await turn(true);
      await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
      expect((await user.get(backup)).spec.suspend).toBe(true);
      await turn(false);
      await expect.poll(now(policy)).toHaveCondition('Paused', { reason: 'NotPaused' });
      expect((await user.get(backup)).spec).toEqual(backup.spec);
    }
  });

  test('a Cluster as a target stops its machines and health checks, and is restored', async () => {
    const { cluster, deployment, all } = await createWorkload(stage);
    const { spec } = await user.get(cluster);
    const kinds = ['MachineDeployment', 'MachineSet', 'Machine', 'MachineHealthCheck'];
    const children = (await Promise.all(kinds.map(all))).flat();
    expect(children.map(({ kind }) => kind)).toEqual(kinds);

    const policy = await hold('freeze', cluster);
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
    expect(await user.get(cluster)).toHaveCondition('Paused', { status: true });
    const { metadata } = await user.patch(deployment, { spec: { replicas: 2 } });
    await expect
      .poll(now(deployment))
      .toHaveCondition('Paused', { status: true, observedGeneration: metadata.generation });
    for (const child of children) {
      await expect.poll(now(child)).toHaveCondition('Paused', { status: true });
    }
    expect(await all('Machine')).toHaveLength(1);

    await end(policy);
    await expectRunning(cluster, ...children);
    expect((await user.get(cluster)).spec).toEqual(spec);
    await expect.poll(() => all('Machine')).toHaveLength(2);
  });

  test('a Cluster that an earlier release held by its annotation is restored', async () => {
    const { namespace, cluster } = await createWorkload(stage);
    const holder = {
      policy: `PausePolicy/${namespace}/freeze`,
      cause: 'spec.paused',
      since: '2026-01-01T00:00:00Z',
    };
    const path = ['metadata', 'annotations', PAUSED];
    const record = JSON.stringify({ version: 1, path, written: 'true', holders: [holder] });
    await user.patch(cluster, {
      metadata: {
        labels: { 'deckhands.dev/pause-held': 'true' },
        annotations: { [PAUSED]: 'true', [RECORD]: record },
      },
    });
    const policy = await hold('freeze', cluster);
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
    expect((await user.get(cluster)).spec.paused).toBe(true);

    await end(policy);
    await expectRunning(cluster);
    expect(await annotationsOf(cluster)).not.toHaveProperty([PAUSED]);
    expect((await user.get(cluster)).spec).not.toHaveProperty('paused');
  });

  /** A running MachineDeployment, its MachineSet and its Machine. */
  async function createWorkers() {
    const { namespace, deployment, all } = await createWorkload(stage);
    const [[set], [machine]] = await Promise.all([all('MachineSet'), all('Machine')]);
    return { namespace, deployment, set, machine, all };
  }

  test('a MachineDeployment is not Paused while its MachineSet or Machine runs', async () => {
    const { deployment, set, machine, all } = await createWorkers();
    const policy = await hold('freeze', deployment);
    await expect.poll(now(deployment)).toHaveCondition('Paused', { status: true });
    await expect
      .poll(now(policy))
      .toHaveCondition('Paused', { status: false, message: RegExp(set.metadata.name) });

    // Its MachineSet does run on: it replaces a Machine.
    await user.delete(machine);
    await expect.poll(now(machine)).toBeUndefined();
    await expect.poll(() => all('Machine')).toHaveLength(1);
    const [replacement] = await all('Machine');

    await hold('freeze', deployment, set);
    await expect
      .poll(now(policy))
      .toHaveCondition('Paused', { status: false, message: RegExp(replacement.metadata.name) });
    await hold('freeze', deployment, set, replacement);
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
    for (const object of [deployment, set, replacement]) {
      expect(await user.get(object)).toHaveCondition('Paused', { status: true });
    }

    await end(policy);
    await expectRunning(deployment, set, replacement);
  });

  /** Resumes a held MachineDeployment by hand, and waits until it has written to its MachineSet. */
  async function resumeByHand(deployment, set) {
    await annotate(deployment, { [PAUSED]: null, 'example.com/resumed': 'yes' });
    await expect.poll(() => annotationsOf(set)).toHaveProperty(['example.com/resumed']);
  }

  test("a copied record does not resume a MachineSet that is the user's to resume", async () => {
    const { deployment, set, machine } = await createWorkers();
    await annotate(set, { [PAUSED]: 'true' });
    const policy = await hold('freeze', deployment, set, machine);
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });

    await resumeByHand(deployment, set);
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: false });
    await end(policy);
    await expectRunning(deployment);
    await expect.poll(() => marksOn(set)).toEqual([]);
    expect(await annotationsOf(set)).toHaveProperty([PAUSED], 'true');
  });

  test("a copied record neither fights with nor destroys another policy's", async () => {
    const { deployment, set, machine } = await createWorkers();
    const policies = [await hold('deployment', deployment), await hold('set', set, machine)];
    for (const policy of policies) {
      await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });
    }

    const patches = () => stage.cluster.requestCount({ verb: 'PATCH', resource: 'machinesets' });
    const before = await patches();
    await resumeByHand(deployment, set);
    // Each of these gives both sides another turn at the MachineSet.
    for (let turn = 1; turn <= 8; turn++) {
      await annotate(deployment, { 'example.com/turn': `${turn}` });
      await expect.poll(() => annotationsOf(set)).toHaveProperty(['example.com/turn'], `${turn}`);
    }
    expect.soft((await patches()) - before).toBeLessThan(8);
    expect(await user.get(set)).toHaveCondition('Paused', { status: true });

    for (const policy of policies) await end(policy);
    await expectRunning(deployment, set, machine);
  });

  test("a deleted namespace's targets go, although the paused source went first", async () => {
    const { namespace, deployment, set, machine } = await createWorkers();
    const { cluster: source } = await createWorkload(stage, 'hub', namespace);
    await setPaused(source, true);
    const policy = await create('PausePolicy', namespace, 'hub', {
      source: { kind: 'Cluster', name: 'hub' },
      targets: [deployment, set, machine].map(entryFor),
    });
    await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });

    // The operator is stopped to fix the order of events. Cluster API keeps its finalizer on a
    // paused Cluster, so only force makes one go.
    await operator.process.stop();
    await user.delete({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    for (const object of [source, policy]) {
      await expect.poll(now(object)).toHaveProperty('metadata.deletionTimestamp');
    }
    await user.patch(source, { metadata: { finalizers: null } });
    operator.start();
    await expect.poll(now(deployment)).toBeUndefined();
    await expect.poll(now(policy)).toBeUndefined();
  });
});

describe('status-aggregator', () => {
  beforeAll(async () => {
    const presets = { 'cluster-api': true };
    await startOperator(stage.cluster, 'status-aggregator', { rbac: { presets } });
  });

  /** An aggregate for each way to read the Cluster and its workers. */
  function aggregatesIn(namespace: string, spec = {}) {
    const sources = ['v1beta2', 'v1beta1'].flatMap((version) =>
      ['Cluster', 'MachineDeployment'].map((kind) => ({
        name: `${kind.toLowerCase()}-${version}`,
        apiVersion: `cluster.x-k8s.io/${version}`,
        kind,
      })),
    );
    return Promise.all(
      sources.map((source) =>
        create('StatusAggregate', namespace, source.name, { sources: [source], ...spec }),
      ),
    );
  }

  async function expectAll(aggregates, type: string, expected: object) {
    for (const aggregate of aggregates) {
      const message = aggregate.metadata.name;
      await expect.poll(now(aggregate), { message }).toHaveCondition(type, expected);
    }
  }

  test('a stuck rollout is Available and not Ready, until it is mended', async () => {
    const { namespace, cluster, rollOut } = await createWorkload(stage);
    const aggregates = await aggregatesIn(namespace);
    await expectAll(aggregates, 'Ready', { status: true });

    await rollOut('hangs');
    await expect.poll(now(cluster)).toHaveCondition('RollingOut', { status: true });
    await expect.poll(now(cluster)).not.toHaveCondition('WorkerMachinesReady', { status: true });
    expect(await user.get(cluster)).toHaveCondition('Available', { status: true });
    await expectAll(aggregates, 'Progressing', { status: true });
    await expectAll(aggregates, 'Ready', { status: false });
    await expectAll(aggregates, 'Available', { status: true });

    await rollOut('boots');
    await expectAll(aggregates, 'Ready', { status: true });
    expect(await user.get(cluster)).toHaveCondition('RollingOut', { status: false });
  });

  test('check --wait ends only when a rollout has', async () => {
    const { namespace, cluster, rollOut, all } = await createWorkload(stage);
    const check = (...flags) =>
      resultOf(
        startOurs('status-aggregator', ['check', 'cluster-v1beta2', '-n', namespace, ...flags], {
          KUBECONFIG: stage.cluster.kubeconfig,
        }),
      );
    await aggregatesIn(namespace);
    await rollOut('hangs');
    await expect.poll(now(cluster)).toHaveCondition('RollingOut', { status: true });
    const stuck = await check('-o', 'json');
    expect(stuck.code).toBe(1);
    expect(JSON.parse(stuck.stdout).objects).toMatchObject([{ kind: 'Cluster', ready: 'False' }]);

    const waiting = check('--wait=2m');
    await rollOut('boots');
    const { code } = await waiting;
    expect(code).toBe(0);
    expect(await all('Machine')).toHaveLength(1);
  });

  test('a paused Cluster is suspended, and never degrades', async () => {
    const { namespace, cluster, deployment } = await createWorkload(stage);
    const inertia = { degraded: '3s' };
    const aggregates = await aggregatesIn(namespace, { inertia });
    await expectAll(aggregates, 'Ready', { status: true });

    await setPaused(cluster, true);
    await expect.poll(now(deployment)).toHaveCondition('Paused', { status: true });
    const { metadata, status } = await user.get(cluster);
    expect(status.observedGeneration).toBeLessThan(metadata.generation);
    await expectAll(aggregates, 'Ready', { status: true, reason: 'SourceSuspended' });

    // Once this one has degraded, the inertia has passed for the others too.
    const sources = [{ name: 'absent', apiVersion: CAPI, kind: 'Cluster', names: ['absent'] }];
    const later = await create('StatusAggregate', namespace, 'later', { sources, inertia });
    await expect.poll(now(later)).toHaveCondition('Degraded', { status: true });
    for (const aggregate of aggregates) {
      expect(await user.get(aggregate)).toHaveCondition('Degraded', { status: false });
    }
  });
});
