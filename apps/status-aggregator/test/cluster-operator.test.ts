import { describe, expect, onTestFinished, test } from 'vitest';
import {
  ALL_WELL,
  applyFile,
  client,
  cluster,
  clusterOperator,
  conditionOf,
  createAggregate,
  createDeployment,
  DEPLOYMENTS,
  eventually,
  expectConditions,
  patch,
  podTemplate,
  publishing,
  read,
  setStatus,
  settled,
  sharedOperator,
  version,
} from './harness.ts';

const running = sharedOperator();

describe.concurrent('a ClusterOperator', () => {
  // https://github.com/openshift/cloud-credential-operator/pull/417
  test("keeps a condition's time when only its message changes, and others' conditions", async () => {
    const { deployment, published } = await publishing();
    await setStatus(deployment, settled(2));
    const degraded = await expectConditions(published, { Degraded: 'True', Upgradeable: 'Absent' });
    const lastTransitionTime = '2020-01-01T00:00:00Z';
    const conditions = [...degraded.status.conditions, { type: 'Theirs', status: 'True' }];
    await setStatus(published, {
      conditions: conditions.map((each) => ({ ...each, lastTransitionTime })),
    });
    await setStatus(deployment, settled(1));
    await eventually(async () =>
      expect(conditionOf(await read(published), 'Degraded')).toMatchObject({
        message: expect.stringContaining('1 of 3'),
        lastTransitionTime,
      }),
    );
    await expectConditions(published, { Theirs: 'True' });
  });

  test('that somebody else made is left alone until it goes', async () => {
    const name = await cluster.createNamespace();
    const theirs = await client.create({ ...clusterOperator(name), spec: {} });
    await createDeployment({ name: 'api', namespace: name });
    const sources = [{ ...DEPLOYMENTS, namespaces: [name] }];
    const aggregate = await createAggregate({ name }, sources, { clusterOperator: { name } });
    await expectConditions(aggregate, { Ready: 'True', Published: 'False NameTaken' });
    expect(await read(theirs)).toEqual(theirs);
    await client.delete(theirs);
    await expectConditions(theirs, { Available: 'True AsExpected' });
  });

  test('is made again if deleted, follows a new name, and goes when it is not wanted', async () => {
    const { name, aggregate, published } = await publishing();
    await client.delete(await read(published));
    await expectConditions(published, { Available: 'True' });
    await patch(aggregate, { spec: { clusterOperator: { name: `${name}-2` } } });
    await expectConditions(clusterOperator(`${name}-2`), { Available: 'True' });
    expect(await read(published)).toBeUndefined();
    await patch(aggregate, { spec: { clusterOperator: null } });
    await expectConditions(aggregate, { Published: 'Absent' });
    expect(await read(clusterOperator(`${name}-2`))).toBeUndefined();
  });

  test('relates many objects as their whole kind', async () => {
    const { name: namespace, published } = await publishing();
    await Promise.all(
      Array.from({ length: 10 }, (_, n) => createDeployment({ name: `d${n}`, namespace })),
    );
    await eventually(async () =>
      expect((await read(published)).status.relatedObjects.slice(1)).toEqual([
        { group: '', resource: 'namespaces', name: namespace },
        { group: 'apps', resource: 'deployments', namespace, name: '' },
      ]),
    );
  });

  test('keeps its version while a new image hides behind a scale-down', async () => {
    const { deployment, aggregate, published } = await publishing({ ...version('A'), inertia: {} });
    await patch(deployment, { spec: { replicas: 2, template: podTemplate('app:B') } });
    await expectConditions(aggregate, { Ready: 'False SourceStale', Progressing: 'False' });
    await patch(aggregate, { spec: version('B') });
    await expectConditions(aggregate, { Ready: 'False', Progressing: 'True VersionChanged' });
    expect((await read(published)).status.versions).toEqual([{ name: 'operator', version: 'A' }]);
  });

  test('goes with its aggregate', async () => {
    const { aggregate, published } = await publishing();
    await client.delete(aggregate);
    await eventually(async () => expect(await read(published)).toBeUndefined());
  });

  test('rides out Unknown for as long as it is told to', async () => {
    const { aggregate, published } = await publishing({}, { tolerateUnknown: '1h' });
    await patch(aggregate, { spec: { suspend: true } });
    await expectConditions(aggregate, { Available: 'Unknown' });
    expect(await read(published)).toHaveCondition('Available', { status: true });
    await patch(aggregate, { spec: { clusterOperator: { tolerateUnknown: '2s' } } });
    await expectConditions(published, { Available: 'Unknown Suspended' });
  });

  test('counts as its aggregate in a cycle', async () => {
    const [a, b] = await Promise.all([publishing(), publishing()]);
    const { apiVersion, kind } = a.published;
    await patch(a.aggregate, {
      spec: { sources: [{ name: 'b', apiVersion, kind, names: [b.name] }] },
    });
    await expectConditions(a.aggregate, ALL_WELL);
    const back = {
      name: 'a',
      apiVersion: a.aggregate.apiVersion,
      kind: a.aggregate.kind,
      names: [a.name],
    };
    await patch(b.aggregate, { spec: { sources: [back] } });
    for (const { aggregate } of [a, b])
      await expectConditions(aggregate, { Available: 'Unknown Cycle' });
  });

  test('that cannot be written does not hold up the aggregate, and is tried again', async () => {
    const { name, deployment, aggregate, published } = await publishing();
    const fault = running.proxy.answer(
      { method: 'PATCH', path: `/clusteroperators/${name}/` },
      { status: 500 },
    );
    await setStatus(deployment, settled(0));
    await expectConditions(aggregate, { Available: 'False', Published: 'False PublishFailed' });
    fault.clear();
    await expectConditions(published, { Available: 'False NoPodsAvailable' });
  });

  test('whose write hangs does not hold up the aggregate either', async () => {
    const { name, deployment, aggregate, published } = await publishing();
    const hold = running.proxy.holdRequest({ method: 'PATCH', path: `/clusteroperators/${name}/` });
    await setStatus(deployment, settled(0));
    await expectConditions(aggregate, { Available: 'False', Published: 'True' });
    hold.clear();
    await expectConditions(published, { Available: 'False' });
  });

  test("is written even if the aggregate's own status cannot be", async () => {
    const { name, deployment, published } = await publishing();
    const path = `/clusterstatusaggregates/${name}/`;
    const fault = running.proxy.answer({ method: 'PATCH', path }, { status: 500 });
    await setStatus(deployment, settled(0));
    await expectConditions(published, { Available: 'False' });
    // A later run starts with status that the earlier one could not save.
    await client.delete(await read(published));
    await expectConditions(published, { Available: 'False' });
    fault.clear();
  });

  test('follows an aggregate that a finalizer holds, but is not made again', async () => {
    const { deployment, aggregate, published } = await publishing();
    await client.delete(await patch(aggregate, { metadata: { finalizers: ['example.com/hold'] } }));
    await setStatus(deployment, settled(0));
    await expectConditions(published, { Available: 'False' });
    await client.delete(await read(published));
    await expectConditions(aggregate, { Ready: 'False', Published: 'False Terminating' });
    await patch(aggregate, { metadata: { finalizers: null } });
  });

  test("follows the cloud-credential example's rules", async () => {
    const namespace = 'openshift-cloud-credential-operator';
    await client.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    const request = (name, kind) =>
      client.create({
        apiVersion: 'cloudcredential.openshift.io/v1',
        kind: 'CredentialsRequest',
        metadata: { name, namespace },
        spec: {
          secretRef: { name },
          providerSpec: { apiVersion: 'cloudcredential.openshift.io/v1', kind },
        },
      });
    const ours = await request('ours', 'AWSProviderSpec');
    await request('other-cloud', 'GCPProviderSpec');
    await applyFile('examples/cloud-credential.yaml');
    const published = clusterOperator('cloud-credentials-summary');
    const aggregate = {
      apiVersion: 'deckhands.dev/v1alpha1',
      kind: 'ClusterStatusAggregate',
      metadata: { name: 'cloud-credentials' },
    };

    await setStatus(ours, { provisioned: true, lastSyncGeneration: 0 });
    await expectConditions(published, { Available: 'True', Progressing: 'True Reconciling' });
    await setStatus(ours, { lastSyncGeneration: 1 });
    await expectConditions(aggregate, ALL_WELL);
    await setStatus(ours, { conditions: [{ type: 'InsufficientCloudCreds', status: 'True' }] });
    await expectConditions(aggregate, { Ready: 'False CredentialsFailing', Degraded: 'False' });
    const { spec } = await patch(aggregate, { spec: { inertia: { degraded: '0s' } } });
    const failing = await expectConditions(published, { Degraded: 'True CredentialsFailing' });
    expect(conditionOf(failing, 'Degraded').message).toMatch(/ours: InsufficientCloudCreds$/);
    await patch(aggregate, { spec: { sources: [{ ...spec.sources[0], disabled: true }] } });
    await expectConditions(published, {
      Available: 'True OperatorDisabledByAdmin',
      Degraded: 'False',
    });
  });
});

