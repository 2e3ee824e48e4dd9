import { sharedCluster } from '@deckhands/testkit/vitest';
import { expect, onTestFinished, test } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { connect, operator, registry, sampledGauge } from '../../src/index.ts';
import { sandbox, Widget } from '../support/widgets.ts';

const seen = sampledGauge({ name: 'monitored_widget', help: 'A Widget.', labels: ['name'] });

async function monitor(settings, run) {
  const monitors = () => [{ name: 'test', everyMs: 3_600_000, run }];
  const running = await operator({ name: 'widgets', controllers: [], monitors }).start(settings);
  onTestFinished(() => running.stop());
  return running;
}

test("a monitor's series follow what it reads, outlast a failure, and end with it", async () => {
  const box = await sandbox();
  const series = async () => (await registry.metrics()).match(/(?<=monitored_widget\{name=")\w+/g);
  await box.create(Widget, 'a');
  const running = await monitor(box.settings, async (ctx) => {
    const names = ctx.list(Widget, { namespace: box.namespace }).map((it) => it.metadata.name);
    if (names.includes('bad')) throw new Error('It broke');
    for (const name of names) ctx.report(seen, { name }, 1);
  });
  await expect.poll(series).toEqual(['a']);
  await box.create(Widget, 'b');
  await box.remove(Widget, 'a');
  await expect.poll(series).toEqual(['b']);
  await box.create(Widget, 'bad');
  await expect.poll(() => box.logged('A monitor failed')).not.toEqual([]);
  expect(await series()).toEqual(['b']);
  await running.stop();
  await expect.poll(series).toBeNull();
});

test('missingRight follows a right as narrow as a name, and gives the rule to add', async () => {
  const box = await sandbox();
  const kubeconfig = await sharedCluster().kubeconfigWith([
    {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'Role',
      metadata: { name: 'narrow', namespace: box.namespace },
      rules: [
        { apiGroups: [''], resources: ['configmaps'], resourceNames: ['a'], verbs: ['patch'] },
      ],
    },
  ]);
  let answers;
  await monitor({ ...box.settings, kubeconfig }, async (ctx) => {
    const access = { verb: 'patch', kind: ConfigMap, namespaces: [box.namespace] };
    answers = [['a'], ['a', 'b'], undefined].map((names) => ctx.missingRight({ ...access, names }));
  });
  const missing = expect.stringMatching(`in ${box.namespace}. Add the rule .*configmaps.*patch`);
  await expect.poll(() => answers).toEqual([undefined, missing, missing]);
});

test('every kind is listed in two requests, and none is looked up again', async () => {
  const box = await sandbox();
  const client = await connect({ kubeconfig: box.proxy.kubeconfig });
  onTestFinished(() => client.close());
  const { resources } = await client.resources();
  const pods = resources.find(({ kind }) => kind === 'Pod');
  expect(pods).toMatchObject({ apiVersion: 'v1', namespaced: true, categories: ['all'] });
  expect(pods?.shortNames).toEqual(['po']);
  expect(await client.resource(Widget)).toMatchObject({ subresources: ['status'] });
  expect(box.proxy.matching({ method: 'GET' })).toHaveLength(2);
});
