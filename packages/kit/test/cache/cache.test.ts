import { expect, test, vi, onTestFinished } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { Tracker } from '../../src/cache/tracking.ts';
import { manifest, metadataView, view, watcher, wholeView } from '../../src/index.ts';
import { Colours, sandbox } from '../support/widgets.ts';
import { cached } from './support.ts';

const Labels = metadataView(ConfigMap, ({ metadata }) => ({ labels: metadata.labels }));

test("a kind's views share one list and one watch, and each keeps only its own fields", async () => {
  const box = await cached();
  const { metadata } = await box.create(ConfigMap, 'a', { data: { colour: 'red', bulk: 'x' } });
  const [colours] = await Promise.all([box.list(Colours), box.list(Labels), box.list(ConfigMap)]);
  expect(colours).toEqual([
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      colour: 'red',
      metadata: { name: 'a', namespace: box.namespace, uid: metadata.uid },
    },
  ]);
  expect([box.lists().length, box.watches().length]).toEqual([1, 1]);
});

test('cached objects are frozen at every depth, and have no managedFields', async () => {
  const box = await cached();
  await box.create(ConfigMap, 'a', { data: { colour: 'red' } });
  const [whole] = await box.list(ConfigMap);
  expect(() => (whole.data.colour = 'blue')).toThrow('read only');
  expect(whole.metadata).not.toHaveProperty('managedFields');
});

test('only metadata is fetched until a view needs more', async () => {
  const box = await cached();
  await box.create(ConfigMap, 'a', { data: { colour: 'red' } });
  expect(await box.list(Labels)).toMatchObject([{ kind: 'ConfigMap' }]);
  expect(await box.list(Colours)).toMatchObject([{ colour: 'red' }]);
  expect(
    box.watches().map(({ headers }) => headers.accept.includes('PartialObjectMetadata')),
  ).toEqual([true, false]);
  await expect.poll(() => box.watches().map(({ open }) => open)).toEqual([false, true]);
});

test('a value that has not changed keeps its identity', async () => {
  const box = await cached();
  await box.create(ConfigMap, 'a', { data: { colour: 'red' } });
  const [before] = await box.list(Colours);
  await box.patch(ConfigMap, 'a', { data: { beat: '1' } });
  await box.create(ConfigMap, 'b', { data: { colour: 'blue' } });
  await box.expectColours().toEqual(['red', 'blue']);
  expect((await box.list(Colours))[0]).toBe(before);
});

test('`within` narrows the watch on the server', async () => {
  const box = await cached({ namespaces: ['default'] });
  await Promise.all(['a', 'b'].map((name) => box.create(ConfigMap, name)));
  const OnlyA = wholeView(ConfigMap, { namespace: box.namespace, name: 'a' });
  expect(await box.list(OnlyA)).toMatchObject([{ metadata: { name: 'a' } }]);
  expect(() => box.cache.get(OnlyA, { name: 'b' })).toThrow('only "a" is watched');
});

test('after a 410 it lists again, and finds deletions and replacements by diff', async () => {
  const box = await cached();
  const changes = [];
  await Promise.all(['same', 'gone', 'replaced'].map((name) => box.create(ConfigMap, name)));
  box.cache.keep(Colours, ({ type, object }) => changes.push(`${type} ${object.metadata.name}`));
  await box.list(Colours);
  changes.length = 0;

  const hold = box.proxy.holdEvents();
  await Promise.all(['gone', 'replaced'].map((name) => box.remove(ConfigMap, name)));
  await box.create(ConfigMap, 'replaced');
  box.proxy.expireWatches({}, { times: 1 });
  hold.clear();
  await expect.poll(() => changes).toEqual(['delete replaced', 'create replaced', 'delete gone']);
  expect(box.lists()).toHaveLength(2);
});

test('a reset watch lists again, and wakes no reader of unchanged state', async () => {
  const box = await cached();
  await box.list(Colours);
  const wakes = [];
  box.cache.get(
    Colours,
    { namespace: box.namespace, name: 'other' },
    new Tracker((wake) => wakes.push(wake)),
  );
  box.proxy.resetConnections({ watch: true });
  await box.create(ConfigMap, 'a', { data: { colour: 'red' } });
  await box.expectColours().toEqual(['red']);
  expect([box.lists().length, wakes]).toEqual([2, []]);
});

test('a quiet watch resumes from its bookmark, with no other request', async () => {
  const box = await cached({ watchTimeoutSeconds: 4 });
  const elsewhere = await sandbox();
  await box.list(Colours);
  const before = box.proxy.requests.length;
  const { metadata } = await elsewhere.create(ConfigMap, 'noise');
  await expect
    .poll(() => Number(box.watches().at(-1).query.resourceVersion))
    .toBeGreaterThanOrEqual(Number(metadata.resourceVersion));
  expect(box.proxy.requests.slice(before).filter(({ watch }) => !watch)).toEqual([]);
});

