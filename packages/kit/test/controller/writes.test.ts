import { expect, test } from 'vitest';
import * as z from 'zod';
import { ConfigMap, Pod, PodDisruptionBudget } from '../../src/api/kinds/index.ts';
import { can, controller, defineKind, manifest, operator } from '../../src/index.ts';
import { admin, Colours, gate, sandbox, Widget } from '../support/widgets.ts';

const configMap = (namespace, name, colour) =>
  manifest(ConfigMap, { metadata: { namespace, name }, data: { colour } });

test('the next read sees each write, although the watch is behind', async () => {
  const box = await sandbox();
  const seen = [];
  box.proxy.holdEvents({ path: '/configmaps' });
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      async reconcile(widget, ctx) {
        const look = () => ctx.get(Colours, 'paint');
        if (look() || widget.status.seen) return;
        await ctx.create(configMap(box.namespace, 'paint', 'red'));
        seen.push(look()?.colour);
        await ctx.edit(look(), (draft) => (draft.data.colour = 'blue'));
        seen.push(look()?.colour);
        widget.status.seen = await ctx.delete(look());
        seen.push(look()?.colour);
      },
    }),
  );
  await box.expectSeen('w').toBe('deleted');
  expect(seen).toEqual(['red', 'blue', undefined]);
});

test('a settled controller writes once per change, and its own writes do not wake it', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      conditions: ['Ready'],
      reconcile(widget, ctx) {
        widget.status.seen = `size ${widget.spec.size}`;
        ctx.conditions.set('Ready', true, 'AsExpected');
      },
    }),
  );
  await box.expectSeen('w').toBe('size 1');
  await box.patch(Widget, 'w', { metadata: { labels: { touched: 'yes' } } });
  await box.caughtUp();
  await expect.poll(() => box.runsOf('w')).toBe(2);
  expect(box.writes().filter(({ path }) => path.includes('/widgets/w'))).toHaveLength(1);
  expect(await box.get(Widget, 'w')).toMatchObject({
    status: { observedGeneration: 1, conditions: [{ type: 'Ready', observedGeneration: 1 }] },
  });
});

test('a writer is spared even when the watch brings its write before the reply does', async () => {
  const box = await sandbox();
  const reply = box.proxy.holdReply({ path: '/widgets/w/status' });
  await box.create(Widget, 'w');
  await box.start(controller(Widget, { reconcile: (widget) => void (widget.status.seen = 'yes') }));
  await box.expectSeen('w').toBe('yes');
  await box.caughtUp();
  reply.clear();
  await expect.poll(() => box.runsOf('w')).toBeGreaterThan(0);
  await box.caughtUp();
  expect(box.runsOf('w')).toBe(1);
});

test("another's change that hides inside our write's reply still wakes us", async () => {
  const box = await sandbox();
  box.proxy.holdEvents({ path: '/widgets' });
  const request = box.proxy.holdRequest({ path: '/widgets/w/status' });
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      reconcile: (widget) => void (widget.status.seen = `size ${widget.spec.size}`),
    }),
  );
  await expect.poll(() => request.hits).toHaveLength(1);
  await box.patch(Widget, 'w', { spec: { size: 2 } });
  request.clear();
  await box.expectSeen('w').toBe('size 2');
});

test("our write wakes the object's other readers without the watch", async () => {
  const box = await sandbox();
  box.proxy.holdEvents({ path: '/configmaps' });
  await box.create(Widget, 'reader');
  await box.start(
    controller(Widget, {
      async reconcile(widget, ctx) {
        if (widget.metadata.name === 'writer')
          await ctx.apply(configMap(box.namespace, 'paint', 'red'));
        else widget.status.seen = ctx.get(Colours, 'paint')?.colour ?? 'nothing';
      },
    }),
  );
  await box.expectSeen('reader').toBe('nothing');
  await box.create(Widget, 'writer');
  await box.expectSeen('reader').toBe('red');
});

test('an edit through a view keeps the fields that the view does not show', async () => {
  const box = await sandbox();
  await box.create(ConfigMap, 'paint', { metadata: { finalizers: ['example.com/a'] } });
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      async reconcile(widget, ctx) {
        if (widget.status.seen) return;
        const result = await ctx.edit(ctx.get(Colours, 'paint'), (draft) =>
          draft.metadata.finalizers.push('example.com/b'),
        );
        widget.status.seen = result.outcome;
      },
    }),
  );
  await box.expectSeen('w').toBe('patched');
  expect((await box.get(ConfigMap, 'paint')).metadata.finalizers).toEqual([
    'example.com/a',
    'example.com/b',
  ]);
});

