// Status may hold the only record of something outside the cluster, so no failure loses it.
import { expect, test } from 'vitest';
import * as z from 'zod';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { conditions, controller, defineKind, manifest } from '../../src/index.ts';
import { cluster, Colours, gate, sandbox, Widget } from '../support/widgets.ts';

/** A controller that makes a database unless status names one, and then does `next`. */
async function provisioning(box, next, options = {}) {
  const databases = [];
  await box.create(Widget, 'w');
  const reconcile = async ({ status }, ctx) => {
    status.seen ??= `db-${databases.push('made')}`;
    await next(ctx);
    ctx.conditions.set('Ready', true, 'AsExpected');
  };
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile, ...options }));
  return databases;
}

async function expectOneDatabase(box, databases) {
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
  await box.expectSeen('w').toBe('db-1');
  expect(databases).toHaveLength(1);
}

test('an id outlives a throw', async () => {
  const box = await sandbox();
  let runs = 0;
  const databases = await provisioning(box, () => ++runs < 4 && Promise.reject(new Error('no')));
  await expectOneDatabase(box, databases);
});

test('an id outlives a read that has not synced', async () => {
  const box = await sandbox();
  await expectOneDatabase(box, await provisioning(box, (ctx) => ctx.get(Colours, 'paint')));
});

test('an id outlives a server that refuses to save it', async () => {
  const box = await sandbox();
  box.proxy.answer({ path: '/widgets/w/status' }, { status: 503 }, { times: 5 });
  await expectOneDatabase(box, await provisioning(box, () => {}));
});

test('an id that arrives after the deadline is kept', async () => {
  const box = await sandbox();
  const slow = gate();
  const databases = [];
  await box.create(Widget, 'w');
  const reconcile = async ({ status }, ctx) => {
    status.seen ??= await slow.opened.then(() => `db-${databases.push('made')}`);
    ctx.conditions.set('Ready', true, 'AsExpected');
  };
  await box.start(controller(Widget, { conditions: ['Ready'], timeoutMs: 1000, reconcile }));
  await box.expectWidget('w').toHaveCondition('Ready', { reason: 'ReconcileTimeout' });
  slow.open();
  await expectOneDatabase(box, databases);
});

test('a record that could not be saved is stored before the action that it must precede', async () => {
  const box = await sandbox();
  box.proxy.answer({ path: '/widgets/w/status' }, { status: 503 }, { times: 2 });
  await box.create(Widget, 'w');
  const reconcile = async ({ status, metadata: { name, namespace } }, ctx) => {
    if (!status.seen) await ((status.seen = 'about to act'), ctx.save());
    await ctx.apply(manifest(ConfigMap, { metadata: { name, namespace } }));
  };
  await box.start(controller(Widget, { reconcile }));
  const landed = () => box.writes().filter(({ status }) => status < 300);
  await expect.poll(() => landed().length).toBeGreaterThan(1);
  expect(landed()[0].body).toContain('about to act');
});

test('what was kept holds up no write of a run that has seen its own save fail', async () => {
  const box = await sandbox();
  box.proxy.answer({ path: '/widgets/w/status' }, { status: 503 });
  await box.create(Widget, 'w');
  let runs = 0;
  const reconcile = async ({ status, metadata: { name } }, ctx) => {
    status.seen = 'never stored';
    await ctx.save().catch(() => {});
    if (++runs > 1) await ctx.apply(manifest(ConfigMap, { metadata: { name } }));
  };
  await box.start(controller(Widget, { reconcile }));
  await expect.poll(() => box.writes().filter(({ status }) => status < 300)).not.toHaveLength(0);
});

test("what was kept does not overwrite another writer's newer value", async () => {
  const box = await sandbox();
  const down = box.proxy.answer({ path: '/widgets/w/status' }, { status: 503 });
  await provisioning(box, () => {});
  await expect.poll(() => down.hits.length).toBeGreaterThan(1);
  await box.patch(Widget, 'w', { status: { seen: 'theirs' } }, 'status');
  down.clear();
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
  await box.expectSeen('w').toBe('theirs');
});

test('a field that the server refuses does not take the id with it', async () => {
  const box = await sandbox();
  const Database = defineKind({
    ...Widget,
    kind: 'Database',
    plural: 'databases',
    spec: z.object({}),
    status: z.object({ conditions, id: z.string(), note: z.string().max(5) }),
  });
  await cluster.installCrds(Database.definition.crd());
  await box.create(Database, 'd');
  const reconcile = ({ status }) => void Object.assign(status, { id: 'db-1', note: 'too long' });
  await box.start(controller(Database, { conditions: ['Ready'], reconcile }));
  await expect.poll(() => box.get(Database, 'd')).toMatchObject({ status: { id: 'db-1' } });
  expect(await box.get(Database, 'd')).toHaveCondition('Ready', { message: /status\.note/ });
});

test.for([
  ['a promise', Promise.resolve('db-1')],
  ['a rounded integer', 2 ** 60],
])('%s in status keeps neither the id nor the failure from being saved', async ([, note]) => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const reconcile = ({ status }) => void Object.assign(status, { seen: 'db-1', note });
  await box.start(controller(Widget, { conditions: ['Ready'], reconcile }));
  await box.expectWidget('w').toHaveCondition('Ready', { reason: 'ReconcileFailed' });
  await box.expectSeen('w').toBe('db-1');
});

test('a condition that the server refuses keeps neither the id nor the failure from being saved', async () => {
  const box = await sandbox();
  const misspelt = (ctx) => ctx.conditions.set('Made', 'true', 'AsExpected');
  const databases = await provisioning(box, misspelt, { conditions: ['Ready', 'Made'] });
  await box.expectWidget('w').toHaveCondition('Ready', { message: /status\.conditions/ });
  await box.expectSeen('w').toBe('db-1');
  expect(databases).toHaveLength(1);
});

test('what a run adds to a kept list goes with its premise, and the list stays', async () => {
  const box = await sandbox();
  const Fleet = defineKind({
    ...Widget,
    kind: 'Fleet',
    plural: 'fleets',
    spec: z.object({}),
    status: z.object({ conditions, ids: z.array(z.string()) }),
  });
  await cluster.installCrds(Fleet.definition.crd());
  await box.create(Fleet, 'f');
  const reconcile = async ({ status }, ctx) => {
    status.ids ??= ['made'];
    ctx.get(Colours, 'paint');
    status.ids.push('unconfirmed');
    await ctx.save({ given: [ctx.premise('it is confirmed', () => false)] });
  };
  await box.start(controller(Fleet, { conditions: ['Ready'], reconcile }));
  await expect.poll(() => box.get(Fleet, 'f')).toHaveCondition('Ready', { reason: 'Unconfirmed' });
  expect((await box.get(Fleet, 'f')).status.ids).toEqual(['made']);
});
