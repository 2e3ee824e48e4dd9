import { expect, test } from 'vitest';
import { controller, getCondition } from '../../src/index.ts';
import { sandbox, Widget } from '../support/widgets.ts';

test('a failure keeps a condition that the same run has saved, if keepsCondition says so', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      conditions: ['Complete', 'Ready'],
      keepsCondition: (type, { status }) =>
        type === 'Complete' && getCondition(status?.conditions, type)?.status === 'True',
      async reconcile(_, ctx) {
        ctx.saveOnlyIf(ctx.premise('the work is done', () => true));
        ctx.conditions.set('Complete', true, 'Done');
        await ctx.save();
        throw new Error('A later step failed');
      },
    }),
  );
  await box.expectWidget('w').toHaveCondition('Ready', { reason: 'ReconcileFailed' });
  const said = box
    .writes()
    .flatMap(({ body }) => getCondition(JSON.parse(body).status?.conditions, 'Complete') ?? []);
  expect(new Set(said.map(({ status }) => status))).toEqual(new Set(['True']));
});
