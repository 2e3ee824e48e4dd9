// What a new author does by accident is either safe or fails with its name.
import { expect, test } from 'vitest';
import * as z from 'zod';
import { ConfigMap, Namespace, Secret } from '../../src/api/kinds/index.ts';
import {
  conditions,
  controller,
  defineKind,
  inField,
  manifest,
  operator,
  parseDuration,
  TerminalError,
} from '../../src/index.ts';
import { admin, cluster, Colours, sandbox, Widget } from '../support/widgets.ts';

const ready = (ctx, message?) => ctx.conditions.set('Ready', true, 'AsExpected', message);

/** Runs a controller over the Widget `w`, and gives a poll of that Widget. */
async function withWidget(box, options, kind = Widget) {
  await box.create(Widget, 'w', { spec: { size: 9, uses: 'paint' } });
  await box.start(controller(kind, { conditions: ['Ready'], reconcile() {}, ...options }));
  return box.expectWidget('w');
}

async function deletedWith(box, options, kind = Widget) {
  await withWidget(box, { finalizer: 'example.com/cleanup', ...options }, kind);
  await expect.poll(async () => (await box.get(Widget, 'w')).metadata.finalizers).toHaveLength(1);
  await box.remove(Widget, 'w');
}

test.for([
  ['the result of requeueAfter', (_, ctx) => ctx.requeueAfter(500)],
  ['nothing', () => {}],
  ['true', () => true],
])('a finalize that returns %s keeps the finalizer, and says why', async ([, finalize]) => {
  const box = await sandbox();
  await deletedWith(box, { finalize });
  await box.expectWidget('w').toHaveCondition('Ready', { message: /'done' or 'waiting'/ });
  expect((await box.get(Widget, 'w')).metadata.finalizers).toEqual(['example.com/cleanup']);
});

test.for(['finalize', 'afterDeletion'])("a bare 'waiting' from %s is asked again", async (hook) => {
  const box = await sandbox();
  let calls = 0;
  await deletedWith(box, {
    finalize: () => 'done',
    [hook]: () => (++calls < 4 ? 'waiting' : 'done'),
  });
  await expect.poll(() => calls).toBe(4);
  await box.expectWidget('w').toBeUndefined();
});

test('an object that a stricter schema refuses is still finalized', async () => {
  const box = await sandbox();
  const Stricter = defineKind({ ...Widget, spec: z.object({ size: z.int().max(5) }) });
  const heard = [];
  const finalize = ({ spec }, ctx) => (heard.push([spec.size, ctx.specProblem]), 'done');
  const metadata = { finalizers: ['widgets.widgets.example.com/finalizer'] };
  await box.create(Widget, 'w', { metadata, spec: { size: 9 } });
  await box.remove(Widget, 'w');
  await box.start(controller(Stricter, { reconcile() {}, finalize }));
  await box.expectWidget('w').toBeUndefined();
  expect(heard).toEqual([[9, expect.stringMatching(/^spec\.size: /)]]);
});

test('a change to the spec is refused by name, and never saved', async () => {
  const box = await sandbox();
  const reconcile = ({ spec }, ctx) => ((spec.uses += ' --verbose'), ready(ctx));
  await withWidget(box, { reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', {
    status: 'Unknown',
    message: /changed spec\.uses .* edits: 'spec'/,
  });
  expect(await box.get(Widget, 'w')).toMatchObject({ metadata: { generation: 1 } });
});

test('a controller that may edit its spec then observes the generation that it made', async () => {
  const box = await sandbox();
  const reconcile = ({ spec }, ctx) => ((spec.uses = 'varnish'), ready(ctx));
  await withWidget(box, { edits: 'spec', reconcile });
  await box.expectWidget('w').toMatchObject({
    spec: { uses: 'varnish' },
    status: { observedGeneration: 2, conditions: [{ status: 'True', observedGeneration: 2 }] },
  });
});

const labelling = (edits?) =>
  controller(Widget, {
    edits,
    conditions: ['Ready'],
    reconcile: ({ metadata }, ctx) => ((metadata.labels = { seen: 'yes' }), ready(ctx)),
  });

test('the roles that rbac prints allow a label on the draft', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const roles = await operator({ name: 'widgets', controllers: [labelling()] }).rbac(box.settings);
  await box.start(labelling(), { kubeconfig: await cluster.kubeconfigWith(roles) });
  await box.expectWidget('w').toMatchObject({ metadata: { labels: { seen: 'yes' } } });
});

