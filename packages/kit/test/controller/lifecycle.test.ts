import { expect, test } from 'vitest';
import * as z from 'zod';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import {
  all,
  annotationChanged,
  any,
  conditions,
  controller,
  defineKind,
  generationChanged,
  getCondition,
  metadataView,
  notPaused,
  TerminalError,
  watch,
} from '../../src/index.ts';
import { gate, sandbox, Widget } from '../support/widgets.ts';

const FINALIZER = 'widgets.widgets.example.com/finalizer';
const finalizersOf = (box, name) =>
  expect.poll(async () => (await box.get(Widget, name)).metadata.finalizers);

test('the finalizer is saved before reconcile, and stays while finalize waits or throws', async () => {
  const box = await sandbox();
  const storedAtFirstRun = [];
  let finalize = () => 'waiting';
  await box.create(Widget, 'w', { metadata: { finalizers: ['example.com/theirs'] } });
  await box.start(
    controller(Widget, {
      conditions: ['Ready'],
      reconcile: async () =>
        void storedAtFirstRun.push((await box.get(Widget, 'w')).metadata.finalizers),
      finalize(widget) {
        widget.status.seen = 'cleaning';
        return finalize();
      },
    }),
  );
  await expect.poll(() => storedAtFirstRun).toEqual([['example.com/theirs', FINALIZER]]);
  await box.remove(Widget, 'w');
  await box.expectSeen('w').toBe('cleaning');

  finalize = () => Promise.reject(new Error('the cloud is down'));
  await box.patch(Widget, 'w', { metadata: { labels: { poke: 'yes' } } });
  await box
    .expectWidget('w')
    .toHaveCondition('Ready', { status: 'Unknown', message: 'the cloud is down' });
  await finalizersOf(box, 'w').toContain(FINALIZER);

  finalize = () => 'done';
  await finalizersOf(box, 'w').toEqual(['example.com/theirs']);
  await box.patch(Widget, 'w', { metadata: { labels: { poke: 'again' } } });
  await box.caughtUp();
  expect(storedAtFirstRun.filter((finalizers) => finalizers.includes(FINALIZER))).toHaveLength(1);
});

test('the verdict is saved before the last finalizer goes, and the going is no error', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      reconcile() {},
      finalize: (widget) => ((widget.status.seen = 'clean'), 'done'),
    }),
  );
  await expect.poll(() => box.runsOf('w')).toBe(1);
  await box.remove(Widget, 'w');
  await expect.poll(() => box.runsOf('w')).toBe(2);
  expect(await box.get(Widget, 'w')).toBeUndefined();
  expect(
    box
      .writes()
      .slice(-2)
      .map(({ path }) => path.split('/').at(-1)),
  ).toEqual(['status', 'w']);
  expect(box.logs.filter(({ level }) => level === 'error' || level === 'warn')).toEqual([]);
});

test('afterDeletion gets the last state, can wait on what it reads, and writes nothing to the object', async () => {
  const box = await sandbox();
  const heard = [];
  await box.create(Widget, 'w', { spec: { uses: 'paint' } });
  await box.create(ConfigMap, 'paint');
  const afterDeletion = ({ spec }, ctx) => {
    const verdict = ctx.get(ConfigMap, spec.uses) ? 'waiting' : 'done';
    heard.push(verdict);
    ctx.requeueAfter(3_600_000);
    return verdict;
  };
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile() {}, afterDeletion }));
  await expect.poll(() => box.runsOf('w')).toBe(1);
  await box.remove(Widget, 'w');
  await expect.poll(() => heard).toEqual(['waiting']);
  await box.remove(ConfigMap, 'paint');
  await expect.poll(() => heard).toEqual(['waiting', 'done']);
  await box.create(ConfigMap, 'paint');
  await box.caughtUp();
  expect(heard).toHaveLength(2);
  expect(box.writes().filter(({ path }) => path.includes('/widgets/w'))).toHaveLength(1);
});

test("a failing afterDeletion is tried again, but does not keep the name's next object waiting", async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = (widget) => void (widget.status.seen = `size ${widget.spec.size}`);
  const afterDeletion = () => Promise.reject(new Error('not now'));
  await box.start(controller(Widget, { reconcile, afterDeletion }));
  await box.expectSeen('w').toBe('size 1');
  await box.remove(Widget, 'w');
  await expect.poll(() => box.logged('Reconcile failed').length).toBeGreaterThan(1);
  await box.create(Widget, 'w', { spec: { size: 2 } });
  await box.expectSeen('w').toBe('size 2');
});

