// An operator whose controller and commands share one `observe` and one `decide`. No test installs its CRD.
import * as z from 'zod';
import { ConfigMap, Secret } from '../../src/api/kinds/index.ts';
import {
  command,
  conditions,
  controller,
  defineKind,
  durationBetween,
  objectName,
  operator,
  view,
} from '../../src/index.ts';

const Lamp = defineKind({
  group: 'lamps.example.com',
  version: 'v1',
  kind: 'Lamp',
  scope: 'Namespaced',
  spec: z.object({ switch: z.string(), litWhen: z.string().default('up') }),
  status: z.object({ conditions }),
});

const Switches = view(ConfigMap, ({ data }) => ({ position: data?.position }));

async function observe({ spec }, reads) {
  const fuse = await reads.live.get(Secret, 'blown-fuse');
  return { position: reads.get(Switches, spec.switch)?.position, hasPower: !fuse };
}

function decide({ spec }, { position, hasPower }) {
  if (position === undefined) return 'Unknown';
  return hasPower && position === spec.litWhen ? 'True' : 'False';
}

const lamps = controller(Lamp, {
  plannable: true,
  conditions: ['Ready'],
  async reconcile(lamp, ctx) {
    ctx.conditions.set('Ready', decide(lamp, await observe(lamp, ctx)), 'Looked');
  },
});

const check = command({
  description: 'Say whether a lamp would be lit.',
  flags: {
    filename: { value: 'FILE', short: 'f', repeatable: true, description: 'The lamp.' },
    wait: { value: 'TIME', schema: durationBetween('0s', '1h'), bare: '10m', description: 'Wait.' },
  },
  async run(ctx) {
    const [given] = await ctx.readObjects(ctx.flags.filename);
    const cluster = await ctx.connect();
    const lamp = ctx.asKind(Lamp, given, cluster.namespace);
    const { name, namespace } = lamp.metadata;
    const judge = async (reads) => {
      const observed = await observe(lamp, reads);
      ctx.progress(`The switch is ${observed.position}`);
      return { name, ...observed, lit: decide(lamp, observed) };
    };
    const wait = { timeoutMs: ctx.flags.wait ?? 0, until: ({ lit }) => lit === 'True' };
    const result = await cluster.observe(judge, { namespace, wait });
    return { ok: result.lit, result };
  },
  print: ({ name, lit, position }) => [
    {
      columns: ['NAME', 'LIT', 'SWITCH'],
      rows: [[name, { text: lit, tone: lit === 'True' ? 'good' : 'bad' }, position ?? '']],
    },
  ],
});

const show = command({
  description: 'Print the objects in files.',
  arguments: { files: { value: 'FILE', repeatable: true, description: 'What to read.' } },
  run: async (ctx) => ({ ok: true, result: await ctx.readObjects(ctx.arguments.files) }),
  print: (objects) => objects.map(({ metadata }) => ({ text: metadata.name, tone: 'good' })),
});

const served = command({
  description: 'Say whether the server has a resource.',
  arguments: { name: { value: 'NAME', schema: objectName.default('pods'), description: 'Which.' } },
  async run(ctx) {
    const { resources } = await (await ctx.connect()).raw('/api/v1');
    const result = resources.find(({ name }) => name === ctx.arguments.name)?.kind;
    return { ok: result !== undefined, result };
  },
  print: (kind) => [kind ?? 'None'],
});

export const program = operator({
  name: 'lamps',
  controllers: [lamps],
  commands: { check, show, served, plan: check },
});