test('a controller that edits only status gets no right to more, and is told so', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const controllers = [labelling('status')];
  const [{ rules }] = await operator({ name: 'widgets', controllers }).rbac(box.settings);
  expect(rules.find(({ resources }) => resources[0] === 'widgets').verbs).not.toContain('patch');
  await box.start(controllers);
  await box.expectWidget('w').toHaveCondition('Ready', { message: /edits: 'metadata'/ });
});

const someNode = { apiVersion: 'v1', kind: 'Node', name: 'n', uid: 'u', controller: true };

test.for([
  ["refuses a user's object", [], {}, /was not made for Widget w.*owned: false/],
  ["refuses another controller's object", [someNode], {}, /belongs to Node n/],
  ['takes any object when it is told to', [someNode], { owned: false }, /^deleted$/],
])('delete %s', async ([, ownerReferences, options, message]) => {
  const box = await sandbox();
  await box.create(ConfigMap, 'w', { metadata: { ownerReferences } });
  const reconcile = async (_, ctx) => {
    const found = ctx.get(ConfigMap, 'w');
    ready(ctx, found ? await ctx.delete(found, options) : 'deleted');
  };
  await withWidget(box, { reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', { message });
  expect((await box.get(ConfigMap, 'w')) === undefined).toBe(message.test('deleted'));
});

test("a child with no namespace goes in its owner's, unless its kind has none", async () => {
  const box = await sandbox();
  const name = `${box.namespace}-more`;
  const reconcile = async (_, ctx) => {
    await ctx.apply(manifest(Secret, { metadata: { name: 'child' } }));
    await ctx.apply(manifest(Namespace, { metadata: { name } }), { owned: false });
    ready(ctx);
  };
  await withWidget(box, { reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
  expect((await box.get(Secret, 'child')).metadata.ownerReferences).toMatchObject([{ name: 'w' }]);
  expect(await admin.get(Namespace, { name })).toBeDefined();
});

test('an inline function for memory is an error, and not a new value on every run', async () => {
  const box = await sandbox();
  const reconcile = (_, ctx) => {
    if (++ctx.memory(() => ({ runs: 0 })).runs < 2) ctx.requeueAfter(5);
    ready(ctx);
  };
  await withWidget(box, { reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', { message: /ctx\.memory .* module level/ });
});

test.for([
  ['a changed copy has it saved', (it) => ({ ...it, data: { a: 'new' } }), /^patched$/, 'new'],
  ['a part of an object is refused', () => ({ data: { a: 'new' } }), /in place/, 'old'],
  ['an assignment works as ever', (it) => (it.data = { a: 'new' }), /^patched$/, 'new'],
  ['what was there changes nothing', (it) => (it.data ??= {}), /^unchanged$/, 'old'],
])('an edit that returns %s', async ([, change, message, value]) => {
  const box = await sandbox();
  const paint = await box.create(ConfigMap, 'paint', { data: { a: 'old' } });
  const reconcile = async (_, ctx) => ready(ctx, (await ctx.edit(paint, change)).outcome);
  await withWidget(box, { reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', { message });
  expect((await box.get(ConfigMap, 'paint')).data).toEqual({ a: value });
});

test.for([
  ['is refused by name', undefined, { status: 'Unknown', message: /unknown field.*colour/ }],
  ['can be dropped on request', 'Warn', { status: true }],
])('a field of status that the CRD lacks %s', async ([, fieldValidation, expected]) => {
  const box = await sandbox();
  const reconcile = ({ status }, ctx) => {
    Object.assign(status, { seen: 'kept', colour: 'red' });
    ready(ctx);
  };
  await withWidget(box, { fieldValidation, reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', expected);
  await box.expectSeen('w').toBe('kept');
});

test("replacing the whole status loses neither the run's conditions nor another writer's", async () => {
  const box = await sandbox();
  const theirs = { type: 'Audited', status: 'True', reason: 'Done', message: '' };
  await box.create(Widget, 'w');
  const status = { conditions: [{ ...theirs, lastTransitionTime: '2020-01-01T00:00:00Z' }] };
  await box.patch(Widget, 'w', { status }, 'status');
  const reconcile = (widget, ctx) => (ready(ctx), void (widget.status = { seen: 'yes' }));
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile }));
  await box.expectSeen('w').toBe('yes');
  expect((await box.get(Widget, 'w')).status.conditions).toMatchObject([theirs, { type: 'Ready' }]);
});

test('a draft has a status although the server gave it none, which alone causes no write', async () => {
  const box = await sandbox();
  const Bare = defineKind({
    ...Widget,
    kind: 'Bare',
    plural: 'bares',
    spec: z.object({}),
    status: z.object({ conditions }),
  });
  await cluster.installCrds(Bare.definition.crd());
  await box.create(Bare, 'b');
  const seen = [];
  await box.start(controller(Bare, { reconcile: ({ status }) => void seen.push(status) }));
  await expect.poll(() => box.runsOf('b')).toBe(1);
  expect(seen).toEqual([{}]);
  expect(box.writes()).toEqual([]);
});

test('a field that cannot be read is an invalid spec, and is not tried again', async () => {
  const box = await sandbox();
  const reconcile = ({ spec }) => void inField('spec.uses', () => parseDuration(spec.uses));
  await withWidget(box, { reconcile });
  await box
    .expectWidget('w')
    .toHaveCondition('Ready', { status: false, reason: 'InvalidSpec', message: /^spec\.uses: / });
  await expect.poll(() => box.logged('Reconcile blocked')).toHaveLength(1);
});

test.for([
  ['delete', (ctx, object) => ctx.delete(object)],
  ['edit', (ctx, object) => ctx.edit(object, (draft) => (draft.data = { a: 'new' }))],
])('%s refuses a manifest, which only has the name of an object', async ([, write]) => {
  const box = await sandbox();
  const paint = await box.create(ConfigMap, 'paint');
  const named = manifest(ConfigMap, { metadata: { name: 'paint', namespace: box.namespace } });
  const reconcile = async (_, ctx) => (await write(ctx, named), ready(ctx));
  await withWidget(box, { reads: [ConfigMap], reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', { message: /has no uid/ });
  expect(await box.get(ConfigMap, 'paint')).toEqual(paint);
});

test("delete refuses a user's object although the cache has an earlier one of that name", async () => {
  const box = await sandbox();
  await box.create(ConfigMap, 'paint');
  let replaced;
  const replace = async () => {
    box.proxy.holdEvents({ path: '/configmaps' });
    await box.remove(ConfigMap, 'paint');
    return box.create(ConfigMap, 'paint');
  };
  const reconcile = async (_, ctx) => {
    ctx.get(ConfigMap, 'paint');
    ready(ctx, await ctx.delete(await (replaced ??= replace())));
  };
  await withWidget(box, { reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', { message: /was not made for Widget w/ });
});

test.for([
  ['a view', (ctx) => ctx.get(Colours, 'paint')],
  ['an older read', (_, older) => older],
])('an edit that returns a copy of %s is refused, and loses nothing', async ([, read]) => {
  const box = await sandbox();
  const older = await box.create(ConfigMap, 'paint');
  const newer = await box.patch(ConfigMap, 'paint', { metadata: { labels: { theirs: 'yes' } } });
  const reconcile = async (_, ctx) => {
    const paint = read(ctx, older);
    await ctx.edit(paint, () => ({ ...paint, data: { a: 'new' } }), { fieldValidation: 'Warn' });
    ready(ctx);
  };
  await withWidget(box, { reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', { message: /copy of that draft/ });
  expect(await box.get(ConfigMap, 'paint')).toEqual(newer);
});

test('saves side by side do not conflict with each other', async () => {
  const box = await sandbox();
  const reconcile = async ({ status }, ctx) => {
    await Promise.all(['a', 'b', 'c'].map((step) => ((status.seen = step), ctx.save())));
    ready(ctx);
  };
  await withWidget(box, { reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
  await box.expectSeen('w').toBe('c');
});

test.for([false, null])('a paused that answers %s pauses nothing', async (answer) => {
  const box = await sandbox();
  await withWidget(box, { paused: () => answer, reconcile: (_, ctx) => ready(ctx) });
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
});

test.for(['5000', '10s'])('a requeue after the text %s is an error', async (wait) => {
  const box = await sandbox();
  await withWidget(box, { reconcile: (_, ctx) => (ctx.requeueAfter(wait), ready(ctx)) });
  await box.expectWidget('w').toHaveCondition('Ready', { message: /invalid time/ });
});

test('a TerminalError from an effect with premises is still terminal', async () => {
  const box = await sandbox();
  const refuse = () => Promise.reject(new TerminalError('NoSuchRegion', 'There is no such region'));
  const reconcile = (_, ctx) => ctx.effect('create a bucket', refuse, { given: [ctx.unedited] });
  await withWidget(box, { reconcile });
  await box.expectWidget('w').toHaveCondition('Ready', { status: false, reason: 'NoSuchRegion' });
});

test('an async paused is an error, and not a pause for good', async () => {
  const box = await sandbox();
  await withWidget(box, { paused: async () => undefined, reconcile: (_, ctx) => ready(ctx) });
  await box.expectWidget('w').toHaveCondition('Ready', { message: /cannot be an async function/ });
});
