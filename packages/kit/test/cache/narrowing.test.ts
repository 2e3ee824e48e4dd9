// Which watches are open for which reads, and that moving between them loses nothing.
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { Tracker } from '../../src/cache/tracking.ts';
import { controller, index, manifest, mapEach, reference, whenSynced } from '../../src/index.ts';
import { admin, cluster, Colours, sandbox, Widget } from '../support/widgets.ts';
import { cached } from './support.ts';

const range = (count) => Array.from({ length: count }, (_, at) => at);
const many = await Promise.all(range(17).map(() => cluster.createNamespace()));
const labelled = (tier) => ({ matchLabels: { tier } });
const ByColour = index(Colours, ({ colour }) => [colour]);

const paint = (namespace, name, colour, labels) =>
  admin.apply(manifest(ConfigMap, { metadata: { namespace, name, labels }, data: { colour } }));

/** Such as `team metadata.name=a`, or `all`. */
function extentOf({ path, query }) {
  const namespace = /namespaces\/(.*)\//.exec(path)?.[1] ?? 'all';
  return [namespace, query.fieldSelector, query.labelSelector].filter(Boolean).join(' ');
}
const to = (extent, watch) => (request) =>
  request.path.endsWith('/configmaps') && request.watch === watch && extentOf(request) === extent;

async function clusterWide(options, kubeconfig) {
  const box = await cached({ namespaces: undefined, idleMs: 50, ...options }, kubeconfig);
  const open = () => box.watches().filter((watch) => watch.open && watch.status === 200);
  return {
    ...box,
    expectWatches: (...extents) =>
      expect.poll(() => open().map(extentOf).toSorted()).toEqual(extents.map(String).toSorted()),
    /** A reader that reads again whenever it is woken, as a reconciler does. */
    follow(...queries) {
      const answers = [];
      let tracker;
      let isOver = false;
      const run = () => {
        if (isOver) return;
        const last = tracker;
        tracker = new Tracker(() => queueMicrotask(run));
        try {
          const found = queries.flatMap((query) => box.cache.list(Colours, query, tracker));
          answers.push(found.map(({ colour }) => colour).join());
        } catch (error) {
          answers.push(error.reason);
        }
        last?.release();
      };
      const stop = () => ((isOver = true), tracker.release());
      onTestFinished(stop);
      run();
      return { answers, stop, sees: (answer) => expect.poll(() => answers.at(-1)).toBe(answer) };
    },
  };
}

function allowed(namespaces, resourceNames) {
  const rules = [
    { apiGroups: [''], resources: ['configmaps'], verbs: ['list', 'watch'], resourceNames },
  ];
  const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role', rules };
  return cluster.kubeconfigWith(
    namespaces.map((namespace) => ({ ...role, metadata: { namespace, name: 'reader' } })),
  );
}

test('each read watches its own namespace, name or selector, and nothing else', async () => {
  const { cache, namespace, expectWatches } = await clusterWide({ idleMs: 60_000 });
  await paint(namespace, 'a', 'red', { tier: 'web' });
  await paint(namespace, 'b', 'blue');
  const reads = [
    (tracker) => [cache.get(Colours, { namespace, name: 'a' }, tracker)],
    (tracker) => cache.list(Colours, { namespace, names: ['b', 'c'] }, tracker),
    (tracker) => cache.list(Colours, { namespace, selector: labelled('web') }, tracker),
    (tracker) => cache.list(Colours, { namespace: many[0], names: [] }, tracker),
    (tracker) => cache.lookup(ByColour, 'none', { namespace: many[1] }, tracker),
  ];
  const answers = await Promise.all(reads.map((read) => whenSynced(read)));
  expect(answers.map((found) => found.map(({ colour }) => colour).join())).toEqual([
    'red',
    'blue',
    'red',
    '',
    '',
  ]);
  await expectWatches(
    ...['a', 'b', 'c'].map((name) => `${namespace} metadata.name=${name}`),
    `${namespace} tier in (web)`,
    many[1],
  );
});

test('a name is sent as text, whatever it holds', async () => {
  const { cache, namespace } = await clusterWide();
  await paint(namespace, 'a', 'red');
  for (const name of ['a,metadata.name!=b', '../a', 'a\\', '', 'a'.repeat(100_000)]) {
    expect(await whenSynced((it) => cache.get(Colours, { namespace, name }, it))).toBeUndefined();
  }
});

test('a view that is kept serves every narrower read from its one watch', async () => {
  const box = await clusterWide();
  await paint(box.namespace, 'a', 'red');
  box.cache.keep(Colours);
  await box.follow({ namespace: box.namespace, names: ['a'] }).sees('red');
  expect(box.lists().map(extentOf)).toEqual(['all']);
});

test('a read of many namespaces or names opens one watch, and no narrow one first', async () => {
  const names = range(5).map((at) => `n${at}`);
  const box = await clusterWide();
  await box.follow({ namespace: box.namespace, names }).sees('');
  await box.follow({ namespace: many, names: ['none'] }).sees('');
  expect(box.lists().map(extentOf)).toEqual([box.namespace, 'all']);
  await box.expectWatches('all');
});