test('an edit from a live read sends no read of its own, and from metadata changes nothing else', async () => {
  const box = await sandbox();
  await box.create(ConfigMap, 'paint', { data: { colour: 'red' } });
  await box.create(Widget, 'w');
  const reconcile = async (widget, ctx) => {
    const from = await ctx.live.get(ConfigMap, 'paint', { metadataOnly: true });
    await ctx.edit(from, (draft) => (draft.metadata.labels = { a: 'b' }), { from });
    widget.status.seen = await ctx.edit(from, (draft) => (draft.data = {}), { from }).catch(String);
  };
  await box.start(controller(Widget, { reconcile }));
  await box.expectSeen('w').toContain('can change only metadata');
  expect(box.proxy.matching({ path: '/configmaps/paint' }).map(({ method }) => method)).toEqual([
    'GET',
    'PATCH',
  ]);
  expect(await box.get(ConfigMap, 'paint')).toMatchObject({
    metadata: { labels: { a: 'b' } },
    data: { colour: 'red' },
  });
});

test.each(['edit', 'delete'])('%s never reaches a new object that took the name', async (verb) => {
  const box = await sandbox();
  const [hasRead, replaced] = [gate(), gate()];
  box.proxy.holdEvents({ path: '/configmaps' });
  await box.create(ConfigMap, 'paint');
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      async reconcile(widget, ctx) {
        if (widget.status.seen) return;
        const old = ctx.get(ConfigMap, 'paint');
        hasRead.open();
        await replaced.opened;
        widget.status.seen =
          verb === 'delete'
            ? await ctx.delete(old, { owned: false })
            : (await ctx.edit(old, (draft) => (draft.data = { a: 'b' }))).outcome;
      },
    }),
  );
  await hasRead.opened;
  await box.remove(ConfigMap, 'paint');
  const successor = await box.create(ConfigMap, 'paint');
  replaced.open();
  await box.expectSeen('w').toBe('gone');
  expect(await box.get(ConfigMap, 'paint')).toEqual(successor);
});

test('an owned object is mended when it drifts or goes, and is not applied again otherwise', async () => {
  const box = await sandbox();
  const widget = await box.create(Widget, 'w');
  const colour = () => expect.poll(async () => (await box.get(ConfigMap, 'w'))?.data.colour);
  await box.start(
    controller(Widget, {
      owns: [ConfigMap],
      async reconcile({ metadata, spec, status }, ctx) {
        ctx.list(ConfigMap, {
          namespace: metadata.namespace,
          selector: { matchLabels: { no: 'such' } },
        });
        await ctx.apply(configMap(metadata.namespace, metadata.name, 'red'));
        status.seen = `size ${spec.size}`;
      },
    }),
  );
  await colour().toBe('red');
  expect((await box.get(ConfigMap, 'w')).metadata.ownerReferences).toMatchObject([
    { kind: 'Widget', uid: widget.metadata.uid, controller: true },
  ]);
  await box.patch(ConfigMap, 'w', { data: { colour: 'blue' } });
  await colour().toBe('red');
  await box.remove(ConfigMap, 'w');
  await colour().toBe('red');

  await box.patch(Widget, 'w', { spec: { size: 2 } });
  await box.expectSeen('w').toBe('size 2');
  expect(box.writes().filter(({ path }) => path.includes('/configmaps/w'))).toHaveLength(3);
});

test.each([
  ["a user's object is refused", [], false, /was not made for Widget w/],
  [
    "another controller's object is refused, even with adopt",
    [{ apiVersion: 'v1', kind: 'Node', name: 'n', uid: 'u', controller: true }],
    true,
    /belongs to Node n/,
  ],
  ["a user's object is taken over with adopt", [], true, /^applied$/],
])('apply: %s', async (_, ownerReferences, adopt, message) => {
  const box = await sandbox();
  await box.create(ConfigMap, 'w', { metadata: { ownerReferences }, data: { colour: 'theirs' } });
  await box.create(Widget, 'w');
  const reconcile = async (__, ctx) => {
    await ctx.apply(configMap(box.namespace, 'w', 'ours'), { adopt });
    ctx.conditions.set('Ready', true, 'AsExpected', 'applied');
  };
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile }));
  await box.expectWidget('w').toHaveCondition('Ready', { message });
  expect((await box.get(ConfigMap, 'w')).data.colour).toBe(
    message.test('applied') ? 'ours' : 'theirs',
  );
});

test('an owner reference across namespaces is refused before anything is sent', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      conditions: ['Ready'],
      reconcile: async (_, ctx) => {
        await ctx.create(configMap('default', box.namespace, 'red'));
      },
    }),
  );
  await box
    .expectWidget('w')
    .toHaveCondition('Ready', { message: /cannot own ConfigMap default\// });
  expect(await admin.get(ConfigMap, { namespace: 'default', name: box.namespace })).toBeUndefined();
});

