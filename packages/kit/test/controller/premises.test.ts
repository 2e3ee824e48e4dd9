import { expect, test } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { controller, manifest, operator, outcomeOf } from '../../src/index.ts';
import { Colours, gate, sandbox, Widget } from '../support/widgets.ts';

const THROTTLE = { status: 429, headers: { 'retry-after': '1' } };
const READ = { method: 'GET', path: '/configmaps/light' };

/** Each write that takes premises. None may land unless the light is green. */
const WRITES = {
  create: (ctx, given) => ctx.create(manifest(ConfigMap, { metadata: { name: 'new' } }), { given }),
  apply: (ctx, given) => ctx.apply(manifest(ConfigMap, { metadata: { name: 'new' } }), { given }),
  edit: (ctx, given, paint) => ctx.edit(paint, (draft) => (draft.data = { a: 'b' }), { given }),
  delete: (ctx, given, paint) => ctx.delete(paint, { given, owned: false }),
  save: (ctx, given, _, widget) => ((widget.status.seen = 'saved'), ctx.save({ given })),
};

const isGreen = (ctx) =>
  ctx.premise('the light is green', async (live) => {
    const { colour } = await live.get(Colours, 'light');
    return colour === 'green' || `it is ${colour}`;
  });

/** A Widget whose first run does `act`, once `go` is called. `outcome` is what came of it. */
async function junction(act) {
  const box = await sandbox();
  await box.create(ConfigMap, 'light', { data: { colour: 'green' } });
  const paint = await box.create(ConfigMap, 'paint');
  await box.create(Widget, 'w');
  const [started, ended] = [gate(), gate()];
  let runs = 0;
  const reconcile = async (widget, ctx) => {
    if (++runs > 1) return;
    await started.opened;
    ended.open(await outcomeOf(act(ctx, paint, widget)).catch((error) => ({ error })));
  };
  await box.start(controller(Widget, { reconcile }));
  return {
    ...box,
    go: started.open,
    outcome: ended.opened,
    runs: () => runs,
    turnRed: () => box.patch(ConfigMap, 'light', { data: { colour: 'red' } }),
    landed: () =>
      box.writes().filter(({ status, body }) => status < 300 && !body.includes('observedGen')),
  };
}

const confirmed =
  (verb) =>
  (ctx, ...rest) =>
    WRITES[verb](ctx, [isGreen(ctx)], ...rest);
const VERBS = Object.keys(WRITES);

test.for(VERBS)('%s is sent while its premise holds', async (verb) => {
  const box = await junction(confirmed(verb));
  box.go();
  expect(await box.outcome).toMatchObject({ outcome: 'sent' });
  expect(box.landed()).toHaveLength(1);
});

test.for(VERBS)('%s is refuted by the server, and the run is tried again', async (verb) => {
  const box = await junction(confirmed(verb));
  await box.turnRed();
  box.go();
  expect(await box.outcome).toMatchObject({
    outcome: 'refuted',
    premise: { description: 'the light is green' },
    message: 'Could not confirm that the light is green: it is red',
  });
  await expect.poll(() => box.runsOf('w')).toBeGreaterThan(0);
  await expect.poll(box.runs).toBeGreaterThan(1);
  expect(box.landed()).toEqual([]);
  expect((await box.get(Widget, 'w')).status.seen).toBeUndefined();
});

test('no write goes ahead on a slow read', async () => {
  const boxes = await Promise.all(VERBS.map((verb) => junction(confirmed(verb))));
  for (const box of boxes) box.proxy.holdReply(READ);
  for (const box of boxes) box.go();
  for (const box of boxes) {
    expect(await box.outcome).toMatchObject({
      outcome: 'expired',
      message: expect.stringMatching(/more than 5s/),
    });
    expect(box.landed()).toEqual([]);
  }
});

test('a throttled write is confirmed again, and not resent', async () => {
  const throttled = async (verb) => {
    const box = await junction(confirmed(verb));
    const hold = box.proxy.holdReply(READ, { times: 1 });
    box.proxy.answer(({ method }) => method !== 'GET', THROTTLE, { times: 1 });
    box.go();
    await expect.poll(() => hold.hits[0]?.status).toBe(200);
    await box.turnRed();
    hold.clear();
    expect(await box.outcome).toMatchObject({ outcome: 'refuted' });
    expect(box.writes()[0].status).toBe(429);
    expect(box.landed()).toEqual([]);
  };
  await Promise.all(VERBS.map(throttled));
});

test('a write that is throttled each time expires, and is not said to have maybe landed', async () => {
  const box = await junction(confirmed('create'));
  box.proxy.answer({ method: 'POST' }, THROTTLE);
  box.go();
  expect(await box.outcome).toMatchObject({
    outcome: 'expired',
    message: expect.stringMatching(/held up/),
  });
});