test('many watches merge into one and split again, and their readers miss no change', async () => {
  const box = await clusterWide();
  const { namespace } = box;
  await paint(namespace, 'a', 'green');
  const reader = box.follow({ namespace });
  await reader.sees('green');

  const list = box.proxy.holdReply(to('all', false));
  const others = box.follow({ namespace: many, names: ['none'] });
  await expect.poll(() => list.hits).toHaveLength(1);
  await paint(namespace, 'a', 'amber');
  await reader.sees('amber');
  list.clear();
  await others.sees('');
  await paint(namespace, 'a', 'red');
  await reader.sees('red');
  expect(reader.answers.lastIndexOf('NotSynced')).toBe(0);
  expect(reader.answers.lastIndexOf('green')).toBeLessThan(reader.answers.indexOf('amber'));

  others.stop();
  await box.expectWatches(namespace);
  await paint(namespace, 'a', 'blue');
  await reader.sees('blue');
  reader.stop();
  await box.expectWatches();
});

test('a reader stays with its own watch until the wide one has come as far', async () => {
  const box = await clusterWide({ watchTimeoutSeconds: 2 });
  const { namespace } = box;
  await paint(namespace, 'a', 'green');
  const reader = box.follow({ namespace });
  await reader.sees('green');

  const opening = box.proxy.holdRequest(to('all', true), { times: 1 });
  const events = box.proxy.holdEvents(to('all', true));
  const wide = box.follow({ names: range(17).map((at) => `none-${at}`) });
  await expect.poll(() => opening.hits).toHaveLength(1);
  await paint(namespace, 'a', 'red');
  await reader.sees('red');
  opening.clear();
  await wide.sees('');
  expect(box.colours()).toEqual(['red']);
  events.clear();
  await box.expectWatches('all');
  expect(reader.answers.slice(reader.answers.indexOf('red'))).not.toContain('green');
});

test('a narrow reader does not keep alive the wide watch that it has borrowed', async () => {
  const box = await clusterWide();
  const { namespace } = box;
  await paint(namespace, 'a', 'green');
  const wide = box.follow({ namespace });
  await wide.sees('green');
  const narrow = box.follow({ namespace, names: ['a'] });
  expect(narrow.answers).toEqual(['green']);

  const list = box.proxy.holdRequest(to(`${namespace} metadata.name=a`, false));
  wide.stop();
  await narrow.sees('NotSynced');
  await paint(namespace, 'a', 'red');
  list.clear();
  await narrow.sees('red');
  expect(narrow.answers.filter((answer) => answer === 'green')).toHaveLength(1);
  await box.expectWatches(`${namespace} metadata.name=a`);
});

test('rights in the namespaces that are read are enough, however many those are', async () => {
  const box = await clusterWide({}, await allowed(many));
  await paint(many[3], 'rights', 'green');
  const [reader, stranger, wide] = [{ namespace: many }, { namespace: box.namespace }, {}].map(
    (query) => box.follow(query),
  );
  await Promise.all([reader.sees('green'), stranger.sees('Forbidden'), wide.sees('Forbidden')]);
  await box.expectWatches(...many);
  await admin.delete(reference(ConfigMap, { namespace: many[3], name: 'rights' }));
  await reader.sees('');
  expect(reader.answers).not.toContain('Forbidden');
});

test('rights to the names that are read are enough, even for a view that is kept', async () => {
  const names = range(6).map((at) => `n${at}`);
  const namespace = await cluster.createNamespace();
  const box = await clusterWide({}, await allowed([namespace], names));
  await paint(namespace, 'n5', 'green');
  box.cache.keep(Colours);
  const reader = box.follow({ namespace, names });
  await reader.sees('green');
  await paint(namespace, 'n0', 'red');
  await reader.sees('red,green');
  expect(reader.answers).not.toContain('Forbidden');
});

test('readers outlive the loss of the wide right, and merge again when it is back', async () => {
  const box = await clusterWide();
  const { namespace } = box;
  await paint(namespace, 'a', 'green');
  const reader = box.follow({ namespace: [namespace, ...many] });
  await reader.sees('green');

  const refusal = box.proxy.answer((request) => to('all', request.watch)(request), { status: 403 });
  box.proxy.resetConnections({ watch: true });
  await box.expectWatches(namespace, ...many);
  await paint(namespace, 'a', 'red');
  await reader.sees('red');
  refusal.clear();
  await box.expectWatches('all');
  await paint(namespace, 'a', 'blue');
  await reader.sees('blue');
  expect(reader.answers).not.toContain('Forbidden');
});

