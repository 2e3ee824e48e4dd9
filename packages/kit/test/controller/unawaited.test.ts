import { expect, onTestFinished, test } from 'vitest';
import { ConfigMap, Secret } from '../../src/api/kinds/index.ts';
import { controller, manifest } from '../../src/index.ts';
import { sandbox, Widget } from '../support/widgets.ts';

const configMap = ({ metadata: { name, namespace } }, data) =>
  manifest(ConfigMap, { metadata: { name, namespace }, data });
const invalid = (widget) => configMap(widget, { 'not a key': 'x' });

/** Vitest would fail the suite for the very rejection that the kit is meant to catch. */
function withoutVitestsListener() {
  const listeners = process.listeners('unhandledRejection');
  process.removeAllListeners('unhandledRejection');
  onTestFinished(() => listeners.forEach((each) => process.on('unhandledRejection', each)));
}

const FORGETFUL = {
  'a write': (widget, ctx) => void ctx.apply(invalid(widget)),
  'a write in an async function': (widget, ctx) => {
    [widget].forEach(async (each) => await ctx.apply(invalid(each)));
  },
  'a write that follows a read and another write': (widget, ctx) => {
    [widget].forEach(async (each) => {
      await ctx.live.get(ConfigMap, 'w');
      await ctx.apply(configMap(each, { fine: 'x' }));
      await ctx.apply(invalid(each));
    });
  },
  'a write that follows a premise, a question and discovery': (widget, ctx) => {
    [widget].forEach(async (each) => {
      await ctx.unedited.holds();
      await ctx.question((live) => live.list(ConfigMap)).answer();
      await ctx.live.resource(Secret);
      await ctx.apply(invalid(each));
    });
  },
  'a write that fails while the run goes on': async (widget, ctx) => {
    void ctx.apply(invalid(widget));
    await ctx.apply(invalid(widget)).catch(() => {});
    await ctx.live.get(ConfigMap, 'w');
  },
};

test.for(Object.keys(FORGETFUL))('%s, not awaited, fails the run', async (mistake) => {
  withoutVitestsListener();
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = async (widget, ctx) => {
    await FORGETFUL[mistake](widget, ctx);
    ctx.conditions.set('Configured', true, 'AsExpected');
    ctx.conditions.set('Ready', true, 'AsExpected');
  };
  await box.start(controller(Widget, { conditions: ['Ready', 'Configured'], reconcile }));
  await box.expectWidget('w').toHaveCondition('Ready', { status: 'Unknown', message: /not a key/ });
  expect(box.writes().filter(({ body }) => body.includes('"True"'))).toEqual([]);
  expect(box.logged('A call on ctx failed, and nothing awaited it')).not.toEqual([]);
});

test.for(Object.keys(FORGETFUL))('%s, not awaited, keeps the finalizer', async (mistake) => {
  withoutVitestsListener();
  const box = await sandbox();
  await box.create(Widget, 'w');
  const finalize = async (widget, ctx) => (await FORGETFUL[mistake](widget, ctx), 'done');
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile() {}, finalize }));
  await expect.poll(() => box.runsOf('w')).toBe(1);
  await box.remove(Widget, 'w');
  await box.expectWidget('w').toHaveCondition('Ready', { status: 'Unknown', message: /not a key/ });
  expect((await box.get(Widget, 'w')).metadata.finalizers).toHaveLength(1);
});

test('a cached read that fails in a function which nobody awaits fails the run', async () => {
  withoutVitestsListener();
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = (widget, ctx) => {
    [widget].forEach(async () => ctx.list({ group: 'absent.example.com', kind: 'Gadget' }));
    ctx.conditions.set('Ready', true, 'AsExpected');
  };
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile }));
  await box.expectWidget('w').toHaveCondition('Ready', { message: /Gadget/ });
  expect(box.writes().filter(({ body }) => body.includes('"True"'))).toEqual([]);
});

test('reads side by side wait for the cache, though one throws before the other is awaited', async () => {
  withoutVitestsListener();
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = async (widget, ctx) => {
    await Promise.all([(async () => ctx.get(ConfigMap, 'w'))(), ctx.get(Secret, 'w')]);
    ctx.conditions.set('Ready', true, 'AsExpected');
  };
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile }));
  await box.expectWidget('w').toHaveCondition('Ready', { status: 'True' });
  expect(box.logged('A call on ctx failed, and nothing awaited it')).toEqual([]);
});

test('a failure that is caught, however late, does not fail the run', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = async (widget, ctx) => {
    const early = ctx.apply(invalid(widget));
    await Promise.allSettled([ctx.apply(invalid(widget)), ctx.apply(invalid(widget))]);
    await ctx.live.get(ConfigMap, 'w');
    ctx.conditions.set('Ready', true, 'AsExpected', await early.catch(() => 'caught'));
  };
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile }));
  await box.expectWidget('w').toHaveCondition('Ready', { status: true, message: 'caught' });
});

test('an answer that nobody needs neither holds up the run nor fails it', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = async (_, ctx) => {
    void ctx.question(() => new Promise(() => {})).answer();
    void ctx.premise('it can be read', () => Promise.reject(new Error('no'))).holds();
    await ctx.live.get(ConfigMap, 'w');
    ctx.conditions.set('Ready', true, 'AsExpected');
  };
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile }));
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
  expect(box.logged('A call on ctx failed, and nothing awaited it')).toEqual([]);
});
