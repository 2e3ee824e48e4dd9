import { operator } from '@deckhands/kit';
import pkg from '../package.json' with { type: 'json' };
import { AWSCluster, AWSManagedControlPlane } from './api/kinds.ts';
import { sweep } from './commands/sweep.ts';
import { clusterController } from './controller.ts';
import { flags } from './flags.ts';
import { awsSources } from './observe/aws/sources.ts';

/** The lb-condition operator. */
export const lbCondition = operator({
  name: 'lb-condition',
  version: pkg.version,
  description: pkg.description,
  flags,
  commands: { sweep },
  controllers({ flags: settings }) {
    // The two share their sessions, rounds and request limits.
    const aws = awsSources(settings);
    return [AWSCluster, AWSManagedControlPlane].map((kind) =>
      clusterController(kind, aws, settings),
    );
  },
});
