// The security groups and network interfaces that keep a VPC from being deleted, and EKS clusters.
import { conditionsOf } from '@deckhands/kit';
import { awsFaults, MOTO_ACCOUNT } from '@deckhands/testkit';
import { test } from 'vitest';
import {
  AWSManagedControlPlane,
  CAPA_EKS_FINALIZER,
  FINALIZER,
  RECORD_ANNOTATION,
} from '../src/api/kinds.ts';
import { capaTag, rewrite } from './aws.ts';
import { createWorld, HEALTHY, KEEP, RELEASED, type World } from './world.ts';

const owned = { 'kubernetes.io/cluster/shop': 'owned' };
const capaRole = (role: string) => ({
  ...capaTag('shop'),
  'sigs.k8s.io/cluster-api-provider-aws/role': role,
});

/** A labelled cluster whose API load balancer was seen, and has gone with CAPA's finalizer. */
async function deletedShop(w: World, spec: object = {}, finalizers = [KEEP]) {
  const api = await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  await w.start({ 'grace-period': '0' });
  await w.create('shop', { labelled: true, spec, finalizers });
  await w.until('shop', HEALTHY, 'NoHealthyTargets');
  await api.remove();
  await w.remove('shop');
}

const left = async (w: World) =>
  conditionsOf(await w.get('shop'))
    .find(({ type }) => type === RELEASED)
    ?.message?.replace(`Still in account ${MOTO_ACCOUNT}, region ${w.region}: `, '')
    .split(', ');
const finalizers = async (w: World) => (await w.get('shop')).metadata.finalizers;
const recorded = async (w: World) =>
  (await w.get('shop')).metadata.annotations?.[RECORD_ANNOTATION];

test.concurrent("load balancers' security groups and interfaces hold the release, and no others do", async (t) => {
  const w = await createWorld(t);
  const service = await w.aws.securityGroup('k8s-elb-a1', { tags: owned });
  const backend = await w.aws.securityGroup('k8s-traffic-shop', {
    tags: { 'elbv2.k8s.aws/cluster': 'shop' },
  });
  const capas = await w.aws.securityGroup('shop-apiserver-lb', { tags: capaRole('apiserver-lb') });
  const lingering = await w.aws.networkInterface('ELB net/web/0123abcd');
  await w.aws.securityGroup('shop-node', { tags: capaRole('node') });
  await w.aws.securityGroup('eks-cluster-sg-shop', { tags: owned });
  await w.aws.securityGroup('k8s-elb-b2', { tags: { 'kubernetes.io/cluster/blog': 'owned' } });
  await w.aws.classic('neighbour');
  await w.aws.networkInterface('ELB neighbour');
  await w.aws.networkInterface('a database');
  await deletedShop(w, { network: { vpc: { id: await w.aws.vpcId() } } });

  await t.expect
    .poll(() => left(w))
    .toEqual([
      `network interface ${lingering.id} (ELB net/web/0123abcd)`,
      `security group ${service.id} (k8s-elb-a1)`,
      `security group ${backend.id} (k8s-traffic-shop)`,
      `security group ${capas.id} (shop-apiserver-lb)`,
    ]);
  await t.expect.poll(w.leftoverSeries).toEqual([t.expect.stringMatching(/ 4$/)]);
  for (const group of [service, backend, capas]) await group.remove();
  await t.expect.poll(() => left(w)).toHaveLength(1);
  t.expect(await finalizers(w)).toContain(FINALIZER);
  await lingering.remove();
  await t.expect.poll(() => finalizers(w)).toEqual([KEEP]);
});

test.concurrent("with no VPC in the spec, an interface is the cluster's by its load balancer or group, on any page", async (t) => {
  const w = await createWorld(t);
  const group = await w.aws.securityGroup('k8s-elb-a1', { tags: owned });
  const ours = [
    await w.aws.networkInterface('ELB a1', { securityGroups: [group.id] }),
    await w.aws.networkInterface('ELB shop-apiserver'),
  ];
  await w.aws.networkInterface('ELB somebody-elses');
  // EC2 may give an empty page that has a token.
  const firstPage = rewrite((body) =>
    body.replace(
      /<(securityGroupInfo|networkInterfaceSet)>.*<\/\1>/s,
      '<$1/><nextToken>more</nextToken>',
    ),
  );
  w.intercept('ec2:', firstPage, ({ params }) => {
    const isFirst = !params.has('NextToken');
    params.delete('NextToken');
    return isFirst;
  });
  await deletedShop(w);
  await t.expect
    .poll(() => left(w))
    .toEqual([...ours, group].map(({ id }) => t.expect.stringContaining(id)));
});

