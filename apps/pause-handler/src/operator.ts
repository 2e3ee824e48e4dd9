import { operator } from '@deckhands/kit';
import pkg from '../package.json' with { type: 'json' };
import { ClusterPausePolicy, PausePolicy } from './api/policy.ts';
import { NAME } from './api/setter.ts';
import { loadSwitches } from './api/switch-file.ts';
import { list, SWITCHES_FLAG } from './commands/list.ts';
import { release } from './commands/release.ts';
import { policyController } from './controller.ts';
import { orphanMonitor } from './report/orphans.ts';

export const pauseHandler = operator({
  name: NAME,
  version: pkg.version,
  description: pkg.description,
  flags: {
    switches: SWITCHES_FLAG,
    holds: { command: 'release', description: 'Have release also restore every held target.' },
  },
  async controllers({ flags }) {
    const switches = await loadSwitches(flags.switches);
    return [PausePolicy, ClusterPausePolicy].map((kind) => policyController(kind, switches));
  },
  monitors: async ({ flags }) => [orphanMonitor(await loadSwitches(flags.switches))],
  commands: { list },
  async release(ctx) {
    await release(ctx, ctx.flags.holds ? await loadSwitches(ctx.flags.switches) : undefined);
  },
});