test('a step of the wall clock does not make a routine end look like a break', async () => {
  const box = await cached({ watchTimeoutSeconds: 1 });
  const stop = new AbortController();
  const options = { namespace: box.namespace, timeoutSeconds: 1, signal: stop.signal };
  const types = [];
  onTestFinished(() => void vi.useRealTimers());
  for await (const { type } of watcher(box.client, ConfigMap, options)) {
    if (type.startsWith('LIST')) continue;
    if (types.push(type) === 2) stop.abort();
    else vi.setSystemTime(Date.now() - 60_000);
  }
  expect(types).toEqual(['CONNECTED', 'CONNECTED']);
});

test('a connection that dies silently is noticed and replaced', async () => {
  const box = await cached({ watchTimeoutSeconds: 2 });
  await box.list(Colours);
  box.proxy.freezeConnections({ watch: true });
  await box.create(ConfigMap, 'a', { data: { colour: 'red' } });
  await box.expectColours().toEqual(['red']);
});

test('a watch that dies as it opens is given no longer than one that dies later', async () => {
  const { client, proxy, namespace } = await cached();
  proxy.holdRequest({ watch: true });
  const options = { namespace, timeoutSeconds: 1, signal: new AbortController().signal };
  let last;
  for await (last of watcher(client, ConfigMap, options)) if (last.error) break;
  expect(last.error.message).toContain('got no answer within 2s');
});

test('by default a watch asks for bookmarks, and is short enough to notice a death within 45 s', async () => {
  const box = await cached();
  await box.list(Colours);
  const { query } = box.watches().at(-1);
  expect(query.allowWatchBookmarks).toBe('true');
  expect(Number(query.timeoutSeconds)).toBeLessThanOrEqual(35);
});

test('a watch stops when nothing has read it for a while, and starts again on demand', async () => {
  const box = await cached({ idleMs: 50 });
  await box.list(Colours);
  await expect.poll(() => box.watches().map(({ open }) => open)).toEqual([false]);
  await box.create(ConfigMap, 'a');
  expect(await box.list(Colours)).toHaveLength(1);
});

test('a list that may not be followed by a watch is Forbidden, and never looks current', async () => {
  const box = await cached();
  box.proxy.answer({ watch: true }, { status: 403 });
  await expect(box.list(view(ConfigMap, Colours.project))).rejects.toMatchObject({
    reason: 'Forbidden',
  });
});

test('long pages are handed on in batches, which add up to the list', async () => {
  const { client, namespace } = await cached();
  const data = { text: '},{"metadata":é'.repeat(2000) };
  for (let index = 0; index < 12; index++) {
    await client.create(manifest(ConfigMap, { metadata: { namespace, name: `c${index}` }, data }));
  }
  const batches = [];
  for await (const batch of client.batches(ConfigMap, { namespace, pageSize: 8 })) {
    batches.push(batch);
  }
  expect(batches.length).toBeGreaterThan(2);
  expect(batches.at(-1).resourceVersion).not.toBe('');
  const { items } = await client.list(ConfigMap, { namespace });
  expect(batches.flatMap((batch) => batch.items)).toEqual(items);
});

test('the watcher works alone: pages, then changes, and a relist after a version that is too new', async () => {
  const box = await cached();
  await Promise.all(['a', 'b', 'c'].map((name) => box.create(ConfigMap, name)));
  box.proxy.answer({ watch: true }, { status: 504 }, { times: 3 });
  const stop = new AbortController();
  const types = [];
  for await (const { type } of watcher(box.client, ConfigMap, {
    namespace: box.namespace,
    pageSize: 2,
    signal: stop.signal,
  })) {
    types.push(type);
    if (type === 'CONNECTED') await box.remove(ConfigMap, 'a');
    if (type === 'DELETED') stop.abort();
  }
  const list = ['LIST_BEGIN', 'LIST_PAGE', 'LIST_PAGE', 'LIST_END'];
  expect(types).toEqual([...list, 'INTERRUPTED', ...list, 'CONNECTED', 'DELETED']);
});

test('a relist that hangs wakes the readers, whose answers can no longer be vouched for', async () => {
  const box = await cached();
  await box.list(Colours);
  const causes = [];
  box.cache.list(
    Colours,
    { namespace: box.namespace },
    new Tracker(({ cause }) => causes.push(cause)),
  );
  box.proxy.holdReply({ path: '/configmaps', watch: false });
  box.proxy.expireWatches({}, { times: 1 });
  await expect.poll(() => causes).toEqual(['ConfigMap is still out of sync']);
});

test('a 410 that ends an outage is a passing break, and does not inherit its backoff', async () => {
  const box = await cached();
  box.proxy.answer({ watch: true }, { status: 403 }, { times: 4 });
  box.proxy.answer({ watch: true }, { status: 410 }, { times: 1 });
  const stop = new AbortController();
  const breaks = [];
  const options = { namespace: box.namespace, signal: stop.signal };
  for await (const { type, error } of watcher(box.client, ConfigMap, options)) {
    if (error?.code) breaks.push(`${error.code} ${type}`);
    if (type === 'CONNECTED') stop.abort();
  }
  expect(breaks.slice(3)).toEqual(['403 FAILED', '410 INTERRUPTED']);
});
