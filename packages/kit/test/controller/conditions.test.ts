// No owned condition claims more than some run has found.
import { expect, test } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { controller } from '../../src/index.ts';
import { Colours, sandbox, Widget } from '../support/widgets.ts';

/** Starts with all well. `later` takes over once the size is 2, or a ConfigMap appears. */
async function wellUntil(later, options = {}) {
  const box = await sandbox();
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      ...options,
      conditions: ['Ready', 'DatabaseReady', 'Degraded'],
      reconcile({ spec }, ctx) {
        if (ctx.get(Colours, 'trouble') || spec.size === 2) return later(ctx);
        ctx.conditions.set('DatabaseReady', true, 'AsExpected');
        ctx.conditions.set('Degraded', false, 'AsExpected');
        ctx.conditions.set('Ready', true, 'AsExpected');
      },
    }),
  );
  await box.expectWidget('w').toHaveCondition('Ready', { status: true });
  const expectConditions = () =>
    expect.poll(async () => {
      const { status } = await box.get(Widget, 'w');
      return Object.fromEntries(
        status.conditions.map((it) => [it.type, `${it.status} ${it.reason}`]),
      );
    });
  return {
    ...box,
    expectConditions,
    newSpec: () => box.patch(Widget, 'w', { spec: { size: 2 } }),
    trouble: () => box.create(ConfigMap, 'trouble'),
  };
}

const databaseDown = (ctx) => ctx.conditions.set('DatabaseReady', false, 'Down');
const fail = () => Promise.reject(new Error('out of varnish'));

test('what an early return leaves unset does not pass for the new generation', async () => {
  const box = await wellUntil(databaseDown);
  await box.newSpec();
  await box.expectWidget('w').toMatchObject({ status: { observedGeneration: 2 } });
  await box.expectConditions().toEqual({
    DatabaseReady: 'False Down',
    Degraded: 'Unknown NotJudged',
    Ready: 'Unknown NotJudged',
  });
});

test('nor does a summary of it', async () => {
  const box = await wellUntil((ctx) =>
    ctx.conditions.summarize('Ready', { of: ['DatabaseReady'] }),
  );
  await box.newSpec();
  await box
    .expectWidget('w')
    .toHaveCondition('Ready', { status: 'Unknown', observedGeneration: 2 });
});

test('within a generation, Ready does not stay True beside a condition that has changed', async () => {
  const box = await wellUntil(databaseDown);
  await box.trouble();
  await box.expectConditions().toEqual({
    DatabaseReady: 'False Down',
    Degraded: 'False AsExpected',
    Ready: 'Unknown NotJudged',
  });
});

test('a run that finds nothing to do within a generation leaves its conditions', async () => {
  const box = await wellUntil(() => {});
  await box.trouble();
  await expect.poll(() => box.runsOf('w')).toBeGreaterThan(1);
  expect(box.writes()).toHaveLength(1);
});

test('after a failure, no condition keeps claiming health', async () => {
  const box = await wellUntil(fail);
  await box.trouble();
  await box.expectConditions().toEqual({
    DatabaseReady: 'Unknown ReconcileFailed',
    Degraded: 'Unknown ReconcileFailed',
    Ready: 'Unknown ReconcileFailed',
  });
});

test.for([
  ['a failure', fail, 'Unknown ReconcileFailed'],
  ['a new spec', () => {}, 'Unknown NotJudged'],
])('a condition that the controller keeps outlives %s', async ([, later, others]) => {
  const box = await wellUntil(later, { keepsCondition: (type) => type === 'DatabaseReady' });
  await box.newSpec();
  await box
    .expectConditions()
    .toEqual({ DatabaseReady: 'True AsExpected', Degraded: others, Ready: others });
});
