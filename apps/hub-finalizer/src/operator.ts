import { operator } from '@deckhands/kit';
import pkg from '../package.json' with { type: 'json' };
import { OPERATOR_NAME } from './api/guard.ts';
import { canUninstall } from './commands/can-uninstall.ts';
import { releaseTargets } from './commands/release.ts';
import { why } from './commands/why.ts';
import { guards } from './controller.ts';

/** The hub-finalizer operator. */
export const hubFinalizer = operator({
  name: OPERATOR_NAME,
  version: pkg.version,
  description: pkg.description,
  controllers: [guards],
  commands: { why, 'can-uninstall': canUninstall },
  release: releaseTargets,
});
