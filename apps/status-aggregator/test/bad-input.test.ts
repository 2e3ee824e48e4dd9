// Specs and objects that the API server accepts, and answers that never come.
import { settleEach } from '@deckhands/kit';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  AGGREGATES,
  ALL_WELL,
  cluster,
  createAggregate,
  createDeployment,
  DEPLOYMENTS,
  eventually,
  expectConditions,
  patch,
  publishing,
  read,
  setStatus,
  settled,
  sharedOperator,
  version,
} from './harness.ts';

const running = sharedOperator();

describe.concurrent('a source that does not answer', () => {
  const CLAIMS = { name: 'claims', apiVersion: 'v1', kind: 'PersistentVolumeClaim', minCount: 0 };

  test('from its watch is Unknown in the end, and hides no other failure meanwhile', async () => {
    const both = await Promise.all([0, 1].map(() => publishing({}, { tolerateUnknown: '0s' })));
    const hold = running.proxy.holdReply({ path: '/persistentvolumeclaims' });
    for (const { aggregate } of both) {
      await patch(aggregate, { spec: { sources: [...aggregate.spec.sources, CLAIMS] } });
    }
    await setStatus(both[0]!.deployment, settled(0));
    await expectConditions(both[0]!.aggregate, { Ready: 'False NoPodsAvailable' });
    await expectConditions(both[1]!.published, { Available: 'Unknown NotJudged' });
    hold.clear();
    await expectConditions(both[1]!.aggregate, ALL_WELL);
  });

  test('a live read is Unknown, on the ClusterOperator too, and holds back the version', async () => {
    const { name, aggregate, published } = await publishing({}, { tolerateUnknown: '0s' });
    const hold = running.proxy.holdReply({ path: `/namespaces/${name}/deployments` });
    await patch(aggregate, { spec: version('B') });
    const { status } = await expectConditions(published, { Available: 'Unknown Disconnected' });
    expect(status.versions).toBeUndefined();
    hold.clear();
  });
});

describe.concurrent('a spec', () => {
  test('with odd keys and names selects nothing by accident', async () => {
    const metadata = { name: 'constructor', namespace: await cluster.createNamespace() };
    await createDeployment(metadata);
    const labelled = (key) => ({ selector: { matchLabels: JSON.parse(`{"${key}": ""}`) } });
    const choices = [
      labelled('__proto__'),
      labelled('constructor'),
      { names: ['__proto__', '..', 'a,b=c"~ é', '*'] },
    ];
    const sources = choices.map((choice, n) => ({ ...DEPLOYMENTS, ...choice, name: `s${n}` }));
    const { status } = await expectConditions(await createAggregate(metadata, sources), {
      Ready: 'False',
    });
    expect(status.sources.map(({ problems }) => problems[0].reason)).toEqual([
      'InvalidSelector',
      'SourceMissing',
      'SourceMissing',
    ]);
  });

  test('with many namespaces and an absent kind sees just what it should, live too', async () => {
    const [inside, outside] = await Promise.all([0, 1].map(() => cluster.createNamespace()));
    await createDeployment({ name: 'api', namespace: inside });
    await createDeployment({ name: 'api', namespace: outside }, 0);
    const namespaces = [inside, ...Array.from({ length: 99 }, (_, n) => `absent-${n}`)];
    const aggregate = await createAggregate(
      { name: inside },
      [
        { ...DEPLOYMENTS, namespaces },
        { name: 'optional', apiVersion: 'absent.example.com/v1', kind: 'Absent', minCount: 0 },
      ],
      version('A'),
    );
    const { status } = await expectConditions(aggregate, ALL_WELL);
    expect(status).toMatchObject({ ...version('A'), sources: [{ matched: 1 }, { matched: 0 }] });
    expect(running.proxy.matching({ path: '/namespaces/absent-' })).toEqual([]);
  });

  test('above too many links between aggregates is refused', async () => {
    const namespace = await cluster.createNamespace();
    const names = Array.from({ length: 100 }, (_, n) => `leaf-${n}`);
    const sources = Array.from({ length: 26 }, (_, n) => ({ ...AGGREGATES, name: `s${n}`, names }));
    const middle = ['a', 'b', 'c', 'd'];
    await settleEach(middle, (name) =>
      createAggregate({ name, namespace }, sources, { suspend: true }),
    );
    const top = await createAggregate({ name: 'top', namespace }, [
      { ...AGGREGATES, names: middle },
    ]);
    await expectConditions(top, { Ready: 'Unknown TooManyLinks' });
  });
});

test('a spec that a looser CRD let in is not Ready, and its ClusterOperator is Unknown', async () => {
  const { aggregate, published } = await publishing();
  const crd = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'clusterstatusaggregates.deckhands.dev' },
  };
  const { versions } = (await read(crd)).spec;
  const looser = JSON.parse(JSON.stringify(versions).replace('"Informational"', '$&,"Minor"'));
  await patch(crd, { spec: { versions: looser } });
  onTestFinished(() => patch(crd, { spec: { versions } }));
  const sources = [{ ...DEPLOYMENTS, impact: 'Minor' }];
  await eventually(() => patch(aggregate, { spec: { sources } }));
  const { status } = await expectConditions(aggregate, {
    Ready: 'False InvalidSpec',
    Available: 'Unknown InvalidSpec',
    Published: 'True',
  });
  expect(status.conditions[0].message).toContain('spec.sources.0.impact');

  const lastTransitionTime = '2020-01-01T00:00:00Z';
  await setStatus(aggregate, {
    conditions: status.conditions.map((each) => ({ ...each, lastTransitionTime })),
  });
  await expectConditions(published, { Available: 'Unknown InvalidSpec' });
});
