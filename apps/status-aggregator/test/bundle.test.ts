import { expect, test } from 'vitest';
import {
  chart,
  cluster,
  conditionOf,
  createAggregate,
  createDeployment,
  DEPLOYMENTS,
  expectConditions,
  patch,
  read,
  startBundle,
} from './harness.ts';

test('inertia survives SIGKILL, and ends with no change to wake it', async () => {
  const metadata = { name: 'app', namespace: await cluster.createNamespace() };
  const start = () => startBundle('--leader-elect=false');
  await createDeployment(metadata, 2);
  const aggregate = await createAggregate(metadata, [DEPLOYMENTS], { inertia: { degraded: '1h' } });
  const first = start();
  const pending = await expectConditions(aggregate, { Ready: 'False', Degraded: 'False' });
  const { badSince } = pending.status.sources[0];
  await first.stop('SIGKILL');

  start();
  const seconds = Math.ceil((Date.now() - Date.parse(badSince)) / 1000) + 2;
  await patch(aggregate, { spec: { inertia: { degraded: `${seconds}s` } } });
  const degraded = await expectConditions(aggregate, { Degraded: 'True PodsUnavailable' });
  expect(degraded.status.sources[0].badSince).toBe(badSince);
  const dueSecond = Math.floor(Date.parse(badSince) / 1000) + seconds;
  const { lastTransitionTime } = conditionOf(degraded, 'Degraded');
  expect(Date.parse(lastTransitionTime) / 1000).toBeGreaterThanOrEqual(dueSecond);
});

test('plan prints a tree of sources and culprits, and writes nothing', async () => {
  const name = await cluster.createNamespace();
  await createDeployment({ name: 'api', namespace: name }, 0);
  await createDeployment({ name: 'cart', namespace: name }, 0);
  await createDeployment({ name: 'web', namespace: name });
  const apps = { ...DEPLOYMENTS, namespaces: [name] };
  const sources = [apps, { ...apps, name: 'front', names: ['web'], impact: 'Degrading' }];
  const aggregate = await createAggregate({ name }, sources, { clusterOperator: { name } });

  const plan = chart.start(['plan']);
  expect(await plan.exited).toMatchObject({ code: 0 });
  expect(plan.stdout).toContain(`ClusterStatusAggregate ${name}
  Ready=False Available=False Progressing=False Degraded=False Upgradeable=True
  ├─ apps (Deployment.apps, Critical): 1 of 3 available
  │  └─ Available=False NoPodsAvailable, Degraded=True NoPodsAvailable (Pending)
  │     ├─ Deployment ${name}/api: 0 of 3 pods are available
  │     └─ Deployment ${name}/cart: 0 of 3 pods are available
  └─ front (Deployment.apps, Degrading): 1 of 1 available
  create ClusterOperator ${name}`);
  expect(await read(aggregate)).toEqual(aggregate);
});
