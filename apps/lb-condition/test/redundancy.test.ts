import { awsFaults, startProxy } from '@deckhands/testkit';
import { test } from 'vitest';
import { rewrite } from './aws.ts';
import { client, createCluster, createWorld, HEALTHY, kubeconfig, type World } from './world.ts';

async function threeServers(w: World, type = 'classic') {
  const pool =
    type === 'classic'
      ? await w.aws.classic('api')
      : await (await w.aws.v2('api')).listen('apiserver-target-a');
  const made = [await w.aws.instance(), await w.aws.instance(), await w.aws.instance()];
  for (const instance of made) await pool.register(instance);
  await w.create('shop', {
    spec: { controlPlaneLoadBalancer: { name: 'api', loadBalancerType: type } },
  });
  const instances = made.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return { pool, instances, two: instances.slice(0, 2) };
}

const named = (instances) => instances.map(({ id, zone }) => `${id} in ${zone}`).join(', ');
const ONE_OF_THREE = 'Load balancer api has 1 of 3 API targets healthy';

test.concurrent.for(['classic', 'nlb'])(
  'two stopped instances of three are named with their zones, and then nothing is written (%s)',
  async (type, t) => {
    const w = await createWorld(t);
    const { two } = await threeServers(w, type);
    await w.start();
    await w.until('shop', HEALTHY, 'AsExpected');
    t.expect([await w.targetCounts(), w.calls('ec2:')]).toEqual([[3, 3, 3], []]);

    for (const instance of two) await instance.stop();
    const message = `${ONE_OF_THREE}. Unhealthy: ${named(two)}`;
    await t.expect
      .poll(() => w.get('shop'))
      .toHaveCondition(HEALTHY, { status: true, reason: 'Degraded', message });
    const [steady, asked] = [await w.get('shop'), w.calls('ec2:').length];
    await w.afterMore('Health', 3);
    t.expect([await w.get('shop'), w.calls('ec2:').length]).toEqual([steady, asked]);
    t.expect(await w.targetCounts()).toEqual([1, 3, 3]);

    w.intercept('Describe', awsFaults.throttle);
    await t.expect.poll(w.events).toEqual([t.expect.stringMatching(/^Warning Throttled/)]);
    await w.afterMore('DescribeLoadBalancers', 3);
    t.expect(await w.targetCounts()).toEqual([1, 3, 3]);
  },
);

test.concurrent('they are still missed after CAPA has deregistered them, with no right in EC2', async (t) => {
  const w = await createWorld(t);
  w.useOldPolicy();
  const { pool, instances, two } = await threeServers(w);
  const status = { controlPlane: { desiredReplicas: 3 } };
  await client.patch(
    await createCluster(w.namespace, 'shop'),
    { merge: { status } },
    { subresource: 'status' },
  );
  const machine = (name: string, providerID: string, labels: Record<string, string>) =>
    client.create({
      apiVersion: 'cluster.x-k8s.io/v1beta2',
      kind: 'Machine',
      metadata: {
        namespace: w.namespace,
        name,
        labels: { 'cluster.x-k8s.io/cluster-name': 'shop', ...labels },
      },
      spec: {
        clusterName: 'shop',
        providerID,
        bootstrap: { dataSecretName: name },
        infrastructureRef: {
          apiGroup: 'infrastructure.cluster.x-k8s.io',
          kind: 'AWSMachine',
          name,
        },
      },
    });
  for (const { id, zone } of instances)
    await machine(id, `aws:///${zone}/${id}`, { 'cluster.x-k8s.io/control-plane': '' });
  await machine('worker', `aws:///${w.region}a/i-0123`, {});
  await machine('neighbour', `aws:///${w.region}a/i-0456`, {
    'cluster.x-k8s.io/control-plane': '',
    'cluster.x-k8s.io/cluster-name': 'blog',
  });
  await w.start();
  await w.until('shop', HEALTHY, 'AsExpected');
  const says = (fault: string) =>
    t.expect
      .poll(() => w.get('shop'))
      .toHaveCondition(HEALTHY, {
        reason: 'Degraded',
        message: `${ONE_OF_THREE}. ${fault}: ${named(two)}`,
      });

  for (const instance of two) await instance.stop();
  await says('Unhealthy');
  for (const instance of two) await pool.deregister(instance);
  await says('Not registered');
  t.expect(await w.targetCounts()).toEqual([1, 1, 3]);
});

test.concurrent.for([
  ['deny', 'AWS refused ec2:DescribeInstances (UnauthorizedOperation)'],
  ['throttle', 'AWS is throttling requests'],
])('a zone that EC2 does not give changes no verdict (%s)', async ([fault, why], t) => {
  const w = await createWorld(t);
  w.intercept('ec2:', awsFaults[fault]);
  const { two } = await threeServers(w);
  for (const instance of two) await instance.stop();
  await w.start();
  t.expect(await w.until('shop', HEALTHY, 'Degraded')).toHaveCondition(HEALTHY, {
    message: `${ONE_OF_THREE}. Unhealthy: ${two[0].id}, ${two[1].id}. Cannot see zones: ${why}`,
  });
});

test.concurrent.for([
  [
    'classic',
    '<State>InService</State><Description>Instance deregistration currently in progress.</Description>',
    2,
  ],
  [
    'classic',
    '<State>OutOfService</State><Description>Instance registration is still in progress.</Description>',
    3,
  ],
  ['nlb', '<State>draining</State>', 2],
  ['nlb', '<State>initial</State>', 3],
])('a target that comes or goes is no fault (%s, %s)', async ([type, state, registered], t) => {
  const w = await createWorld(t);
  await threeServers(w, type);
  w.intercept(
    'Health',
    rewrite((body) =>
      body.replaceAll(/<Description>.*?<\/Description>/g, '').replace(/<State>\w+<\/State>/, state),
    ),
  );
  await w.start();
  await w.until('shop', HEALTHY, 'AsExpected');
  t.expect(await w.targetCounts()).toEqual([2, registered, 2]);
});

test.concurrent('Machines that cannot be read are not taken for none', async (t) => {
  const w = await createWorld(t);
  await createCluster(w.namespace, 'shop');
  await threeServers(w);
  const kubernetes = await startProxy(kubeconfig);
  t.onTestFinished(() => kubernetes.stop());
  kubernetes.answer({ path: '/machines' }, { status: 403 });
  await w.start({}, kubernetes.kubeconfig);
  t.expect(await w.until('shop', HEALTHY, 'ClusterUnreadable')).toHaveCondition(HEALTHY, {
    message: /Machine/,
  });
});