test('an object has the finalizer only while it needs it, whatever `when` says', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const needsFinalizer = ({ metadata }) => metadata.labels?.hold === 'yes';
  await box.start(
    controller(Widget, {
      when: generationChanged,
      needsFinalizer,
      reconcile() {},
      finalize: () => 'done',
    }),
  );
  await expect.poll(() => box.runsOf('w')).toBe(1);
  await finalizersOf(box, 'w').toBeUndefined();
  await box.patch(Widget, 'w', { metadata: { labels: { hold: 'yes' } } });
  await finalizersOf(box, 'w').toEqual([FINALIZER]);
  await box.patch(Widget, 'w', { metadata: { labels: null } });
  await finalizersOf(box, 'w').toBeUndefined();
});

test('a terminating object without our finalizer is reconciled only on request', async () => {
  const box = await sandbox();
  const ran = new Set();
  await box.create(Widget, 'w', { metadata: { finalizers: ['example.com/theirs'] } });
  await box.remove(Widget, 'w');
  const noting = (name, options) =>
    controller(Widget, {
      ...options,
      name,
      reconcile: () => void ran.add(name),
      finalize: () => 'done',
    });
  await box.start([noting('usual'), noting('eager', { reconcileTerminating: true })]);
  await expect
    .poll(() => new Set(box.logged('Reconciled').map((line) => line.controller)).size)
    .toBe(2);
  expect([...ran]).toEqual(['eager']);
  await finalizersOf(box, 'w').toEqual(['example.com/theirs']);
});

test('a paused object gets no write at all, and the end of its pause is seen whatever `when` says', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w', { metadata: { labels: { paused: 'for-lunch' } } });
  const paused = ({ metadata }) => metadata.labels?.paused;
  await box.start(
    controller(Widget, { when: generationChanged, paused, reconcile() {}, finalize: () => 'done' }),
  );
  await expect.poll(() => box.runsOf('w')).toBe(1);
  expect(box.writes()).toEqual([]);
  await box.patch(Widget, 'w', { metadata: { labels: null } });
  await finalizersOf(box, 'w').toEqual([FINALIZER]);
});

test('after a throw, conditions are saved, status is kept, and Ready is Unknown', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      conditions: ['Ready', 'Painted'],
      reconcile(widget, ctx) {
        widget.status.seen = 'half done';
        ctx.conditions.set('Painted', true, 'AsExpected');
        ctx.conditions.set('Ready', true, 'AsExpected');
        throw new Error('out of varnish');
      },
    }),
  );
  await expect.poll(() => box.logged('Reconcile failed').length).toBeGreaterThan(2);
  const widget = await box.get(Widget, 'w');
  expect(widget).toHaveCondition('Painted', { status: true });
  expect(widget).toHaveCondition('Ready', {
    status: 'Unknown',
    reason: 'ReconcileFailed',
    message: 'out of varnish',
  });
  expect(widget.status.seen).toBe('half done');
  expect(box.writes()).toHaveLength(1);
});

test('a Ready that the run set False outlives its throw', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      conditions: ['Ready'],
      reconcile(_, ctx) {
        ctx.conditions.set('Ready', false, 'Broken');
        throw new Error('and then this');
      },
    }),
  );
  await box.expectWidget('w').toHaveCondition('Ready', { status: false, reason: 'Broken' });
});

test('a status that the server refuses shows on Ready, and never as True', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      conditions: ['Ready'],
      reconcile(widget, ctx) {
        widget.status.seen = 'x'.repeat(300);
        ctx.conditions.set('Ready', true, 'AsExpected');
      },
    }),
  );
  await box
    .expectWidget('w')
    .toHaveCondition('Ready', { status: 'Unknown', message: /status\.seen/ });
});

test('a failing run that writes a new status each time does not wake itself', async () => {
  const box = await sandbox();
  let attempts = 0;
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      conditions: ['Ready'],
      reconcile: () => Promise.reject(new Error(`attempt ${++attempts}`)),
    }),
  );
  await expect.poll(() => box.writes().length).toBeGreaterThan(3);
  expect(box.logged('Woken').filter(({ cause }) => cause.endsWith('changed'))).toEqual([]);
});

