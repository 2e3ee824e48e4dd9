import { describe, expect, test } from 'vitest';
import {
  annotation,
  CLUSTER_NAME,
  ownedBy,
  PAUSED,
  POLICY,
  RECORD,
  rule,
  SAVED,
  setUp,
  start,
} from './support.ts';

const shared = setUp({ operator: false });
const source = { kind: 'AzureManagedControlPlane', name: 'aks' };
const BEFORE = ['manage', 'skip', 'detach-on-delete', undefined];

/** An AKS cluster, a writer that acts as CAPZ does, and an operator that can be taken down. */
async function aks(onTestFinished) {
  const box = await shared.sandbox();
  const cluster = await box.make('Cluster', 'aks');
  const controlPlane = await box.make(source.kind, 'aks', { ownerReferences: ownedBy(cluster) });
  const groups = await Promise.all(
    BEFORE.map((value, at) =>
      box.make('ResourceGroup', `group-${at}`, {
        annotations: { [POLICY]: value },
        labels: { [CLUSTER_NAME]: 'aks' },
        ownerReferences: ownedBy(controlPlane),
      }),
    ),
  );
  const each = (work) => Promise.all(groups.map(async (group) => work(await box.get(group))));
  // Neither of CAPZ's patches has a resourceVersion.
  const capz = {
    pause: () =>
      each(
        (group) =>
          annotation(group, SAVED) === undefined &&
          box.annotate(group, { [SAVED]: annotation(group, POLICY) ?? '', [POLICY]: 'skip' }),
      ),
    resume: () =>
      each(
        (group) =>
          annotation(group, SAVED) !== undefined &&
          box.annotate(group, { [POLICY]: annotation(group, SAVED), [SAVED]: null }),
      ),
  };
  let operator;
  const up = async () => {
    operator ??= await start(shared.kubeconfig, { namespaces: [box.namespace] });
  };
  const down = async () => {
    await operator?.stop();
    operator = undefined;
  };
  onTestFinished(down);
  const values = (key) => each((group) => annotation(group, key));
  return { ...box, cluster, controlPlane, groups, capz, up, down, values };
}

