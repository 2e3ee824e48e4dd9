import { waitFor } from '@deckhands/testkit';
import { beforeAll, expect, test } from 'vitest';
import { startOperator } from '../src/programs.ts';
import { startCrossplane } from '../src/rigs/crossplane.ts';

const API = 'platform.example.com/v1';
const apiGroups = ['platform.example.com', 'apiextensions.crossplane.io'];
const rights = (...verbs) => ({ rbac: { extraRules: [{ apiGroups, resources: ['*'], verbs }] } });

let stage, user;
let isBroken = false;

/** A composite kind, and a Composition that calls the function of the same name. */
const compositeKind = (kind: string, extra = '') => `
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: { name: ${kind.toLowerCase()}s.platform.example.com }
spec:
  group: platform.example.com
  names: { kind: ${kind}, plural: ${kind.toLowerCase()}s }
  ${extra}
  versions:
    - name: v1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties: { spec: { type: object, properties: { size: { type: integer } } } }
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: { name: ${kind.toLowerCase()} }
spec:
  compositeTypeRef: { apiVersion: ${API}, kind: ${kind} }
  mode: Pipeline
  pipeline: [{ step: compose, functionRef: { name: ${kind.toLowerCase()} } }]
`;

beforeAll(async () => {
  stage = await startCrossplane();
  ({ user } = stage);
  await stage.serveFunction('xdatabase', () => []);
  await stage.serveFunction('xshop', () => {
    if (isBroken) throw new Error('The template is broken');
    return [{ apiVersion: API, kind: 'XDatabase', spec: { size: 1 } }];
  });
  await user.apply(compositeKind('XDatabase'));
  await user.apply(compositeKind('XShop', 'claimNames: { kind: Shop, plural: shops }'));
  await waitFor('the claim to be served', () => user.list({ apiVersion: API, kind: 'Shop' }));
  await startOperator(stage.cluster, 'pause-handler', rights('get', 'list', 'watch', 'patch'));
  await startOperator(stage.cluster, 'status-aggregator', rights('get', 'list', 'watch'));
});

const now = (object) => () => user.get(object);

/** A claim that is Ready, its composite, and what that composes. */
async function createShop() {
  const namespace = await stage.cluster.createNamespace();
  const manifest = { apiVersion: API, kind: 'Shop', metadata: { name: 'shop' }, spec: { size: 1 } };
  const [claim] = await user.apply([manifest], namespace);
  await expect.poll(now(claim)).toHaveCondition('Ready', { status: true });
  const below = async (kind) => {
    const selector = `crossplane.io/claim-namespace=${namespace}`;
    return (await user.list({ apiVersion: API, kind }, selector))[0];
  };
  const [composite, child] = [await below('XShop'), await below('XDatabase')];
  await expect.poll(now(child)).toHaveCondition('Synced', { status: true });
  return { namespace, claim, composite, child };
}

async function hold(name: string, ...objects) {
  const targets = objects.map(({ apiVersion, kind, metadata }) => ({
    apiVersion,
    kind,
    names: [metadata.name],
  }));
  const [policy] = await user.apply([
    {
      apiVersion: 'deckhands.dev/v1alpha1',
      kind: 'ClusterPausePolicy',
      metadata: { name },
      spec: { paused: true, targets },
    },
  ]);
  return policy;
}

test('a claim is Paused only with all that is below it, and all are restored', async () => {
  const { claim, composite, child } = await createShop();
  const all = [claim, composite, child];
  const paused = { status: false, reason: 'ReconcilePaused' };
  let policy;
  for (const [index, object] of all.entries()) {
    policy = await hold('shop', ...all.slice(0, index + 1));
    await expect.poll(now(object)).toHaveCondition('Synced', paused);
    const running = all[index + 1];
    if (!running) break;
    await expect
      .poll(now(policy))
      .toHaveCondition('Paused', { status: false, message: RegExp(running.metadata.name) });
    expect(await user.get(running)).toHaveCondition('Synced', { status: true });
  }
  await expect.poll(now(policy)).toHaveCondition('Paused', { status: true });

  await user.delete(policy);
  await expect.poll(now(policy)).toBeUndefined();
  for (const object of all) {
    await expect.poll(now(object)).toHaveCondition('Synced', { status: true });
    const marks = async () => {
      const { labels, annotations } = (await user.get(object)).metadata;
      return Object.keys({ ...labels, ...annotations }).join();
    };
    await expect.poll(marks).not.toMatch(/deckhands|paused/);
  }
});

test('a Composition, which ignores the annotation, is refused and not waited for', async () => {
  const apiVersion = 'apiextensions.crossplane.io/v1';
  const composition = { apiVersion, kind: 'Composition', metadata: { name: 'xshop' } };
  const policy = await hold('composition', composition);
  await expect.poll(now(policy)).toHaveCondition('Ready', { reason: 'UnknownSwitch' });
  expect((await user.get(composition)).metadata.annotations).toBeUndefined();
  await user.delete(policy);
});

test('a composite that is Ready and not Synced is not well, and a paused one is', async () => {
  const { composite } = await createShop();
  const [aggregate] = await user.apply(`
    apiVersion: deckhands.dev/v1alpha1
    kind: ClusterStatusAggregate
    metadata: { name: shop }
    spec:
      sources: [{ name: shop, apiVersion: ${API}, kind: XShop, names: [${composite.metadata.name}] }]`);
  const annotate = (annotations) => user.patch(composite, { metadata: { annotations } });
  await expect.poll(now(aggregate)).toHaveCondition('Ready', { status: true });

  isBroken = true;
  await annotate({ 'example.com/wake': 'broken' });
  await expect.poll(now(composite)).toHaveCondition('Synced', { status: false });
  expect(await user.get(composite)).toHaveCondition('Ready', { status: true });
  await expect
    .poll(now(aggregate))
    .toHaveCondition('Ready', { status: false, message: /The template is broken/ });

  isBroken = false;
  await annotate({ 'example.com/wake': 'mended' });
  await expect.poll(now(aggregate)).toHaveCondition('Ready', { reason: 'AsExpected' });

  await annotate({ 'crossplane.io/paused': 'true' });
  await expect.poll(now(composite)).toHaveCondition('Synced', { reason: 'ReconcilePaused' });
  await expect
    .poll(now(aggregate))
    .toHaveCondition('Ready', { status: true, reason: 'SourceSuspended' });
});