test('a terminal error makes Ready False, and is tried again only after a change', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w', { spec: { size: 13 } });
  const running = await box.start(
    controller(Widget, {
      name: 'terminal',
      conditions: ['Ready'],
      reconcile({ spec }, ctx) {
        if (spec.size === 13) throw new TerminalError('Unlucky', 'not 13');
        ctx.conditions.set('Ready', true, 'AsExpected');
      },
    }),
    { metricsBindAddress: '127.0.0.1:0' },
  );
  await box
    .expectWidget('w')
    .toHaveCondition('Ready', { status: false, reason: 'Unlucky', observedGeneration: 1 });
  await box.patch(Widget, 'w', { spec: { size: 14 } });
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
  const metrics = await (await fetch(`${running.metricsUrl}/metrics`)).text();
  expect(metrics).toContain(
    'controller_runtime_terminal_reconcile_errors_total{controller="terminal"} 1\n',
  );
  expect(metrics).toContain('workqueue_retries_total{name="terminal",controller="terminal"} 0\n');
});

test('a stored spec that the schema refuses is named on Ready, and stalls no other object', async () => {
  const box = await sandbox();
  const Stricter = defineKind({
    ...Widget,
    spec: z.object({ size: z.int().max(5), shape: z.string().default('round') }),
    status: z.object({ conditions }),
  });
  await box.create(Widget, 'big', { spec: { size: 9 } });
  await box.create(Widget, 'small', { spec: { uses: 'kept' } });
  await box.start(
    controller(Stricter, {
      conditions: ['Ready'],
      reconcile: ({ spec }, ctx) =>
        ctx.conditions.set('Ready', true, 'AsExpected', `${spec.shape} ${spec.uses}`),
    }),
  );
  await box
    .expectWidget('big')
    .toHaveCondition('Ready', { status: false, reason: 'InvalidSpec', message: /^spec\.size: / });
  await box.expectWidget('small').toHaveCondition('Ready', { status: true, message: 'round kept' });
  expect(box.writes().every(({ path }) => path.endsWith('/status'))).toBe(true);
});

test('a controller can report an invalid spec in its own way', async () => {
  const box = await sandbox();
  const Stricter = defineKind({ ...Widget, spec: z.object({ size: z.int().max(5) }) });
  await box.create(Widget, 'big', { spec: { size: 9 } });
  const reconcileInvalid = (widget, _, problem) => void (widget.status.seen = problem);
  await box.start(controller(Stricter, { reconcile() {}, reconcileInvalid }));
  await box.expectSeen('big').toMatch(/^spec\.size: /);
});

test('a run past its deadline is aborted and frees its worker, but keeps its key until it ends', async () => {
  const box = await sandbox();
  const hang = gate();
  const signals = [];
  await box.create(Widget, 'hung');
  await box.start(
    controller(Widget, {
      timeoutMs: 1000,
      conditions: ['Ready'],
      async reconcile({ metadata }, ctx) {
        if (metadata.name === 'hung') await (signals.push(ctx.signal), hang.opened);
        ctx.conditions.set('Ready', true, 'AsExpected');
      },
    }),
    { concurrency: 1 },
  );
  await box
    .expectWidget('hung')
    .toHaveCondition('Ready', { status: 'Unknown', reason: 'ReconcileTimeout' });
  await box.patch(Widget, 'hung', { spec: { size: 2 } });
  await box.caughtUp();
  expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
  hang.open();
  await box.expectWidget('hung').toHaveCondition('Ready', { status: true, observedGeneration: 2 });
});

test('a run that asks for a retry is saved whole, and tried again', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = (widget, ctx) => {
    widget.status.seen = `${widget.status.seen ?? ''}x`;
    if (widget.status.seen.length < 3) ctx.retry();
  };
  await box.start(controller(Widget, { reconcile }));
  await box.expectSeen('w').toBe('xxx');
});

test('a long computation that gives way does not stall other objects', async () => {
  const box = await sandbox();
  let isOtherDone = false;
  await box.create(Widget, 'long');
  const reconcile = async (widget, ctx) => {
    isOtherDone ||= widget.metadata.name === 'other';
    while (!isOtherDone) await ctx.giveWay();
    widget.status.seen = 'done';
  };
  await box.start(controller(Widget, { reconcile }));
  await box.create(Widget, 'other');
  await box.expectSeen('long').toBe('done');
});