test('a premise is asked again after a slow step between its read and the write', async () => {
  const [hasRead, step] = [gate(), gate()];
  const box = await junction(async (ctx, paint) => {
    const premise = isGreen(ctx);
    hasRead.open(await premise.holds());
    await step.opened;
    // The pause is the case under test: the answer grows old meanwhile.
    await new Promise((resolve) => setTimeout(resolve, 600));
    return WRITES.delete(ctx, [premise], paint);
  });
  box.go();
  expect(await hasRead.opened).toBe(true);
  await box.turnRed();
  step.open();
  expect(await box.outcome).toMatchObject({ outcome: 'refuted' });
  expect(await box.get(ConfigMap, 'paint')).toBeDefined();
});

test('premises are read side by side, and writes share their answers', async () => {
  const box = await junction((ctx) => {
    const given = [ctx.unedited, isGreen(ctx)];
    const create = (name) => ctx.create(manifest(ConfigMap, { metadata: { name } }), { given });
    return Promise.all(['a', 'b', 'c'].map(create));
  });
  const reads = box.proxy.holdReply(
    ({ method, path }) => method === 'GET' && /\/(w|light)$/.test(path),
  );
  box.go();
  await expect.poll(() => reads.hits).toHaveLength(2);
  reads.clear();
  expect(await box.outcome).toMatchObject({ outcome: 'sent' });
  expect(box.proxy.matching(READ)).toHaveLength(1);
});

test('a write that changes nothing reads nothing', async () => {
  const box = await junction((ctx, paint) => ctx.edit(paint, () => {}, { given: [isGreen(ctx)] }));
  box.go();
  expect(await box.outcome).toMatchObject({ outcome: 'sent', value: { outcome: 'unchanged' } });
  expect(box.proxy.matching(READ)).toEqual([]);
});

test.for([
  ['a lost reply', (proxy) => proxy.loseReply({ method: 'POST' }), { outcome: 'unknown' }],
  ['a 503', (proxy) => proxy.answer({ method: 'POST' }, { status: 503 }), { outcome: 'unknown' }],
  ['a 403', (proxy) => proxy.answer({ method: 'POST' }, { status: 403 }), { error: { code: 403 } }],
  [
    'a failed read',
    (proxy) => proxy.answer(READ, { status: 403 }),
    { error: { name: 'Unavailable', reason: 'Forbidden' } },
  ],
])('only a write that was sent and not refused may have landed: %s', async ([, fault, result]) => {
  const box = await junction(confirmed('create'));
  fault(box.proxy);
  box.go();
  expect(await box.outcome).toMatchObject(result);
});

test('a refuted write that nobody catches is no success, and no finalizer goes without its premise', async () => {
  const box = await sandbox();
  await box.create(ConfigMap, 'light', { data: { colour: 'red' } });
  await box.create(Widget, 'w');
  await box.start(
    controller(Widget, {
      conditions: ['Ready'],
      async reconcile(_, ctx) {
        await WRITES.create(ctx, [isGreen(ctx)]);
        ctx.conditions.set('Ready', true, 'AsExpected');
      },
      finalize: (_, ctx) => (ctx.saveOnlyIf(isGreen(ctx)), 'done'),
    }),
  );
  await box
    .expectWidget('w')
    .toHaveCondition('Ready', { status: 'Unknown', reason: 'Unconfirmed' });
  await box.remove(Widget, 'w');
  await box.expectWidget('w').toHaveCondition('Ready', { message: /red/, observedGeneration: 2 });
  await box.patch(ConfigMap, 'light', { data: { colour: 'green' } });
  await box.expectWidget('w').toBeUndefined();
});

test('an effect runs only while its premise holds', async () => {
  const calls = [];
  const box = await junction(async (ctx) => {
    const effect = (name) =>
      ctx.effect(name, async () => calls.push(name), { given: [isGreen(ctx)] });
    expect(await effect('first')).toBe(1);
    await box.turnRed();
    return effect('second');
  });
  box.go();
  expect(await box.outcome).toMatchObject({ outcome: 'refuted' });
  expect(calls).toEqual(['first']);
});

test('plan records an effect, and runs no controller that may change things by itself', async () => {
  const box = await sandbox();
  await box.create(Widget, 'w');
  const calls = [];
  const controllers = [
    controller(Widget, { name: 'wild', reconcile: () => void calls.push('wild') }),
    controller(Widget, {
      plannable: true,
      async reconcile(_, ctx) {
        await ctx.effect('drop the database', async () => calls.push('tame'), { because: 'old' });
      },
    }),
  ];
  const widgets = operator({
    name: 'widgets',
    controllers,
    release: async () => void calls.push('release'),
  });
  const [skipped, planned] = await widgets.plan(box.settings);
  expect(skipped).toMatchObject({ skipped: true, error: expect.stringMatching(/wild.*plannable/) });
  expect(planned.writes[0]).toEqual({
    verb: 'effect',
    object: 'drop the database',
    because: 'old',
  });
  await expect(widgets.release({ ...box.settings, dryRun: true })).rejects.toThrow('plannable');
  expect(calls).toEqual([]);
});
