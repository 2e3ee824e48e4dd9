import { readFileSync } from 'node:fs';
import { ElasticLoadBalancing } from '@aws-sdk/client-elastic-load-balancing';
import { sharedChart } from '@deckhands/charts/vitest';
import { connect, conditionsOf } from '@deckhands/kit';
import { sharedCluster } from '@deckhands/testkit/vitest';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { AWSCluster } from '../src/api/kinds.ts';
import { moto, proxy } from './aws.ts';

const demo = (file: string) => `examples/demo/${file}`;
const read = (file: string) => parse(readFileSync(demo(file), 'utf8'));

test('LoadBalancerReady goes True, Deleting, Deleted and stays, with and without CAPA', async () => {
  const cluster = sharedCluster();
  const namespace = await cluster.createNamespace();
  const client = await connect({ kubeconfig: cluster.kubeconfig });
  const credentials = { accessKeyId: 'testing', secretAccessKey: 'testing' };
  const elb = new ElasticLoadBalancing({
    region: 'us-east-1',
    endpoint: moto.endpoint,
    credentials,
  });
  const operator = sharedChart().start(
    ['--namespace', namespace, '--transition-interval=200ms'],
    proxy.env,
  );
  onTestFinished(async () => {
    await operator.stop();
    client.close();
  });
  const get = (name: string) => client.get(AWSCluster, { namespace, name });
  const patch = async (name: string, file: string, subresource?: string) =>
    client.patch((await get(name))!, { json: read(file) }, { subresource });
  const history = async (name: string) => {
    const reasons: string[] = [];
    const fieldSelector = `metadata.name=${name}`;
    const options = { namespace, fieldSelector, resourceVersion };
    for await (const event of await client.watch(AWSCluster, options)) {
      if (event.type === 'DELETED') break;
      const ready = conditionsOf(event.object).find(({ type }) => type === 'LoadBalancerReady');
      const said = ready?.reason ?? ready?.status;
      if (said && said !== reasons.at(-1)) reasons.push(said);
    }
    return reasons;
  };
  const { resourceVersion } = await client.list(AWSCluster, { namespace });

  await cluster.kubectl(['apply', '-f', demo('01-identity.yaml')]);
  for (const input of read('02-load-balancers.json')) await elb.createLoadBalancer(input);
  await cluster.kubectl(['apply', '-n', namespace, '-f', demo('03-clusters.yaml')]);
  await expect.poll(() => get('edge')).toHaveCondition('LoadBalancerReady', { status: true });
  await expect.poll(() => get('shop')).toHaveCondition('LoadBalancerHealthy');
  await patch('edge', '04-edge-vpc-ready.patch.yaml', 'status');
  await patch('shop', '05-shop-capa-ready.patch.yaml', 'status');

  for (const name of ['edge', 'shop']) await client.delete((await get(name))!);
  await patch('shop', '06-shop-capa-deleting.patch.yaml', 'status');
  await expect.poll(() => get('edge')).toHaveCondition('LoadBalancerReady', { reason: 'Deleting' });
  await expect
    .poll(() => get('shop'))
    .toHaveCondition('LoadBalancersReleased', { status: false, message: /shop-apiserver/ });

  for (const { LoadBalancerName } of read('02-load-balancers.json')) {
    await elb.deleteLoadBalancer({ LoadBalancerName });
  }
  await expect.poll(() => get('shop')).toHaveCondition('LoadBalancersReleased', { status: true });
  expect(await get('shop')).toHaveCondition('LoadBalancerReady', { reason: 'Deleting' });
  await patch('shop', '07-shop-capa-done.patch.yaml');

  for (const name of ['edge', 'shop']) {
    await expect
      .poll(async () => (await get(name))?.metadata.finalizers)
      .toEqual(['example.com/vpc']);
    expect(await get(name)).toHaveCondition('LoadBalancerReady', { reason: 'Deleted' });
    expect(await get(name)).toHaveCondition('VpcReady', { status: true });
    await patch(name, '08-vpc-done.patch.yaml');
    expect(await history(name)).toEqual(['True', 'Deleting', 'Deleted']);
  }
});
