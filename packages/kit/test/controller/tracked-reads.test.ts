import { expect, test } from 'vitest';
import { ConfigMap, Namespace, Secret } from '../../src/api/kinds/index.ts';
import {
  chosenNamespaces,
  controller,
  externalKind,
  generationChanged,
  identityView,
  index,
  WATCHED,
  kindOf,
  metadataView,
  polled,
  Unavailable,
  view,
} from '../../src/index.ts';
import { admin, cluster, Colours, gate, sandbox, Widget } from '../support/widgets.ts';

/** A controller that copies whatever `read` returns into its status. */
const showing = (read, options = {}) =>
  controller(Widget, {
    conditions: ['Ready'],
    ...options,
    async reconcile(widget, ctx) {
      widget.status = { ...widget.status, seen: String(await read(ctx, widget)) };
      ctx.conditions.set('Ready', true, 'AsExpected');
    },
  });
const names = (objects) => objects.map(({ metadata }) => metadata.name).join();
const reasonOf = (answer) => (answer instanceof Unavailable ? answer.reason : 'answered');

test('a reader wakes when what it read appears, changes and goes, whatever `when` says', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(showing((ctx) => ctx.get(Colours, 'paint')?.colour, { when: generationChanged }));
  await box.expectSeen('w').toBe('undefined');
  await box.create(ConfigMap, 'paint', { data: { colour: 'red' } });
  await box.expectSeen('w').toBe('red');
  await box.patch(ConfigMap, 'paint', { data: { colour: 'blue' } });
  await box.expectSeen('w').toBe('blue');
  await box.remove(ConfigMap, 'paint');
  await box.expectSeen('w').toBe('undefined');
});

test('a change outside the view, or to an object that is no longer read, wakes nobody', async () => {
  const box = await sandbox();
  await box.create(ConfigMap, 'old', { data: { colour: 'red' } });
  await box.create(ConfigMap, 'new', { data: { colour: 'blue' } });
  await box.create(Widget, 'w', { spec: { uses: 'old' } });
  await box.start(showing((ctx, { spec }) => ctx.get(Colours, spec.uses).colour));
  await box.expectSeen('w').toBe('red');
  await box.patch(Widget, 'w', { spec: { uses: 'new' } });
  await expect.poll(() => box.runsOf('w')).toBe(2);

  await box.patch(ConfigMap, 'old', { data: { colour: 'pink' } });
  await box.patch(ConfigMap, 'new', { data: { beat: '1' }, metadata: { labels: { a: 'b' } } });
  box.logs.length = 0;
  await box.patch(ConfigMap, 'new', { data: { colour: 'green' } });
  await expect.poll(() => box.runsOf('w')).toBe(1);
  expect(box.logged('Woken').map(({ cause }) => cause)).toEqual([
    `ConfigMap ${box.namespace}/new changed`,
  ]);
});

test('entering a selector and leaving it both wake its reader', async () => {
  const box = await sandbox();
  const query = { namespace: box.namespace, selector: { matchLabels: { on: 'yes' } } };
  await box.create(ConfigMap, 'a');
  await box.create(Widget, 'w');
  await box.start(showing((ctx) => names(ctx.list(Colours, query))));
  await box.expectSeen('w').toBe('');
  await box.create(ConfigMap, 'b', { metadata: { labels: { on: 'yes' } } });
  await box.patch(ConfigMap, 'a', { metadata: { labels: { on: 'yes' } } });
  await box.expectSeen('w').toBe('a,b');
  await box.patch(ConfigMap, 'b', { metadata: { labels: { on: null } } });
  await box.expectSeen('w').toBe('a');
});

test('an index wakes the readers of the old term and of the new one', async () => {
  const box = await sandbox();
  const ByColour = index(Colours, ({ colour }) => (colour ? [colour] : []));
  await box.create(ConfigMap, 'a', { data: { colour: 'red' } });
  await Promise.all(['red', 'blue'].map((name) => box.create(Widget, name)));
  await box.start(
    showing((ctx, { metadata }) => names(ctx.lookup(ByColour, metadata.name, metadata))),
  );
  await box.expectSeen('red').toBe('a');
  await box.expectSeen('blue').toBe('');
  await box.patch(ConfigMap, 'a', { data: { colour: 'blue' } });
  await box.expectSeen('red').toBe('');
  await box.expectSeen('blue').toBe('a');
});

