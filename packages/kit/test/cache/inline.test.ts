// What a new author declares inside `reconcile`, and so anew on every run.
import { expect, test, vi } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { controller, index, polled, view, whenSynced } from '../../src/index.ts';
import { Colours, sandbox, Widget } from '../support/widgets.ts';
import { cached, listsThrough } from './support.ts';

const errorsIn = (box) => box.logged('Reconcile failed').map(({ err }) => err.message);
const coloursIn = (field) => view(ConfigMap, ({ data }) => ({ colour: data?.[field] }));

test('an inline index gives right answers, and is dropped with the run that made it', async () => {
  const box = await sandbox();
  const indexes = [];
  const reconcile = (widget, ctx) => {
    const termsOf = vi.fn(({ colour }) => (colour === widget.spec.uses ? ['used'] : []));
    indexes.push(termsOf);
    const used = ctx.lookup(index(Colours, termsOf), 'used', { namespace: box.namespace });
    widget.status.seen = used.map(({ metadata }) => metadata.name).join();
  };
  await box.create(ConfigMap, 'a', { data: { colour: 'red' } });
  await box.create(ConfigMap, 'b', { data: { colour: 'blue' } });
  await box.create(Widget, 'w', { spec: { uses: 'red' } });
  await box.start(controller(Widget, { reads: [Colours], reconcile }));
  await box.expectSeen('w').toBe('a');
  const old = [...indexes];
  await box.patch(Widget, 'w', { spec: { uses: 'blue' } });
  await box.expectSeen('w').toBe('b');
  await box.create(ConfigMap, 'c', { data: { colour: 'blue' } });
  await box.expectSeen('w').toBe('b,c');

  for (const termsOf of old) termsOf.mockClear();
  await box.create(ConfigMap, 'd', { data: { colour: 'blue' } });
  await box.expectSeen('w').toBe('b,c,d');
  expect(old.flatMap(({ mock }) => mock.calls)).toEqual([]);
});

test('an index that was declared once is built once, however often its reader runs', async () => {
  const box = await sandbox();
  const termsOf = vi.fn(({ colour }) => [colour]);
  const ByColour = index(Colours, termsOf);
  const reconcile = (widget, ctx) => {
    const found = ctx.lookup(ByColour, widget.spec.uses, { namespace: box.namespace });
    widget.status.seen = String(found.length);
  };
  await box.create(ConfigMap, 'a', { data: { colour: 'red' } });
  await box.create(Widget, 'w', { spec: { uses: 'red' } });
  await box.start(controller(Widget, { reads: [Colours], reconcile }));
  await box.expectSeen('w').toBe('1');
  await box.patch(Widget, 'w', { spec: { uses: 'blue' } });
  await box.expectSeen('w').toBe('0');
  expect(termsOf).toHaveBeenCalledOnce();
});

test('an inline view fails by name, and its retries list nothing', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = (_, ctx) =>
    void ctx.get(coloursIn('colour'), { name: 'a', namespace: box.namespace });
  await box.start(controller(Widget, { reconcile }));
  await expect.poll(() => errorsIn(box).length).toBeGreaterThan(2);
  expect(new Set(errorsIn(box))).toEqual(
    new Set(['A view of ConfigMap has a new function on every run; declare it at module level']),
  );
  expect(listsThrough(box.proxy)).toHaveLength(2);
});

test('an inline source fails by name, and leaves nothing polling', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const signals = [];
  const fetch = (_, signal) => (signals.push(signal), box.get(Widget, 'w'));
  const reconcile = (_, ctx) => void ctx.read(polled({ name: 'mine', everyMs: 60_000, fetch }), 1);
  await box.start(controller(Widget, { reconcile }));
  await expect
    .poll(() => errorsIn(box))
    .toContain('The source "mine" is new on every run; declare it at module level');
  expect(signals.filter(({ aborted }) => !aborted)).toEqual([]);
});

test('outside a controller too, an inline view fails by name', async () => {
  const { cache, namespace } = await cached();
  await expect(
    whenSynced((tracker) => cache.list(coloursIn('colour'), { namespace }, tracker)),
  ).rejects.toThrow('has a new function on every run');
});

test('views that one function made, each of them once, are not taken for inline', async () => {
  const box = await sandbox();
  const views = ['a', 'b', 'c', 'd'].map(coloursIn);
  await box.create(ConfigMap, 'm', { data: { a: '1', b: '2', c: '3', d: '4' } });
  await box.create(Widget, 'w');
  const reconcile = (widget, ctx) => {
    widget.status.seen = views
      .map((each) => ctx.get(each, { name: 'm', namespace: box.namespace }).colour)
      .join();
  };
  await box.start(controller(Widget, { reconcile }));
  await box.expectSeen('w').toBe('1,2,3,4');
  expect(errorsIn(box)).toEqual([]);
});