describe.concurrent('beside CAPZ', () => {
  const orders = ['first', 'second', 'at once', 'never'];

  // kubernetes-sigs/cluster-api-provider-azure#3525 and #841.
  test.for([
    ...orders.map((order) => [order, order]),
    ['first', 'second'],
    ['second', 'first'],
    ['first', 'never'],
  ])(
    'the result is the same when CAPZ pauses %s and resumes %s',
    async ([pausing, resuming], { onTestFinished }) => {
      const box = await aks(onTestFinished);
      const policy = await box.policy({ source });
      const edge = async (paused, order, act, settle) => {
        if (order === 'first') await box.down();
        else await box.up();
        await box.setPaused(box.cluster, paused);
        if (order === 'first' || order === 'at once') await act();
        await box.up();
        await settle(policy);
        if (order === 'second') await act();
      };

      await edge(true, pausing, box.capz.pause, box.expectPaused);
      expect(await box.values(POLICY)).toEqual(['skip', 'skip', 'skip', 'skip']);
      expect(await box.values(SAVED)).toEqual(['manage', 'skip', 'detach-on-delete', '']);

      await edge(false, resuming, box.capz.resume, box.expectResumed);
      // In a true race, CAPZ's unguarded "" may land last. It means the same as none.
      const tolerated = (value) => (resuming === 'at once' ? value || undefined : value);
      expect((await box.values(POLICY)).map(tolerated)).toEqual(BEFORE);
      expect(
        [...(await box.values(SAVED)), ...(await box.values(RECORD))].filter(
          (each) => each !== undefined,
        ),
      ).toEqual([]);
    },
  );

  test('an edit during the pause survives a resume that CAPZ carries out', async ({
    onTestFinished,
  }) => {
    const box = await aks(onTestFinished);
    await box.up();
    await box.annotate(box.controlPlane, { [PAUSED]: '' });
    const policy = await box.policy({ source });
    await box.expectPaused(policy);
    await box.annotate(box.groups[0], { [POLICY]: 'detach-on-delete' });
    await box.expectCondition(policy, 'Paused', false, 'Overridden');
    await box.down();
    await box.annotate(box.controlPlane, { [PAUSED]: null });
    await box.capz.resume();
    await box.up();
    await box.expectResumed(policy);
    expect(await box.values(POLICY)).toEqual(['detach-on-delete', ...BEFORE.slice(1)]);
  });

  test('a manual hold, which CAPZ would undo, is refused', async ({ onTestFinished }) => {
    const box = await aks(onTestFinished);
    await box.up();
    const unowned = await box.make('ResourceGroup', 'unowned', {
      labels: { [CLUSTER_NAME]: 'aks' },
    });
    const policy = await box.policy({ source, paused: true });
    await box.expectCondition(policy, 'Paused', false, 'SharedWithCAPZ');
    for (const group of [...box.groups, unowned]) await box.expectUntouched(group);
  });

  test('a manual hold works when it pauses the owner too', async ({ onTestFinished }) => {
    const box = await aks(onTestFinished);
    await box.up();
    const targets = [rule(source.kind, { names: ['aks'] })];
    const policy = await box.policy({ source, paused: true, targets });
    await box.expectPaused(policy);
    expect(await box.values(POLICY)).toEqual(['skip', 'skip', 'skip', 'skip']);
    await box.setPaused(policy, false);
    await box.expectResumed(policy);
    for (const each of [...box.groups, box.controlPlane]) await box.expectUntouched(each);
  });

  test("a deleted policy does not end the owner's pause, and restores when that ends", async ({
    onTestFinished,
  }) => {
    const box = await aks(onTestFinished);
    await box.up();
    await box.setPaused(box.cluster, true);
    const policy = await box.policy({ source });
    await box.expectPaused(policy);
    await box.client.delete(policy);
    await box.expectCondition(policy, 'Ready', false, 'SharedWithCAPZ');
    expect(await box.values(POLICY)).toEqual(['skip', 'skip', 'skip', 'skip']);
    await box.setPaused(box.cluster, false);
    await box.expectGone(policy);
    for (const group of box.groups) await box.expectUntouched(group);
  });

  test("an AzureASOManaged owner's objects are awaited, and never written", async ({
    onTestFinished,
  }) => {
    const box = await aks(onTestFinished);
    await box.up();
    await box.setPaused(box.cluster, true);
    const { apiVersion, kind, metadata, spec } = await box.make('NatGateway', 'egress', {
      labels: { [CLUSTER_NAME]: 'aks' },
    });
    const applyAsCapz = (own) =>
      box.client.request({
        method: 'PATCH',
        path: `/apis/${apiVersion}/namespaces/${metadata.namespace}/natgateways/egress`,
        query: { fieldManager: 'capz-manager' },
        contentType: 'application/apply-patch+yaml',
        body: { apiVersion, kind, metadata: { name: 'egress', ...own }, spec },
      });
    const gateway = await applyAsCapz({
      ownerReferences: ownedBy({ ...box.controlPlane, kind: 'AzureASOManagedCluster' }),
    });
    const policy = await box.policy({
      source: { kind: 'Cluster', name: 'aks' },
      targets: [rule('NatGateway')],
    });
    await box.expectCondition(policy, 'Paused', false, 'Waiting');
    await box.expectUntouched(gateway);
    // Its pause leaves out the owner reference.
    const skipped = await applyAsCapz({ annotations: { [POLICY]: 'skip' } });
    expect(skipped.metadata.ownerReferences).toBeUndefined();
    expect((await box.expectPaused(policy)).status).toMatchObject({ held: 0, delegated: 1 });
    await box.expectUntouched(skipped);
  });
});