test('a timed requeue runs again with no change, and memory lasts until the object goes', async () => {
  const box = await sandbox();
  const tally = () => ({ runs: 0 });
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      reconcile(widget, ctx) {
        const runs = ++ctx.memory(tally).runs;
        if (runs < 3) ctx.requeueAfter(5);
        else widget.status.seen = `run ${runs}`;
      },
    }),
  );
  await box.expectSeen('w').toBe('run 3');
  await box.remove(Widget, 'w');
  await box.create(Widget, 'w');
  await box.expectSeen('w').toBe('run 3');
});

test("a condition's time stays when a run flips it and back", async () => {
  const box = await sandbox();
  const ready = {
    type: 'Ready',
    status: 'True',
    reason: 'Old',
    message: '',
    lastTransitionTime: '2020-01-01T00:00:00Z',
  };
  await box.create(Widget, 'w');
  await box.patch(Widget, 'w', { status: { conditions: [ready] } }, 'status');
  await box.start(
    controller(Widget, {
      conditions: ['Ready', 'Painted'],
      reconcile(_, ctx) {
        ctx.conditions.set('Ready', false, 'Checking');
        ctx.conditions.set('Painted', true, 'AsExpected');
        ctx.conditions.summarize('Ready', { of: ['Painted'] });
      },
    }),
  );
  await box.expectWidget('w').toHaveCondition('Ready', { reason: 'AsExpected' });
  expect(
    getCondition((await box.get(Widget, 'w')).status.conditions, 'Ready').lastTransitionTime,
  ).toBe(ready.lastTransitionTime);
});

test('the debug log says what woke a run, and which predicate dropped a change', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const when = all(any(generationChanged, annotationChanged()), notPaused);
  await box.start(controller(Widget, { when, reconcile() {} }));
  await expect.poll(() => box.runsOf('w')).toBe(1);
  box.logs.length = 0;
  await box.patch(Widget, 'w', { metadata: { labels: { a: 'b' } } });
  await box.patch(Widget, 'w', { metadata: { annotations: { 'cluster.x-k8s.io/paused': '' } } });
  await box.patch(Widget, 'w', { metadata: { annotations: null } });
  await expect.poll(() => box.runsOf('w')).toBe(1);
  expect(box.logged('Dropped by predicate').map(({ predicate }) => predicate)).toEqual([
    'any(generation changed, annotations changed)',
    'not(has annotation cluster.x-k8s.io/paused)',
  ]);
  expect(box.logged('Woken')).toMatchObject([
    { name: 'w', cause: `Widget ${box.namespace}/w changed` },
  ]);
});

test('an explicit watch wakes the keys of the old object and the new, and survives a bad one', async () => {
  const box = await sandbox();
  const Targets = metadataView(ConfigMap, ({ metadata }) => ({ target: metadata.labels?.target }));
  const keys = ({ target, metadata }) => [
    { name: target.toLowerCase(), namespace: metadata.namespace },
  ];
  await Promise.all(['a', 'b'].map((name) => box.create(Widget, name)));
  await box.start(controller(Widget, { watches: [watch(Targets, { keys })], reconcile() {} }));
  const runs = () => expect.poll(() => [box.runsOf('a'), box.runsOf('b')]);
  await runs().toEqual([1, 1]);
  await box.create(ConfigMap, 'no-target');
  await box.create(ConfigMap, 'pointer', { metadata: { labels: { target: 'a' } } });
  await runs().toEqual([2, 1]);
  await box.patch(ConfigMap, 'pointer', { metadata: { labels: { target: 'b' } } });
  await runs().toEqual([3, 2]);
  expect(box.logged('A watch callback threw')).toHaveLength(1);
});

test('a watch filter picks the reconciled objects, and hides nothing from their reads', async () => {
  const box = await sandbox();
  const shard = (value) => ({ metadata: { labels: { 'cluster.x-k8s.io/watch-filter': value } } });
  await box.create(Widget, 'theirs', shard('west'));
  await box.create(Widget, 'ours', shard('east'));
  const reconcile = (widget, ctx) =>
    void (widget.status.seen = `${ctx.list(Widget, widget.metadata).length} widgets`);
  await box.start(controller(Widget, { when: generationChanged, reconcile }), {
    watchFilter: 'east',
  });
  await box.expectSeen('ours').toBe('2 widgets');
  expect(box.runsOf('theirs')).toBe(0);
  await box.patch(Widget, 'theirs', shard('east'));
  await box.expectSeen('theirs').toBe('2 widgets');
});

test("finalize on someone else's kind needs a finalizer's name", () => {
  expect(() => controller(ConfigMap, { reconcile() {}, finalize: () => 'done' })).toThrow(
    'example.com/cleanup',
  );
});
