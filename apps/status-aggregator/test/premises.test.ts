// Each write that cannot be undone, behind a slow read and behind a slow send.
import { describe, expect, test } from 'vitest';
import {
  ALL_WELL,
  client,
  cluster,
  clusterOperator,
  createAggregate,
  createDeployment,
  DEPLOYMENTS,
  eventually,
  expectConditions,
  patch,
  publishing,
  read,
  setStatus,
  sharedOperator,
  version,
  workloadSpec,
} from './harness.ts';

const running = sharedOperator({ concurrency: 16 });

const versionOf = async (object) => {
  const [entry] = (await read(object)).status.versions ?? [];
  return entry?.value ?? entry?.version;
};
const expectVersion = (object, wanted: string) =>
  eventually(async () => expect(await versionOf(object)).toBe(wanted));

/** An aggregate that has yet to ask for a ClusterOperator. */
async function unpublished(spec = {}) {
  const name = await cluster.createNamespace();
  await createDeployment({ name: 'api', namespace: name });
  const aggregate = await createAggregate({ name }, [{ ...DEPLOYMENTS, namespaces: [name] }], spec);
  await expectConditions(aggregate, ALL_WELL);
  return { name, aggregate, published: clusterOperator(name) };
}

describe.concurrent('while a live read is too slow', () => {
  const slow = (path: string) =>
    running.proxy.holdReply({ method: 'GET', path: new RegExp(`${path}$`), watch: false });

  test("an aggregate's version waits", async () => {
    const { name, aggregate } = await unpublished(version('A'));
    const hold = slow(`/namespaces/${name}/deployments`);
    await patch(aggregate, { spec: version('B') });
    await expectConditions(aggregate, { Ready: 'Unknown Disconnected' });
    expect(await versionOf(aggregate)).toBe('A');
    hold.clear();
    await expectVersion(aggregate, 'B');
  });

  test("a ClusterOperator's version waits, but not its conditions", async () => {
    const { name, aggregate, published } = await publishing(version('A'));
    const hold = slow(`/clusterstatusaggregates/${name}`);
    await patch(aggregate, {
      spec: { ...version('B'), clusterOperator: { publishUpgradeable: true } },
    });
    await expectConditions(aggregate, { Ready: 'True', Published: 'False Disconnected' });
    expect(await read(published)).toHaveCondition('Upgradeable', { status: true });
    expect(await versionOf(published)).toBe('A');
    hold.clear();
    await expectVersion(published, 'B');
  });

  test('no ClusterOperator is created', async () => {
    const { name, aggregate, published } = await unpublished();
    const hold = slow(`/clusterstatusaggregates/${name}`);
    await patch(aggregate, { spec: { clusterOperator: { name } } });
    await expectConditions(aggregate, { Ready: 'True', Published: 'False PublishFailed' });
    expect(await read(published)).toBeUndefined();
    hold.clear();
    await expectConditions(published, { Available: 'True' });
  });

  test('no ClusterOperator is deleted', async () => {
    const { name, aggregate, published } = await publishing();
    const hold = slow(`/clusterstatusaggregates/${name}`);
    await patch(aggregate, { spec: { clusterOperator: null } });
    await expectConditions(aggregate, { Ready: 'True', Published: 'False PublishFailed' });
    expect(await read(published)).toBeDefined();
    hold.clear();
    await eventually(async () => expect(await read(published)).toBeUndefined());
  });

  test('an Informational source holds up no version', async () => {
    const { name, aggregate } = await unpublished(version('A'));
    const extra = { name: 'extra', apiVersion: 'v1', kind: 'Service', namespaces: [name] };
    slow(`/namespaces/${name}/services`);
    const sources = [...aggregate.spec.sources, { ...extra, impact: 'Informational' }];
    await patch(aggregate, { spec: { sources, ...version('B') } });
    await expectVersion(aggregate, 'B');
  });
});

describe.concurrent('a throttled write is dropped if meanwhile', () => {
  /** Throttles the writes that `cause` brings about, until `change` is done. Gives those that got through. */
  async function throttled(
    isIt: (request) => boolean,
    cause: () => unknown,
    change: () => unknown,
  ) {
    const fault = running.proxy.answer(isIt, { status: 429, headers: { 'retry-after': '1' } });
    await cause();
    await eventually(async () => expect(fault.hits).not.toHaveLength(0));
    await change();
    fault.clear();
    return () => running.proxy.matching(isIt).filter(({ status }) => status !== 429);
  }
  const writesB = (path: string) => (request) =>
    request.path.endsWith(`${path}/status`) && request.body.includes('"B"');

  test('a source fails unseen, before its aggregate stores a version', async () => {
    const metadata = { name: 'app', namespace: await cluster.createNamespace() };
    const kind = { apiVersion: 'apps/v1', kind: 'ReplicaSet' };
    const pods = (n) => ({
      observedGeneration: 1,
      replicas: 1,
      readyReplicas: n,
      availableReplicas: n,
    });
    const part = await setStatus(
      await client.create({ ...kind, metadata, spec: workloadSpec }),
      pods(1),
    );
    const aggregate = await createAggregate(metadata, [{ name: 'pods', ...kind }], version('A'));
    await expectConditions(aggregate, ALL_WELL);
    running.proxy.holdEvents({ path: '/replicasets' });
    const sent = await throttled(
      writesB(`/${metadata.namespace}/statusaggregates/app`),
      () => patch(aggregate, { spec: version('B') }),
      () => setStatus(part, pods(0)),
    );
    await expectConditions(aggregate, { Ready: 'False NoPodsAvailable' });
    expect(sent()).toEqual([]);
    expect(await versionOf(aggregate)).toBe('A');
  });

  test('the aggregate stores another version, before its ClusterOperator gets one', async () => {
    const { name, aggregate, published } = await publishing(version('A'));
    const sent = await throttled(
      writesB(`/clusteroperators/${name}`),
      () => patch(aggregate, { spec: version('B') }),
      async () => setStatus(await patch(aggregate, { spec: version('C') }), version('C')),
    );
    await expectVersion(published, 'C');
    expect(sent()).toEqual([]);
  });

  test('the ClusterOperator to create is no longer wanted', async () => {
    const { name, aggregate } = await unpublished();
    const sent = await throttled(
      ({ method, path, body }) =>
        method === 'POST' && path.endsWith('/clusteroperators') && body.includes(name),
      () => patch(aggregate, { spec: { clusterOperator: { name } } }),
      () => patch(aggregate, { spec: { clusterOperator: null } }),
    );
    await expectConditions(aggregate, { Published: 'Absent' });
    expect(sent()).toEqual([]);
  });

  test('the ClusterOperator to delete is wanted again', async () => {
    const { name, aggregate } = await publishing();
    const sent = await throttled(
      ({ method, path }) => method === 'DELETE' && path.endsWith(name),
      () => patch(aggregate, { spec: { clusterOperator: null } }),
      () => patch(aggregate, { spec: { clusterOperator: { name } } }),
    );
    await expectConditions(aggregate, { Published: 'True' });
    expect(sent()).toEqual([]);
  });
});