// https://github.com/openshift/cluster-dns-operator/pull/269
test('the old version stays until a rollout ends, even one that the cache has not seen', async () => {
  const { deployment, aggregate, published } = await publishing(version('A'));
  const hold = running.proxy.holdEvents({ path: '/deployments' });
  await patch(deployment, { spec: { template: podTemplate('app:B') } });
  await patch(aggregate, { spec: version('B') });
  await expectConditions(aggregate, { Progressing: 'True GenerationNotObserved' });
  expect((await read(published)).status.versions).toEqual([{ name: 'operator', version: 'A' }]);
  hold.clear();
  await setStatus(deployment, settled(3, 2));
  const done = await expectConditions(published, { Progressing: 'False' });
  expect(done.status.versions).toEqual([{ name: 'operator', version: 'B' }]);
});

test('a version does not go back to that of an aggregate that the cache holds too long', async () => {
  const { deployment, aggregate, published } = await publishing(version('A'));
  const hold = running.proxy.holdEvents({ path: '/clusterstatusaggregates' });
  onTestFinished(() => hold.clear());
  // What an earlier leader did.
  await setStatus(await patch(aggregate, { spec: version('B') }), version('B'));
  await setStatus(published, { versions: [{ name: 'operator', version: 'B' }] });
  await setStatus(deployment, settled(0));
  const { status } = await expectConditions(published, { Available: 'False' });
  expect(status.versions).toEqual([{ name: 'operator', version: 'B' }]);
});

