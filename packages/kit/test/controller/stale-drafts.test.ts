import { expect, test } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { controller } from '../../src/index.ts';
import { Colours, sandbox, Widget } from '../support/widgets.ts';

const FINALIZER = 'widgets.widgets.example.com/finalizer';
const landed = (box) => box.writes().filter(({ status }) => status === 200);

test('a finalizer is not removed from an object that has come to need it again', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w', { metadata: { labels: { keep: 'yes' } } });
  await box.start(
    controller(Widget, {
      needsFinalizer: ({ metadata }) => metadata.labels?.keep === 'yes',
      reconcile() {},
      finalize: (widget) => ((widget.status.seen = 'finalizing'), 'waiting'),
    }),
  );
  await expect.poll(() => box.runsOf('w')).toBe(1);
  const hold = box.proxy.holdRequest({ method: 'PATCH' });
  await box.patch(Widget, 'w', { metadata: { labels: null } });
  await expect.poll(() => hold.hits).toHaveLength(1);
  await box.patch(Widget, 'w', { metadata: { labels: { keep: 'yes' } } });
  await box.remove(Widget, 'w');
  hold.clear();
  await box.expectSeen('w').toBe('finalizing');
  expect((await box.get(Widget, 'w')).metadata.finalizers).toEqual([FINALIZER]);
});

test('nothing is written to an object that the cache does not yet show as paused', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      paused: ({ metadata }) => metadata.labels?.paused,
      reconcile: (widget, ctx) =>
        void (widget.status.seen = ctx.get(Colours, 'paint')?.colour ?? 'bare'),
    }),
  );
  await box.expectSeen('w').toBe('bare');
  box.proxy.holdEvents({ path: '/widgets' });
  await box.patch(Widget, 'w', { metadata: { labels: { paused: 'for-lunch' } } });
  await box.create(ConfigMap, 'paint', { data: { colour: 'red' } });
  await expect
    .poll(() => box.logged('Reconcile postponed').at(-1)?.error)
    .toContain('has just been paused');
  expect(landed(box)).toHaveLength(1);
});

test.for([
  ['a new status', true, (box) => box.patch(Widget, 'w', { status: { seen: 'x' } }, 'status')],
  ['a new label', false, (box) => box.patch(Widget, 'w', { metadata: { labels: { a: 'b' } } })],
  ['a new spec', false, (box) => box.patch(Widget, 'w', { spec: { size: 7 } })],
  ['a deletion', false, (box) => box.remove(Widget, 'w')],
  ['a namesake', false, (box) => box.remove(Widget, 'w').then(() => box.create(Widget, 'w'))],
])('after %s that the cache has not seen, unedited is %s', async ([, isUnedited, change]) => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const hold = box.proxy.holdRequest({ method: 'GET', path: '/widgets/w' });
  box.proxy.holdEvents({ path: '/widgets' });
  const answers = [];
  await box.start(
    controller(Widget, {
      reconcile: async (_, ctx) => void answers.push(await ctx.unedited.holds()),
    }),
  );
  await expect.poll(() => hold.hits).toHaveLength(1);
  await change(box);
  hold.clear();
  await expect.poll(() => answers.slice(0, 1)).toEqual([isUnedited]);
});

test('an edit that the cache hears of after the live read refutes unedited', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const hold = box.proxy.holdReply({ method: 'GET', path: '/widgets/w' });
  const answers = [];
  let cachedSize;
  await box.start(
    controller(Widget, {
      async reconcile(_, ctx) {
        cachedSize = () => ctx.get(Widget, 'w').spec.size;
        answers.push(await ctx.unedited.holds());
      },
    }),
  );
  await expect.poll(() => hold.hits).toHaveLength(1);
  await box.patch(Widget, 'w', { spec: { size: 7 } });
  await expect.poll(cachedSize).toBe(7);
  hold.clear();
  await expect.poll(() => answers.slice(0, 1)).toEqual([false]);
});

test('a throttled save is dropped once what the run read has changed', async () => {
  const box = await sandbox();
  await box.create(ConfigMap, 'paint', { data: { colour: 'red' } });
  await box.create(Widget, 'w');
  const isStale = ({ method, body }) => method === 'PATCH' && body.includes('Red');
  const throttled = box.proxy.answer(isStale, { status: 429, headers: { 'retry-after': '1' } });
  await box.start(
    controller(Widget, {
      conditions: ['Ready'],
      reconcile(_, ctx) {
        const isRed = ctx.get(Colours, 'paint').colour === 'red';
        ctx.conditions.set('Ready', isRed, isRed ? 'Red' : 'Faded');
      },
    }),
  );
  await expect.poll(() => throttled.hits.length).toBeGreaterThan(0);
  await box.patch(ConfigMap, 'paint', { data: { colour: 'pink' } });
  await box.expectWidget('w').toHaveCondition('Ready', { reason: 'Faded' });
  expect(box.logged('Reconcile postponed').at(-1).error).toContain('was not accepted within 1s');
});
