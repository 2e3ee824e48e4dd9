import { duration, namespaceName, operator, parseDuration } from '@deckhands/kit';
import pkg from '../package.json' with { type: 'json' };
import { Shared } from './act/shared.ts';
import { checksController } from './controller.ts';

/** The whole operator. */
export const remediationWatcher = operator({
  name: 'remediation-watcher',
  version: pkg.version,
  description: pkg.description,
  wholeCluster: true,
  flags: {
    'lease-namespace': {
      value: 'NAME',
      schema: namespaceName.prefault(() => process.env.LEASE_NAMESPACE || 'medik8s-leases'),
      description: 'Where node leases are. $LEASE_NAMESPACE sets its default.',
    },
    'nhc-namespace': {
      value: 'NAME',
      schema: namespaceName,
      description: 'Where NHC would run. Default: where its webhook or ClusterRoleBinding says.',
    },
    'server-request-timeout': {
      value: 'DURATION',
      schema: duration.transform(parseDuration).prefault('60s'),
      description:
        "How long an unanswered create may still land: the API server's request timeout.",
    },
  },
  controllers: ({ flags }) => [
    checksController(
      new Shared({
        leaseNamespace: flags['lease-namespace'],
        nhcNamespace: flags['nhc-namespace'],
        serverTimeoutMs: flags['server-request-timeout'],
      }),
    ),
  ],
});
