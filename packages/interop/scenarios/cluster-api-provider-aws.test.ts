import { awsRegion } from '@deckhands/testkit';
import { beforeAll, describe, expect, test } from 'vitest';
import { resultOf, startOperator, startOurs } from '../src/programs.ts';
import { createAwsCluster, ec2, REGION, startAwsManagement } from '../src/rigs/aws.ts';

// Stands for a controller that waits for LoadBalancerReady to say Deleted.
const WAITER = 'example.com/waits-for-load-balancer';
const optedIn = { labels: { 'deckhands.dev/lb-condition': 'true' }, finalizers: [WAITER] };
const slow = { timeout: 180_000 };

let stage, user, moto;

beforeAll(async () => {
  stage = await startAwsManagement();
  ({ user, moto } = stage);
});

const now = (object) => () => user.get(object);

async function provision(name: string, options) {
  const workload = await createAwsCluster(stage, name, options);
  const awsCluster = now(workload.awsCluster);
  await expect.poll(awsCluster, slow).toHaveCondition('LoadBalancerReady', { status: true });
  await expect.poll(awsCluster).toHaveProperty('status.ready', true);
  return workload;
}

async function expectOnlyWaiterLeft(awsCluster) {
  await expect.poll(now(awsCluster), slow).toHaveProperty('metadata.finalizers', [WAITER]);
}

test('alone, CAPA leaves a classic load balancer that it has deleted at Deleting', async () => {
  const { cluster, awsCluster } = await provision('alone', { metadata: { finalizers: [WAITER] } });
  await user.delete(cluster);
  await expectOnlyWaiterLeft(awsCluster);
  await stage.managers[1].waitForOutput('No finalizer on AWSCluster, skipping deletion');
  expect(await user.get(awsCluster)).toHaveCondition('LoadBalancerReady', { reason: 'Deleting' });
});