describe('with over 1,000 objects that nobody reads', () => {
  beforeAll(async () => {
    const bulk = await cluster.createNamespace('a');
    await mapEach(range(1010), (at) => paint(bulk, `c${at}`, 'grey'));
    return () => cluster.request(`/api/v1/namespaces/${bulk}/configmaps`, { method: 'DELETE' });
  });

  test('a merged watch leaves out their namespaces, and never calls one of those empty', async () => {
    const late = await cluster.createNamespace('z');
    await paint(late, 'late', 'red', { tier: 'late' });
    const box = await clusterWide();
    await paint(box.namespace, 'a', 'green');
    await box.follow({ namespace: [box.namespace, ...many] }).sees('green');
    await box.expectWatches('all');

    const readers = [{ namespace: late }, { selector: labelled('late') }].map((it) =>
      box.follow(it),
    );
    for (const reader of readers) await reader.sees('red');
    await box.expectWatches('all', late, 'all tier in (late)');

    const everything = box.follow({});
    await expect.poll(() => everything.answers.at(-1).match(/grey/g)?.length).toBe(1010);
    await paint(late, 'late', 'blue', { tier: 'late' });
    for (const reader of readers) await reader.sees('blue');
    for (const reader of readers) expect(reader.answers).not.toContain('');
    expect(everything.answers[0]).toBe('NotSynced');
  });

  test('a reader that goes through namespaces one by one does not wait for each', async () => {
    const box = await clusterWide();
    const later = await mapEach(range(12), () => cluster.createNamespace('z'));
    await mapEach(later, (namespace) => paint(namespace, 'a', 'red'));
    await box.follow({ namespace: many }).sees('');
    const found = await whenSynced((tracker) =>
      later.map((namespace) => box.cache.get(Colours, { namespace, name: 'a' }, tracker)?.colour),
    );
    expect(found).toEqual(later.map(() => 'red'));
    expect(new Set(box.lists().map(extentOf)).size).toBe(1 + 4);
    await box.expectWatches('all');
  });
});

test('an object that moves between two selectors of one reader is never in neither', async () => {
  const box = await clusterWide();
  const { namespace } = box;
  await paint(namespace, 'a', 'green', { tier: 'old' });
  box.proxy.holdEvents(to(`${namespace} tier in (new)`, true));
  const reader = box.follow(...['old', 'new'].map((it) => ({ namespace, selector: labelled(it) })));
  await reader.sees('green');
  await paint(namespace, 'a', 'red', { tier: 'new' });
  await expect.poll(() => reader.answers.at(-1)).not.toBe('green');
  expect(reader.answers.at(-1)).toBe('red');
});

test('our own write is seen at once through every watch that it enters or leaves', async () => {
  const box = await clusterWide();
  const { namespace } = box;
  const queries = [{ names: ['a'] }, { names: ['b'] }, { selector: labelled('web') }];
  const readers = queries.map((query) => box.follow({ namespace, ...query }));
  for (const reader of readers) await reader.sees('');
  box.proxy.holdEvents();
  const colours = () =>
    queries.map((query) => box.cache.list(Colours, { namespace, ...query })[0]?.colour);

  box.cache.recordWrite(await paint(namespace, 'a', 'red', { tier: 'web' }));
  expect(colours()).toEqual(['red', undefined, 'red']);
  box.cache.recordWrite(await paint(namespace, 'a', 'blue', { tier: 'db' }));
  expect(colours()).toEqual(['blue', undefined, undefined]);
});

test('a list from before our own write does not bring back what that took out of a selector', async () => {
  const box = await clusterWide();
  const { namespace } = box;
  await paint(namespace, 'a', 'green', { tier: 'web' });
  const list = box.proxy.holdReply(to(`${namespace} tier in (web)`, false), { times: 1 });
  box.proxy.delayFirstEvents({}, 500);
  const reader = box.follow({ namespace, selector: labelled('web') });
  await expect.poll(() => list.hits).toHaveLength(1);
  box.cache.recordWrite(await paint(namespace, 'a', 'green', { tier: 'db' }));
  list.clear();
  await reader.sees('');
  expect(reader.answers).not.toContain('green');
});

test('an apply is repeated after a change that only one of two watches has reported', async () => {
  const box = await sandbox();
  const { namespace } = box;
  const metadata = { name: 'a', labels: { tier: 'web' } };
  const reconcile = async (widget, ctx) => {
    ctx.list(ConfigMap, { namespace, selector: labelled('web') });
    widget.status.seen = ctx.get(Colours, 'a')?.colour;
    await ctx.apply(manifest(ConfigMap, { metadata, data: { colour: 'green' } }));
  };
  await box.create(Widget, 'w');
  await box.start(controller(Widget, { reconcile }));
  await box.expectSeen('w').toBe('green');
  box.proxy.holdEvents(to(`${namespace} tier in (web)`, true));
  await box.patch(ConfigMap, 'a', { data: { colour: 'red' } });
  await expect
    .poll(async () => (await box.get(ConfigMap, 'a')).data.colour, { timeout: 10_000 })
    .toBe('green');
});

test('a lookup in one namespace is not woken by the same term in another', async () => {
  const box = await clusterWide();
  const { namespace, cache } = box;
  cache.keep(Colours);
  const other = await cluster.createNamespace();
  const lookup = (tracker) => cache.lookup(ByColour, 'pink', { namespace }, tracker);
  await whenSynced(lookup);
  const causes = [];
  lookup(new Tracker(({ cause }) => causes.push(cause)));
  await paint(other, 'a', 'pink');
  await paint(namespace, 'a', 'pink');
  await expect.poll(() => causes).toEqual([`ConfigMap ${namespace}/a appeared`]);
});
