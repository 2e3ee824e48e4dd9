// A whole operator, which the command-line tests bundle and run as a process.
import * as z from 'zod';
import { ConfigMap, Secret } from '../../src/api/kinds/index.ts';
import {
  conditions,
  controller,
  defineKind,
  manifest,
  observedGeneration,
  operator,
  view,
} from '../../src/index.ts';

const Backup = defineKind({
  group: 'backups.example.com',
  version: 'v1',
  kind: 'Backup',
  scope: 'Namespaced',
  spec: z.object({ settings: z.string(), mode: z.enum(['on', 'off']).default('on') }),
  status: z.object({ conditions, observedGeneration }),
});

const Settings = view(ConfigMap, ({ data }) => ({ key: data?.key ?? '' }));

const backups = controller(Backup, {
  conditions: ['Ready'],
  reads: [Settings],
  owns: [Secret],
  plannable: true,
  async reconcile({ metadata: { name, namespace }, spec }, ctx) {
    const settings = ctx.get(Settings, spec.settings);
    if (!settings) throw new Error(`There is no ${spec.settings}`);
    const secret = manifest(Secret, {
      metadata: { name, namespace },
      stringData: { key: settings.key },
    });
    await ctx.apply(secret, { because: 'the job needs its key' });
    ctx.explain(`Uses ${spec.settings}`);
    ctx.event({ reason: 'Prepared', message: 'The key is in place', standing: true });
    ctx.conditions.set('Ready', true, 'AsExpected');
  },
  finalize: () => 'done',
});

export const program = operator({
  name: 'backups',
  version: '1.2.3',
  description: 'Backs things up.',
  controllers: [backups],
});