test('a change that lands in mid-run causes another run', async () => {
  const box = await sandbox();
  const [hasRead, mayFinish] = [gate(), gate()];
  await box.create(ConfigMap, 'paint', { data: { colour: 'red' } });
  await box.create(Widget, 'slow');
  await box.create(Widget, 'witness');
  await box.start(
    showing(async (ctx, { metadata }) => {
      const { colour } = ctx.get(Colours, 'paint');
      if (metadata.name === 'witness') return colour;
      hasRead.open();
      await mayFinish.opened;
      return colour;
    }),
  );
  await hasRead.opened;
  await box.patch(ConfigMap, 'paint', { data: { colour: 'blue' } });
  await box.expectSeen('witness').toBe('blue');
  mayFinish.open();
  await box.expectSeen('slow').toBe('blue');
});

test('a first sync holds no worker, and publishes nothing until it is done', async () => {
  const box = await sandbox();
  const list = box.proxy.holdRequest({ path: '/configmaps' });
  await box.create(Widget, 'a-reader', { spec: { uses: 'paint' } });
  const read = (ctx, { spec }) =>
    spec.uses && reasonOf(ctx.attempt(() => ctx.get(Colours, spec.uses)));
  await box.start(showing(read), { concurrency: 1 });
  await expect.poll(() => list.hits).toHaveLength(1);
  await box.caughtUp();
  expect((await box.get(Widget, 'a-reader')).status).toEqual({ observedGeneration: -1 });
  list.clear();
  await box.expectSeen('a-reader').toBe('answered');
});

test('a missing right is Forbidden and never absence, and its reader wakes when it is granted', async () => {
  const account = { serviceAccount: 'robot', namespace: await cluster.createNamespace() };
  const role = (group, ...resources) => ({
    kind: 'ClusterRole',
    rules: [{ apiGroups: [group], resources, verbs: ['get', 'list', 'watch', 'patch'] }],
  });
  const box = await sandbox(
    await cluster.kubeconfigWith([role(Widget.group, 'widgets', 'widgets/status')], account),
  );
  await box.create(Widget, 'w');
  await box.start(showing((ctx) => ctx.get(Colours, 'paint')));
  await box.expectWidget('w').toHaveCondition('Ready', {
    status: 'Unknown',
    reason: 'Forbidden',
    message:
      /Add the rule \{apiGroups: \[""\], resources: \["configmaps"\], verbs: \[get, list, watch\]\}/,
  });
  await cluster.kubeconfigWith([role('', 'configmaps')], account);
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
});