describe('with lb-condition', () => {
  beforeAll(async () => {
    const extraArgs = ['--poll-interval=2s', '--transition-interval=1s'];
    await startOperator(stage.cluster, 'lb-condition', { extraArgs }, moto.env);
  });

  test.each(['classic', 'nlb'])('a %s load balancer is followed to Deleted', async (type) => {
    const { cluster, awsCluster, boot } = await provision(type, {
      metadata: optedIn,
      spec: { controlPlaneLoadBalancer: { loadBalancerType: type } },
      zones: ['a'],
    });
    await expect
      .poll(now(awsCluster))
      .toHaveCondition('LoadBalancerHealthy', { reason: 'NoHealthyTargets' });
    await boot();
    await expect
      .poll(now(awsCluster), slow)
      .toHaveCondition('LoadBalancerHealthy', { status: true });
    expect(await user.get(awsCluster)).toHaveCondition('LoadBalancerReady', { status: true });
    expect(await user.get(awsCluster)).toHaveCondition('Ready', { status: true });

    await user.delete(cluster);
    await expectOnlyWaiterLeft(awsCluster);
    const ended = await user.get(awsCluster);
    expect(ended).toHaveCondition('LoadBalancerReady', { status: false, reason: 'Deleted' });
    expect(ended).toHaveCondition('LoadBalancerHealthy', { status: false, reason: 'Deleted' });
    expect(ended).toHaveCondition('LoadBalancersReleased', { status: true, reason: 'AsExpected' });

    await user.patch(awsCluster, { metadata: { finalizers: null } });
    await expect.poll(now(cluster)).toBeUndefined();
  });

  test('stopped API servers are named, also after CAPA has deregistered them', async () => {
    const { awsCluster, boot } = await provision('three', { zones: ['a', 'b', 'c'] });
    const machines = await boot();
    for (const machine of machines) {
      await expect.poll(now(machine), slow).toHaveCondition('ELBAttached', { status: true });
    }
    await expect
      .poll(now(awsCluster))
      .toHaveCondition('LoadBalancerHealthy', { status: true, reason: 'AsExpected' });

    const stopped = await Promise.all(machines.slice(1).map((machine) => user.get(machine)));
    const [b, c] = stopped.map(({ spec }) => spec.instanceID);
    const expectNamed = async () => {
      for (const message of [
        /1 of 3/,
        RegExp(`${b} in ${REGION}b`),
        RegExp(`${c} in ${REGION}c`),
      ]) {
        await expect
          .poll(now(awsCluster))
          .toHaveCondition('LoadBalancerHealthy', { status: true, reason: 'Degraded', message });
      }
    };
    await ec2(moto, 'StopInstances', { 'InstanceId.1': b, 'InstanceId.2': c });
    await expectNamed();

    // CAPA would look within ten minutes. An edit makes it look now.
    for (const machine of stopped) {
      await user.patch(machine, { metadata: { annotations: { 'example.com/wake': 'now' } } });
      await expect.poll(now(machine)).toHaveProperty('status.instanceState', 'stopped');
    }
    await expect
      .poll(now(awsCluster))
      .toHaveCondition('LoadBalancerHealthy', { message: /^(?!.*Unhealthy).*Not registered/ });
    await expectNamed();
    expect(await user.get(awsCluster)).toHaveCondition('LoadBalancerReady', { status: true });
  });

  /** A VPC that the user brings, and the spec of an AWSCluster in it. */
  async function ownNetwork() {
    const region = awsRegion(moto, REGION);
    const id = await region.vpcId();
    const filter = { 'Filter.1.Name': 'vpc-id', 'Filter.1.Value.1': id };
    const [subnet] = /subnet-\w+/.exec(await ec2(moto, 'DescribeSubnets', filter))!;
    const network = { vpc: { id }, subnets: [{ id: subnet }] };
    return { region, spec: { network, controlPlaneLoadBalancer: { scheme: 'internal' } } };
  }

  test("a deleted cluster does not claim its namesake's load balancer", async () => {
    const first = await provision('twin', { spec: (await ownNetwork()).spec });
    const second = await createAwsCluster(stage, 'twin', {
      metadata: optedIn,
      spec: (await ownNetwork()).spec,
    });
    await expect
      .poll(now(second.awsCluster), slow)
      .toHaveCondition('LoadBalancerReady', { reason: 'LoadBalancerFailed' });
    await expect
      .poll(now(second.awsCluster))
      .toHaveCondition('LoadBalancerHealthy', { reason: 'Mismatch' });

    await user.delete(second.cluster);
    await expect
      .poll(now(second.awsCluster))
      .toHaveCondition('LoadBalancersReleased', { status: true });
    // CAPA itself never gets past the namesake, so the user lifts its finalizer.
    await stage.managers[1].waitForOutput(/error deleting load balancers.*must be unique/);
    const { finalizers } = (await user.get(second.awsCluster)).metadata;
    const kept = finalizers.filter((name) => !name.endsWith('cluster.x-k8s.io'));
    expect(kept).toHaveLength(finalizers.length - 1);
    await user.patch(second.awsCluster, { metadata: { finalizers: kept } });
    await expectOnlyWaiterLeft(second.awsCluster);
    expect(await user.get(first.awsCluster)).toHaveCondition('LoadBalancerHealthy', {
      reason: 'NoHealthyTargets',
    });
  });

  test('what CAPA leaves behind holds the AWSCluster, and sweep finds it afterwards', async () => {
    const { region, spec } = await ownNetwork();
    const { labels } = optedIn;
    const { cluster, awsCluster } = await provision('leaky', { metadata: { labels }, spec });
    await expect
      .poll(now(awsCluster))
      .toHaveCondition('LoadBalancerHealthy', { reason: 'NoHealthyTargets' });
    // As the AWS Load Balancer Controller makes them for a Service.
    const tags = { 'elbv2.k8s.aws/cluster': 'leaky' };
    await region.v2('k8s-web', { tags });
    const group = await region.securityGroup('k8s-traffic-leaky', { tags });

    await user.delete(cluster);
    await expect
      .poll(now(awsCluster), slow)
      .toHaveProperty('metadata.finalizers', ['deckhands.dev/lb-condition']);
    const message = RegExp(`: load balancer k8s-web, security group ${group.id} [^,]*$`);
    await expect
      .poll(now(awsCluster))
      .toHaveCondition('LoadBalancersReleased', { status: false, message });
    await expect.poll(now(awsCluster)).toHaveCondition('LoadBalancerReady', { reason: 'Deleted' });

    const annotations = { 'deckhands.dev/lb-condition-skip-wait': 'true' };
    await user.patch(awsCluster, { metadata: { annotations } });
    await expect.poll(now(cluster)).toBeUndefined();
    const env = { ...moto.env, KUBECONFIG: stage.cluster.kubeconfig };
    const args = ['sweep', `--region=${REGION}`, '-o', 'json'];
    const { code, stdout } = await resultOf(startOurs('lb-condition', args, env));
    expect(code).toBe(1);
    // Neither the clusters that live nor those that CAPA deleted whole.
    expect(JSON.parse(stdout).regions).toMatchObject([
      { verdict: 'Leftovers', clusters: [{ name: 'leaky', verdict: 'Gone' }] },
    ]);
  });
});
