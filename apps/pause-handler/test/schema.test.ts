import { readdirSync } from 'node:fs';
import { CustomResourceDefinition } from '@deckhands/kit/kinds';
import { expect, onTestFinished, test } from 'vitest';
import { inPackage } from './crds.ts';
import { documentsOf, eventually, read, rule, setUp, start } from './support.ts';

const shared = setUp({ operator: false });
const source = { kind: 'Cluster', name: 'prod' };
const targets = [rule('CronJob')];
const submit = ({ kind = 'PausePolicy', spec }) =>
  shared.client.create(
    {
      ...rule(kind),
      metadata: { name: 'policy', ...(kind === 'PausePolicy' && { namespace: 'default' }) },
      spec,
    },
    { dryRun: true },
  );

test.for(readdirSync(inPackage('examples')).filter((file) => file.endsWith('.yaml')))(
  'examples/%s is accepted, with no field dropped',
  async (file) => {
    const [example] = documentsOf(read(`examples/${file}`));
    expect((await submit(example)).spec).toMatchObject(example.spec);
  },
);

test.for([
  ['give either name or selector', { source: { kind: 'Cluster' }, targets }],
  ['give either name or selector', { source: { ...source, selector: {} }, targets }],
  ['needs its apiVersion', { source: { kind: 'MachinePool', name: 'a' }, targets }],
  [
    'must be a Cluster API kind',
    { source: { apiVersion: 'v1', kind: 'Secret', name: 'a' }, targets },
  ],
  [
    'blockMove needs a source with a name',
    { source: { kind: 'Cluster', selector: {} }, blockMove: true, targets },
  ],
  ['give either start and end', { source, targets, windows: [{ schedule: '@daily' }] }],
  ['give either start and end', { source, targets, windows: [{ start: '2027-01-01T00:00:00Z' }] }],
  [
    'end must be after start',
    {
      source,
      targets,
      windows: [{ start: '2027-01-01T00:00:00Z', end: '2027-01-01T00:30:00+01:00' }],
    },
  ],
  ['spec.until', { source, targets, until: 'tomorrow' }],
  ['give targets', { source }],
  ['each target needs names or a selector', { targets }],
  ['at most one of', { source, targets: [rule('CronJob', { names: ['a'], ownedBySource: true })] }],
  ['at least 1 items', { source, targets: [rule('CronJob', { names: [] })] }],
  ['at most 64 items', { source, targets: Array(65).fill(targets[0]) }],
  ['name and namespace go together', { source, targets }, 'ClusterPausePolicy'],
  [
    'blockMove needs a PausePolicy',
    { source: { ...source, namespace: 'a' }, blockMove: true, targets },
    'ClusterPausePolicy',
  ],
])('a mistake is refused with "%s"', async ([message, spec, kind]) => {
  await expect(submit({ kind, spec })).rejects.toThrow(message);
});

test('a spec that only a looser CRD admits ends Paused=True, and keeps the holds until it is deleted', async () => {
  const box = await shared.sandbox();
  const operator = await start(shared.kubeconfig, { namespaces: [box.namespace] });
  onTestFinished(() => operator.stop());
  const { target, policy } = await box.holdAddons();

  const crd = await box.client.get(CustomResourceDefinition, {
    name: 'pausepolicies.deckhands.dev',
  });
  const versions = structuredClone(crd.spec.versions);
  versions[0].schema.openAPIV3Schema.properties.spec.properties.onOverride.enum.push('Later');
  versions[0].schema.openAPIV3Schema.properties.spec.properties.targets.items.required = [];
  onTestFinished(() => box.patch(crd, { spec: { versions: crd.spec.versions } }));
  await box.patch(crd, { spec: { versions } });
  await eventually(() => box.patch(policy, { spec: { onOverride: 'Later' } }));

  const latest = await box.expectCondition(policy, 'Ready', false, 'InvalidSpec');
  expect(latest).toHaveCondition('Paused', {
    status: 'Unknown',
    reason: 'InvalidSpec',
    message: /onOverride/,
  });
  expect(await box.suspendOf(target)).toBe(true);

  await box.patch(policy, { spec: { targets: [{ names: ['addons'] }] } });
  await box.client.delete(policy);
  await box.expectGone(policy);
  await box.expectUntouched(target);
});

test('a switch that the schema of its kind lacks is named, and leaves no record', async () => {
  const box = await shared.sandbox();
  const flags = { switches: inPackage('test/misspelt-switch.yaml') };
  const operator = await start(shared.kubeconfig, { namespaces: [box.namespace], flags });
  onTestFinished(() => operator.stop());
  const job = await box.make('CronJob', 'job');
  const policy = await box.policy({ paused: true, targets: [rule('CronJob', { selector: {} })] });
  const latest = await box.expectCondition(policy, 'Paused', false, 'WriteFailed');
  expect(latest).toHaveCondition('Ready', { message: /spec.suspended/ });
  await box.expectUntouched(job);
});