test.concurrent("CAPA's own group and the API's interfaces raise no warning while CAPA is at work", async (t) => {
  const w = await createWorld(t);
  await w.aws.securityGroup('shop-lb', { tags: capaRole('lb') });
  await w.aws.networkInterface('ELB shop-apiserver');
  await deletedShop(w, {}, ['awscluster.infrastructure.cluster.x-k8s.io']);
  await t.expect.poll(() => left(w)).toHaveLength(2);
  await w.afterMore('DescribeSecurityGroups', 2);
  t.expect(await w.events()).toEqual([]);
});

test.concurrent('the old policy gives the old verdict, and the message says what it cannot see', async (t) => {
  const w = await createWorld(t);
  w.useOldPolicy();
  await w.aws.securityGroup('k8s-elb-a1', { tags: owned });
  await deletedShop(w);
  await t.expect.poll(() => finalizers(w)).toEqual([KEEP]);
  t.expect(await w.get('shop')).toHaveCondition(RELEASED, {
    status: true,
    reason: 'AsExpected',
    message:
      'Cannot see network interfaces: AWS refused ec2:DescribeNetworkInterfaces (UnauthorizedOperation). ' +
      'Cannot see security groups: AWS refused ec2:DescribeSecurityGroups (UnauthorizedOperation)',
  });
});

test.concurrent.for([
  ['deny', 'AccessDenied'],
  ['throttle', 'Throttled'],
  ['empty', 'RequestFailed'],
])(
  'a security group that has been seen is not taken for gone when EC2 fails (%s)',
  async ([fault, reason], t) => {
    const w = await createWorld(t);
    await w.aws.securityGroup('k8s-elb-a1', { tags: owned });
    await deletedShop(w);
    await w.until('shop', RELEASED, 'ResourcesRemain');
    w.intercept('DescribeSecurityGroups', awsFaults[fault]);
    t.expect((await w.until('shop', RELEASED, reason)).metadata.finalizers).toContain(FINALIZER);
  },
);

test.concurrent("an EKS cluster is held until its Services' load balancers have gone, by its EKS name", async (t) => {
  const w = await createWorld(t, AWSManagedControlPlane);
  const eks = await w.aws.eksCluster('fleet_shop');
  const web = await w.aws.v2('web', { tags: { 'elbv2.k8s.aws/cluster': 'fleet_shop' } });
  await w.aws.classic('of-a-kubeadm-cluster', { tags: owned });
  await w.start();
  await w.create('shop', { labelled: true, spec: { eksClusterName: 'fleet_shop' } });
  await t.expect.poll(() => recorded(w)).toContain('"cluster":"fleet_shop"');
  t.expect(conditionsOf(await w.get('shop'))).toEqual([]);

  await w.remove('shop');
  await eks.remove();
  await w.dropFinalizer('shop', CAPA_EKS_FINALIZER);
  await t.expect.poll(() => left(w)).toEqual(['load balancer web']);
  await t.expect
    .poll(w.events)
    .toContainEqual(t.expect.stringMatching(/^Warning LoadBalancersLeft/));
  await web.remove();
  await t.expect.poll(() => finalizers(w)).toEqual([KEEP]);
  t.expect(conditionsOf(await w.get('shop'))).toMatchObject([{ type: RELEASED, status: 'True' }]);
});

test.concurrent.for(['missing', 'refused'])(
  'an EKS cluster that is %s proves no account',
  async (how, t) => {
    const w = await createWorld(t, AWSManagedControlPlane);
    if (how === 'refused') w.useOldPolicy();
    await w.start();
    await w.create('shop', { labelled: true, finalizers: [KEEP] });
    await w.afterMore('ListClusters', 2);
    const refusal = 'Cannot see EKS clusters: AWS refused eks:ListClusters (AccessDeniedException)';
    await t.expect
      .poll(w.events)
      .toEqual(how === 'refused' ? [`Warning AccessDenied: ${refusal}`] : []);
    await w.remove('shop');
    t.expect((await w.until('shop', RELEASED, 'NeverSeen')).metadata.finalizers).toContain(
      FINALIZER,
    );
  },
);
