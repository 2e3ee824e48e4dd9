import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { ConfigMap, Event, Secret } from '../../src/api/kinds/index.ts';
import { controller, manifest, view } from '../../src/index.ts';
import { admin, Colours, sandbox, Widget } from '../support/widgets.ts';

const loopsIn = async ({ namespace }) =>
  (await admin.list(Event, { namespace })).items.filter(({ reason }) => reason === 'ReconcileLoop');

test('a run that changes what it has read runs again', async () => {
  const box = await sandbox();
  await box.create(ConfigMap, 'paint', { data: { colour: 'red' } });
  await box.create(Widget, 'w');
  const reconcile = async ({ status }, ctx) => {
    const paint = ctx.get(Colours, 'paint');
    status.seen = paint.colour;
    await ctx.edit(paint, (draft) => (draft.data.colour = 'blue'));
  };
  await box.start(controller(Widget, { reconcile }));
  await box.expectSeen('w').toBe('blue');
});

test('a live read whose view throws is tried again', async () => {
  const box = await sandbox();
  const Shouts = view(ConfigMap, ({ data }) => ({ colour: data.colour.toUpperCase() }));
  await box.create(ConfigMap, 'paint');
  await box.create(Widget, 'w');
  const reconcile = async ({ status }, ctx) => {
    status.seen = (await ctx.live.get(Shouts, 'paint')).colour;
  };
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile }));
  await box.expectWidget('w').toHaveCondition('Ready', { reason: 'Unreadable' });
  await box.patch(ConfigMap, 'paint', { data: { colour: 'red' } });
  await box.expectSeen('w').toBe('RED');
});

test('a random password is a loop, which is named, backed off and left by a real change', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = async ({ metadata: { name, namespace }, spec, status }, ctx) => {
    const stringData = { user: 'app', password: spec.uses ?? randomUUID() };
    await ctx.apply(manifest(Secret, { metadata: { name, namespace }, stringData }));
    status.seen = spec.uses;
  };
  await box.start(controller(Widget, { owns: [Secret], reconcile }));
  const backoffs = () => box.logged('Backing off from a loop');
  await expect.poll(() => backoffs().length).toBeGreaterThanOrEqual(5);
  // Ten runs find the loop, and each wait then allows two.
  expect(box.runsOf('w')).toBeLessThanOrEqual(12 + 2 * backoffs().length);
  await expect
    .poll(() => loopsIn(box))
    .toMatchObject([
      {
        type: 'Warning',
        message: expect.stringContaining(
          `changes stringData.password of Secret ${box.namespace}/w,`,
        ),
      },
    ]);

  await box.patch(Widget, 'w', { spec: { uses: 'fixed' } });
  await box.expectSeen('w').toBe('fixed');
});

test('a loop is found although another controller answers each of its writes', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.create(ConfigMap, 'paint');
  const reconcile = async (_, ctx) => {
    await ctx.edit(ctx.get(ConfigMap, 'paint'), (draft) => (draft.data = { at: randomUUID() }));
    await box.patch(ConfigMap, 'paint', { metadata: { labels: { answered: randomUUID() } } });
  };
  await box.start(controller(Widget, { reconcile }));
  await expect
    .poll(() => box.logged('Backing off from a loop')[0]?.message)
    .toContain('changes data.at of ConfigMap');
});

test('a reconciler that writes once for each of many changes is no loop', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = async ({ metadata: { name, namespace }, spec, status }, ctx) => {
    const data = { size: String(spec.size) };
    await ctx.apply(manifest(ConfigMap, { metadata: { name, namespace }, data }));
    status.seen = data.size;
  };
  await box.start(controller(Widget, { owns: [ConfigMap], reconcile }));
  for (let size = 2; size <= 60; size++) await box.patch(Widget, 'w', { spec: { size } });
  await box.expectSeen('w').toBe('60');
  expect(box.logged('Backing off from a loop')).toEqual([]);
});