test('save puts a record on the server before the action, and ends the run if the object went', async () => {
  const box = await sandbox();
  const [started, mayGoOn] = [gate(), gate()];
  const acted = [];
  await Promise.all(['kept', 'doomed'].map((name) => box.create(Widget, name)));
  await box.start(
    controller(Widget, {
      async reconcile(widget, ctx) {
        if (widget.metadata.name === 'doomed') await (started.open(), mayGoOn.opened);
        widget.status.seen = 'about to act';
        await ctx.save();
        acted.push([
          widget.metadata.name,
          (await box.get(Widget, widget.metadata.name)).status.seen,
        ]);
      },
    }),
  );
  await started.opened;
  await box.remove(Widget, 'doomed');
  mayGoOn.open();
  await expect.poll(() => box.runsOf('doomed') + box.runsOf('kept')).toBe(2);
  expect(acted).toEqual([['kept', 'about to act']]);
});

test('a context that outlives its run can neither write nor read', async () => {
  const box = await sandbox();
  let leaked;
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      reconcile: (_, ctx) => {
        leaked = ctx;
      },
    }),
  );
  await expect.poll(() => box.runsOf('w')).toBe(1);
  await expect(leaked.create(configMap(box.namespace, 'late', 'red'))).rejects.toThrow('has ended');
  await expect(leaked.save()).rejects.toThrow('has ended');
  expect(() => leaked.get(Colours, 'late')).toThrow('has ended');
});

test("another writer's condition, set in mid-run, survives beside ours", async () => {
  const box = await sandbox();
  const request = box.proxy.holdRequest({ path: '/widgets/w/status' });
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      conditions: ['Ready'],
      reconcile: (_, ctx) => ctx.conditions.set('Ready', true, 'AsExpected'),
    }),
  );
  await expect.poll(() => request.hits).toHaveLength(1);
  const theirs = {
    type: 'Audited',
    status: 'True',
    reason: 'Done',
    message: '',
    lastTransitionTime: '2020-01-01T00:00:00Z',
  };
  await box.patch(Widget, 'w', { status: { conditions: [theirs] } }, 'status');
  request.clear();
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
  expect((await box.get(Widget, 'w')).status.conditions).toContainEqual(theirs);
});

test('an eviction spares a later pod of the name, and takes the no of a budget at once', async () => {
  const box = await sandbox();
  await admin.apply({
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: { namespace: box.namespace, name: 'default' },
  });
  const spec = { containers: [{ name: 'app', image: 'app' }] };
  const labels = { app: 'guarded' };
  const free = await box.create(Pod, 'free', { spec });
  const guarded = await box.create(Pod, 'guarded', { metadata: { labels }, spec });
  for (const name of ['free', 'guarded'])
    await box.patch(Pod, name, { status: { phase: 'Running' } }, 'status');
  await box.create(PodDisruptionBudget, 'budget', {
    spec: { minAvailable: 1, selector: { matchLabels: labels } },
  });
  const earlier = { ...free, metadata: { ...free.metadata, uid: crypto.randomUUID() } };
  const results = [];
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      async reconcile(widget, ctx) {
        if (widget.status.seen) return;
        for (const pod of [earlier, free, free, guarded]) results.push(await ctx.evict(pod));
        widget.status.seen = 'all';
      },
    }),
  );
  await box.expectSeen('w').toBe('all');
  expect(results).toEqual([
    { outcome: 'gone' },
    { outcome: 'evicted' },
    { outcome: 'gone' },
    { outcome: 'refused', message: expect.stringContaining('disruption budget budget') },
  ]);
  expect(box.writes().filter(({ path }) => path.endsWith('/eviction'))).toHaveLength(4);
});

test('plan shows an idle second controller nowhere, and a right with no verbs gives only a CRD', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const Extra = defineKind({ ...Widget, kind: 'Extra', plural: 'extras', spec: z.object({}) });
  const idle = (name) =>
    controller(Widget, { name, plannable: true, rights: [can(Extra, [])], reconcile() {} });
  await box.patch(Widget, 'w', { status: { observedGeneration: 1 } }, 'status');
  const widgets = operator({ name: 'widgets', controllers: [idle('first'), idle('second')] });
  expect(await widgets.plan(box.settings)).toHaveLength(1);
  expect(await widgets.crds()).toHaveLength(2);
  expect(JSON.stringify(await widgets.rbac())).not.toContain('extras');
});