test('none is made for an aggregate that has gone unseen', async () => {
  const { name, aggregate, published } = await publishing();
  const hold = running.proxy.holdEvents({ path: '/clusterstatusaggregates' });
  onTestFinished(() => hold.clear());
  const requests = (method: string, path: string) => running.proxy.matching({ method, path });
  const created = requests('POST', '/clusteroperators').length;
  await client.delete(aggregate);
  // The run ends by trying to say why it has published nothing.
  await expect
    .poll(() => requests('PATCH', `/clusterstatusaggregates/${name}/`).at(-1).body)
    .toContain('it has changed or gone');
  expect(requests('POST', '/clusteroperators')).toHaveLength(created);
  expect(await read(published)).toBeUndefined();
});

test('without its CRD an aggregate is still judged, and publishes when the CRD arrives', async () => {
  const { deployment, aggregate, published } = await publishing();
  const name = 'clusteroperators.config.openshift.io';
  const crd = await read({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name },
  });
  const again = {
    ...crd,
    metadata: { name, annotations: crd.metadata.annotations },
    status: undefined,
  };
  const install = () => cluster.installCrds([JSON.stringify(again, null, 1)]);
  onTestFinished(install);
  await client.delete(crd);
  await expectConditions(aggregate, { ...ALL_WELL, Published: 'False NotInstalled' });
  await setStatus(deployment, settled(0));
  await expectConditions(aggregate, { Available: 'False' });
  await install();
  await expectConditions(aggregate, { Published: 'True' });
  await expectConditions(published, { Available: 'False NoPodsAvailable' });
});
