import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ConfigMap } from '../../src/api/kinds/index.ts';
import { ApiError, controller, generationChanged, index } from '../../src/index.ts';
import { pause } from '../../src/internal.ts';
import { admin, Colours, sandbox, Widget } from '../support/widgets.ts';

const NAMES = ['a', 'b', 'c', 'd'];
const COLOURS = ['red', 'green', 'blue'];
const ByColour = index(Colours, ({ colour }) => [colour]);

const name = fc.constantFrom(...NAMES);
const step = fc.record({
  action: fc.constantFrom(
    'create',
    'create',
    'paint',
    'paint',
    'label',
    'remove',
    'repoint',
    'repoint',
    'reset',
    'expire',
  ),
  name,
  other: name,
  colour: fc.constantFrom(...COLOURS),
  delay: fc.nat(8),
});

const summary = (byName, bySelector, byIndex) =>
  JSON.stringify([
    byName,
    ...[bySelector, byIndex].map((found) => found.map(({ metadata }) => metadata.name)),
  ]);

test.each([1, 2, 3])(
  'after any interleaving, every reconciler has last run on the final state (seed %i)',
  async (seed) => {
    const box = await sandbox();
    const { namespace } = box;
    const steps = fc.sample(step, { seed, numRuns: 120 });
    let runs = 0;
    await Promise.all(NAMES.map((each) => box.create(Widget, each, { spec: { uses: each } })));
    await box.start(
      controller(Widget, {
        when: generationChanged,
        async reconcile(widget, ctx) {
          const dawdle = () => pause(steps[runs++ % steps.length].delay);
          const byName = ctx.get(Colours, widget.spec.uses)?.colour;
          await dawdle();
          const bySelector = ctx.list(Colours, {
            namespace,
            selector: { matchLabels: { for: widget.spec.uses } },
          });
          await dawdle();
          widget.status.seen = summary(
            byName,
            bySelector,
            ctx.lookup(ByColour, byName ?? 'red', { namespace }),
          );
          // Reconcilers are writers too, of what the others read.
          const [first] = bySelector;
          if (first?.colour === 'green')
            await ctx.edit(first, (draft) => (draft.data.colour = 'blue'));
        },
      }),
      { concurrency: 3 },
    );

    const actions = {
      create: (it) => box.create(ConfigMap, it.name, { data: { colour: it.colour } }),
      paint: (it) => box.patch(ConfigMap, it.name, { data: { colour: it.colour } }),
      label: (it) => box.patch(ConfigMap, it.name, { metadata: { labels: { for: it.other } } }),
      remove: (it) => box.remove(ConfigMap, it.name),
      repoint: (it) => box.patch(Widget, it.name, { spec: { uses: it.other } }),
      reset: async (it) => it.delay < 2 && box.proxy.resetConnections(),
      expire: async (it) => it.delay < 2 && box.proxy.expireWatches({}, { times: 1 }),
    };
    const staleWidgets = async () => {
      const [{ items: maps }, { items: widgets }] = await Promise.all(
        [ConfigMap, Widget].map((kind) => admin.list(kind, { namespace })),
      );
      return widgets.filter(({ spec: { uses }, status }) => {
        const byName = maps.find(({ metadata }) => metadata.name === uses)?.data.colour;
        const bySelector = maps.filter(({ metadata }) => metadata.labels?.for === uses);
        return (
          status.seen !==
          summary(
            byName,
            bySelector,
            maps.filter(({ data }) => data.colour === (byName ?? 'red')),
          )
        );
      });
    };
    // A later change would hide a missed one, so the state is final every few steps.
    for (let start = 0; start < steps.length; start += 8) {
      for (const it of steps.slice(start, start + 8)) {
        await actions[it.action](it).catch((error) => {
          if (!(error instanceof ApiError && [404, 409].includes(error.code))) throw error;
        });
      }
      await expect.poll(staleWidgets).toEqual([]);
    }
    expect(runs).toBeGreaterThan(NAMES.length);
  },
);
