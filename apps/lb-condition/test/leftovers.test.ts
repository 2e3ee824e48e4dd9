import { test } from 'vitest';
import { CAPA_FINALIZER } from '../src/api/kinds.ts';
import { capaTag } from './aws.ts';
import { createWorld, HEALTHY, RELEASED } from './world.ts';

test.concurrent('a load balancer that CAPA leaks gives an Event, although the unlabelled AWSCluster goes at once', async (t) => {
  const w = await createWorld(t);
  await w.aws.classic('shop-apiserver', { tags: capaTag('shop') });
  await w.start();
  await w.create('shop', { finalizers: [CAPA_FINALIZER] });
  await w.until('shop', HEALTHY, 'NoHealthyTargets');
  await w.remove('shop');
  await w.until('shop', RELEASED, 'ResourcesRemain');
  t.expect(await w.events()).toEqual([]);

  await w.dropFinalizer('shop', CAPA_FINALIZER);
  await t.expect
    .poll(w.events)
    .toEqual([t.expect.stringMatching(/^Warning LoadBalancersLeft: .* shop-apiserver$/)]);
  await t.expect.poll(w.leftoverSeries).toHaveLength(1);
});

test.concurrent("a moved cluster's load balancer is no leftover, and one with no finalizer is still polled", async (t) => {
  const w = await createWorld(t);
  await w.start();
  for (const name of ['moved', 'dropped']) {
    await w.aws.classic(`${name}-apiserver`, { tags: capaTag(name) });
    await w.create(name, { finalizers: [] });
    await w.until(name, HEALTHY, 'NoHealthyTargets');
  }
  await w.patch('moved', {
    metadata: { annotations: { 'clusterctl.cluster.x-k8s.io/delete-for-move': '' } },
  });
  await w.remove('moved');
  await w.remove('dropped');
  await t.expect
    .poll(w.events)
    .toEqual([t.expect.stringMatching(/^Warning LoadBalancersLeft: .* dropped-apiserver$/)]);
  await t.expect.poll(w.leftoverSeries).toEqual([t.expect.stringContaining('name="dropped"')]);
});
