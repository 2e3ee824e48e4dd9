import { startControlPlane } from '@deckhands/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { ConfigMap, Lease } from '../../src/api/kinds/index.ts';
import { Cache, connect, controller, manifest, whenSynced } from '../../src/index.ts';
import { admin, cluster, Colours, sandbox, Widget } from '../support/widgets.ts';
import { cached } from './support.ts';

const paint = (box, colour) => box.patch(ConfigMap, 'a', { data: { colour } });

async function versionOf(client) {
  return Number((await client.list(ConfigMap, { namespace: 'none' })).resourceVersion);
}

/** Writes until the server's resourceVersion is past a number. */
async function advancePast(version) {
  const metadata = { namespace: await cluster.createNamespace(), generateName: 'noise-' };
  const write = () => admin.create(manifest(ConfigMap, { metadata }));
  while ((await versionOf(admin)) <= version) await Promise.all(Array.from({ length: 20 }, write));
}

test('a leader, its standby and an operator without election all follow a restored etcd', async () => {
  const copying = controller(Widget, {
    reads: [Colours],
    reconcile: (widget, ctx) =>
      void (widget.status.seen = ctx.get(Colours, { ...widget.metadata, name: 'a' })?.colour),
  });
  const boxes = [await sandbox(), await sandbox(), await sandbox()];
  const [, led, waiting] = boxes;
  for (const box of boxes) {
    await box.create(ConfigMap, 'a', { data: { colour: 'backed up' } });
    await box.create(Widget, 'w');
  }
  await waiting.create(Lease, 'widgets', {
    spec: { holderIdentity: 'other', leaseDurationSeconds: 3600 },
  });
  const election = {
    leaderElect: true,
    leaseDurationMs: 3_600_000,
    healthProbeBindAddress: '127.0.0.1:0',
  };
  await boxes[0].start(copying);
  await led.start(copying, { ...election, leaderElectionNamespace: led.namespace });
  const standby = await waiting.start(copying, {
    ...election,
    leaderElectionNamespace: waiting.namespace,
  });
  await led.expectSeen('w').toBe('backed up');
  await expect.poll(async () => (await fetch(`${standby.probesUrl}/readyz`)).status).toBe(200);

  const snapshot = await cluster.snapshotEtcd();
  await advancePast((await versionOf(admin)) + 200);
  for (const box of boxes) await paint(box, 'undone');
  for (const box of boxes.slice(0, 2)) await box.expectSeen('w').toBe('undone');
  await cluster.restoreEtcd(snapshot);

  for (const box of boxes) await paint(box, 'restored');
  await waiting.patch(Lease, 'widgets', { spec: { holderIdentity: '' } });
  for (const box of boxes) await box.expectSeen('w').toBe('restored');
});

test('a cache follows a restored etcd whose versions have overtaken its own', async () => {
  const [cutOff, heldUp] = [await cached(), await cached({ watchTimeoutSeconds: 8 })];
  for (const box of [cutOff, heldUp])
    await box.create(ConfigMap, 'a', { data: { colour: 'kept' } });
  const snapshot = await cluster.snapshotEtcd();
  // The server starts a few revisions after the snapshot, and would refuse a version from those.
  await advancePast((await versionOf(admin)) + 40);
  for (const box of [cutOff, heldUp]) await paint(box, 'undone');
  await cutOff.list(Colours);
  // This one sees no error at all: its request only takes long.
  const faults = [heldUp.proxy.holdRequest({ watch: true }), cutOff.proxy.refuseConnections()];
  heldUp.answers();
  await expect.poll(() => faults[0].hits).toHaveLength(1);

  const version = await versionOf(admin);
  await cluster.restoreEtcd(snapshot);
  await admin.list(ConfigMap, { namespace: 'none' });
  await advancePast(version);
  for (const fault of faults) fault.clear();
  for (const box of [cutOff, heldUp]) await box.expectColours().toEqual(['kept']);
});

test('a cache notices a server that is behind it, though no watch broke or was late', async () => {
  // As when a gateway is turned towards a restored copy, while the old server ends its watches.
  const restored = await startControlPlane();
  onTestFinished(() => restored.stop());
  const copy = await connect({ kubeconfig: restored.kubeconfig });
  onTestFinished(() => copy.close());
  const metadata = { namespace: 'kube-public', name: 'a' };
  await copy.create(manifest(ConfigMap, { metadata, data: { colour: 'restored' } }));
  await advancePast((await versionOf(copy)) + 100);

  let server = admin;
  const client = new Proxy({}, { get: (_, method) => server[method].bind(server) });
  const cache = new Cache({ client, namespaces: [metadata.namespace], watchTimeoutSeconds: 1 });
  onTestFinished(() => cache.close());
  const colour = (tracker) => cache.get(Colours, metadata, tracker)?.colour;
  expect(await whenSynced(colour)).toBeUndefined();
  server = copy;
  await expect.poll(() => colour()).toBe('restored');
});

test('a write whose reply comes after a restore has undone it does not stay in the cache', async () => {
  const options = { watchTimeoutSeconds: 1 };
  const [written, deleted] = [await cached(options), await cached(options)];
  for (const box of [written, deleted])
    await box.create(ConfigMap, 'a', { data: { colour: 'kept' } });
  const snapshot = await cluster.snapshotEtcd();
  await advancePast((await versionOf(admin)) + 200);
  const reply = await paint(written, 'undone');
  const gone = await deleted.get(ConfigMap, 'a');
  await deleted.remove(ConfigMap, 'a');
  await cluster.restoreEtcd(snapshot);

  for (const box of [written, deleted]) await box.list(Colours);
  written.cache.recordWrite(reply);
  deleted.cache.recordDeletion(gone);
  expect([written.colours(), deleted.colours()]).toEqual([['undone'], []]);
  for (const box of [written, deleted]) await box.expectColours().toEqual(['kept']);
});

test('a Lease that only a restore has made vacant is left to its holder', async () => {
  const box = await sandbox();
  await box.create(Lease, 'widgets', { spec: { holderIdentity: '' } });
  const snapshot = await cluster.snapshotEtcd();
  await box.patch(Lease, 'widgets', {
    spec: { holderIdentity: 'other', leaseDurationSeconds: 3600, leaseTransitions: 1 },
  });
  await box.start(controller(Widget, { reconcile() {} }), {
    leaderElect: true,
    leaderElectionNamespace: box.namespace,
    leaseDurationMs: 3000,
  });
  const looks = () =>
    box.proxy.matching({ path: '/leases/widgets' }).filter(({ status }) => status === 200).length;
  await expect.poll(looks).toBeGreaterThan(1);
  await cluster.restoreEtcd(snapshot);
  await expect.poll(looks).toBeGreaterThan(looks() + 1);
  expect(box.writes()).toEqual([]);
});
