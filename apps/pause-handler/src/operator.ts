import { operator } from '@deckhands/kit';
import pkg from '../package.json' with { type: 'json' };
import { ClusterPausePolicy, PausePolicy } from './api/policy.ts';
import { loadSwitches } from './api/switch-file.ts';
import { release } from './commands/release.ts';
import { policyController } from './controller.ts';

export const pauseHandler = operator({
  name: 'pause-handler',
  version: pkg.version,
  description: pkg.description,
  flags: {
    switches: { value: 'FILE', description: 'A YAML file with switches for more kinds.' },
    holds: { command: 'release', description: 'Have release also restore every held target.' },
  },
  async controllers({ flags }) {
    const switches = await loadSwitches(flags.switches);
    return [PausePolicy, ClusterPausePolicy].map((kind) => policyController(kind, switches));
  },
  async release(ctx) {
    await release(ctx, ctx.flags.holds ? await loadSwitches(ctx.flags.switches) : undefined);
  },
});
