import {
  conditions,
  controller,
  defineKind,
  manifest,
  objectName,
  observedGeneration,
  operator,
  view,
} from '@deckhands/kit';
import { ConfigMap } from '@deckhands/kit/kinds';
import * as z from 'zod';

export const Merge = defineKind({
  group: 'example.com',
  version: 'v1',
  kind: 'Merge',
  scope: 'Namespaced',
  spec: z.object({
    sources: z.array(objectName).min(1).max(16).describe('ConfigMaps to merge. Later ones win.'),
  }),
  status: z.object({ conditions, observedGeneration }),
});

// The reconciler sees only this of a ConfigMap, so only a change to it causes a run.
const Sources = view(ConfigMap, ({ data }) => ({ data }));

const merges = controller(Merge, {
  conditions: ['Ready'],
  reads: [Sources],
  owns: [ConfigMap],
  plannable: true,
  async reconcile({ metadata, spec }, ctx) {
    const data: Record<string, string> = {};
    for (const sourceName of spec.sources) {
      const source = ctx.get(Sources, sourceName);
      if (!source) {
        return ctx.conditions.set('Ready', false, 'SourceNotFound', `${sourceName} is missing`);
      }
      Object.assign(data, source.data);
    }
    const merged = manifest(ConfigMap, { metadata: { name: `${metadata.name}-merged` }, data });
    await ctx.apply(merged, { because: 'every source exists' });
    ctx.conditions.set('Ready', true, 'AsExpected');
  },
});

export const merger = operator({ name: 'merger', controllers: [merges] });