test('a kind can arrive, lose its version and leave, and each is told apart from having none', async () => {
  const box = await sandbox();
  const group = `${box.namespace}.example.com`;
  const schema = { openAPIV3Schema: { type: 'object' } };
  const crd = (servesV1) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `gadgets.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Gadget', plural: 'gadgets' },
      versions: [
        { name: 'v1', served: servesV1, storage: false, schema },
        { name: 'v2', served: true, storage: true, schema },
      ],
    },
  });
  const Gadget = kindOf({ apiVersion: `${group}/v1`, kind: 'Gadget' });
  await box.create(Widget, 'w');
  await box.start(
    showing((ctx) => {
      const found = ctx.attempt(() => ctx.list(Gadget, { namespace: box.namespace }));
      return found instanceof Unavailable ? found.reason : `[${names(found)}]`;
    }),
  );
  await box.expectSeen('w').toBe('NotInstalled');
  await cluster.installCrds(crd(true));
  await box.expectSeen('w').toBe('[]');
  await box.create(Gadget, 'g');
  await box.expectSeen('w').toBe('[g]');
  await cluster.installCrds(crd(false));
  await box.expectSeen('w').toBe('VersionNotServed');
  await admin.delete(crd(false));
  await box.expectSeen('w').toBe('NotInstalled');
});

test('a broken watch makes its readers Unknown, and they recover with what they missed', async () => {
  const box = await sandbox();
  await box.create(ConfigMap, 'paint', { data: { colour: 'red' } });
  await box.create(Widget, 'w');
  await box.start(showing((ctx) => ctx.get(Colours, 'paint').colour));
  await box.expectSeen('w').toBe('red');

  const outage = box.proxy.answer({ path: '/configmaps' }, { status: 503 });
  box.proxy.resetConnections({ path: '/configmaps', watch: true });
  await box
    .expectWidget('w')
    .toHaveCondition('Ready', { status: 'Unknown', reason: 'Disconnected' });
  await box.patch(ConfigMap, 'paint', { data: { colour: 'blue' } });
  outage.clear();
  await box.expectSeen('w').toBe('blue');
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
});

test.each([
  ['another namespace', (ctx) => ctx.get(Colours, { namespace: 'default', name: 'x' })],
  ['every namespace', (ctx) => ctx.list(Colours)],
  ['a cluster-scoped kind by namespace', (ctx) => ctx.list(Namespace, { namespace: 'default' })],
  ['the same, live', (ctx) => ctx.live.list(Namespace, { namespace: 'default' })],
])('under --namespace, reading %s is OutOfScope', async (_, read) => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(showing(read));
  await box.expectWidget('w').toHaveCondition('Ready', { status: 'Unknown', reason: 'OutOfScope' });
});

test('an object that a view cannot read fails only the reads that cover it', async () => {
  const box = await sandbox();
  const Sizes = view(ConfigMap, ({ data }) => ({ size: data.size.length }));
  await box.create(ConfigMap, 'good', { data: { size: 'xl' } });
  await box.create(ConfigMap, 'bad');
  await Promise.all(['good', 'bad'].map((name) => box.create(Widget, name)));
  await box.start(showing((ctx, { metadata }) => ctx.get(Sizes, metadata.name).size));
  await box.expectSeen('good').toBe('2');
  await box
    .expectWidget('bad')
    .toHaveCondition('Ready', { reason: 'Unreadable', message: /ConfigMap .*\/bad/ });
  await box.patch(ConfigMap, 'bad', { data: { size: 's' } });
  await box.expectSeen('bad').toBe('1');
});

test('a live read sees what the cache has not, and its metadata form can be edited', async () => {
  const box = await sandbox();
  await box.create(Secret, 's', { stringData: { key: 'value' } });
  await box.create(Widget, 'w');
  await box.start(
    showing(async (ctx) => {
      const [secret] = await ctx.live.list(Secret, {
        namespace: box.namespace,
        metadataOnly: true,
      });
      await ctx.edit(secret, (draft) => (draft.metadata.labels = { seen: 'yes' }));
      return `${secret.kind} ${secret.data}`;
    }),
  );
  await box.expectSeen('w').toBe('Secret undefined');
  expect(await box.get(Secret, 's')).toMatchObject({
    metadata: { labels: { seen: 'yes' } },
    data: { key: 'dmFsdWU=' },
  });
  expect(box.proxy.matching({ path: '/secrets', watch: true })).toEqual([]);
});

test('a live read through a view shows what the cache would, and no more', async () => {
  const box = await sandbox();
  const OnlyA = view(ConfigMap, Colours.project, { name: 'a' });
  await Promise.all(
    ['a', 'b'].map((name) => box.create(ConfigMap, name, { data: { colour: 'red', other: 'x' } })),
  );
  await box.create(Widget, 'w');
  let answers;
  await box.start(
    showing(async (ctx) => {
      const query = { namespace: WATCHED };
      answers = [
        ctx.list(OnlyA, query),
        await ctx.live.list(OnlyA, query),
        [await ctx.live.get(OnlyA, 'a')],
      ];
      return 'read';
    }),
  );
  await box.expectSeen('w').toBe('read');
  expect(answers[0]).toHaveLength(1);
  expect(answers).toEqual([answers[0], answers[0], answers[0]]);
});

test('WATCHED narrows a namespaced kind to --namespace, and leaves a cluster-scoped one whole', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const query = { namespace: WATCHED };
  await box.start(
    showing(async (ctx) => {
      const spaces = [
        ctx.list(identityView(Namespace), query),
        await ctx.live.list(Namespace, query),
      ];
      return [
        names(await ctx.live.list(Widget, query)),
        ...spaces.map((all) => names(all).includes('kube-system')),
      ];
    }),
  );
  await box.expectSeen('w').toBe('w,true,true');
});

test('a failed live read is tried again, although nothing tracks it', async () => {
  const box = await sandbox();
  const outage = box.proxy.answer({ path: '/secrets' }, { status: 403 });
  await box.create(Widget, 'w');
  await box.start(
    showing(async (ctx) => reasonOf(await ctx.attempt(() => ctx.live.get(Secret, 's')))),
  );
  await box.expectSeen('w').toBe('Forbidden');
  outage.clear();
  await box.expectSeen('w').toBe('answered');
});

test('a source is tracked like a view, and closes with its last reader', async () => {
  const box = await sandbox();
  let weather = () => 'sun';
  const signals = new Set();
  const Weather = polled({
    name: 'the weather',
    everyMs: 5,
    fetch: async (_, signal) => (signals.add(signal), weather()),
  });
  await Promise.all(['a', 'b'].map((name) => box.create(Widget, name)));
  await box.start(showing((ctx) => ctx.read(Weather, 'here')));
  await box.expectSeen('a').toBe('sun');
  weather = () => Promise.reject(new Error('no signal'));
  await box
    .expectWidget('a')
    .toHaveCondition('Ready', { status: 'Unknown', message: /the weather: no signal/ });
  weather = () => 'rain';
  await box.expectSeen('b').toBe('rain');

  await Promise.all(['a', 'b'].map((name) => box.remove(Widget, name)));
  await expect.poll(() => [...signals].map(({ aborted }) => aborted)).toEqual([true]);
});

test('a namespace selector is tracked', async () => {
  const box = await sandbox();
  const namespaceSelector = { matchLabels: { team: box.namespace } };
  await box.create(Widget, 'w');
  await box.start(showing((ctx) => chosenNamespaces(ctx, { namespaceSelector })));
  await box.expectSeen('w').toBe('');
  await box.patch(Namespace, box.namespace, {
    metadata: { labels: namespaceSelector.matchLabels },
  });
  await box.expectSeen('w').toBe(box.namespace);
});

test('a view function written inside a reconciler is an error and not an endless relist', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(
    showing((ctx) =>
      ctx.get(
        metadataView(ConfigMap, () => ({})),
        'x',
      ),
    ),
  );
  await box
    .expectWidget('w')
    .toHaveCondition('Ready', { message: /new function on every run; declare it at module level/ });
});

test('a kind with no version is read in the one that the server prefers', async () => {
  const box = await sandbox();
  const AnyWidget = externalKind({ group: Widget.group, kind: 'Widget', scope: 'Namespaced' });
  await box.create(Widget, 'w');
  await box.start(showing((ctx) => ctx.get(AnyWidget, 'w').apiVersion));
  await box.expectSeen('w').toBe('widgets.example.com/v1');
});

test.each([
  ['one namespace', (ctx, query) => ctx.list(Colours, query)],
  ['the cluster', (ctx, query) => ctx.list(Colours, { names: query.names })],
  [
    'a selection',
    (ctx, query) =>
      ctx.list(Colours, {
        ...query,
        selector: { matchExpressions: [{ key: 'dry', operator: 'DoesNotExist' }] },
      }),
  ],
  ['the server', (ctx, query) => (ctx.list(Colours, query), ctx.live.list(Colours, query))],
])('a list by name from %s has those objects once each, and follows them', async (_, list) => {
  const box = await sandbox();
  const [a, b] = ['a', 'b'].map((name) => `${name}-${box.namespace}`);
  for (const name of [b, 'other']) await box.create(ConfigMap, name);
  await box.create(Widget, 'w');
  await box.start(
    showing(
      async (ctx, { metadata }) =>
        metadata.namespace === box.namespace &&
        names(await list(ctx, { namespace: box.namespace, names: [b, a, b] })),
    ),
    { namespaces: undefined },
  );
  await box.expectSeen('w').toBe(b);
  await box.create(ConfigMap, a);
  await box.expectSeen('w').toBe(`${a},${b}`);
});
