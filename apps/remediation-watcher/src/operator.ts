import { duration, namespaceName, operator, parse, parseDuration } from '@deckhands/kit';
import pkg from '../package.json' with { type: 'json' };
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
      description: 'Where node leases are. Default: $LEASE_NAMESPACE, or medik8s-leases.',
    },
    'nhc-namespace': {
      value: 'NAME',
      description: "Stands down only for NHC's leader Lease in this namespace. Default: in any.",
    },
    'server-request-timeout': {
      value: 'DURATION',
      description: "How long an unanswered create may still land. Default: 60s, the API server's.",
    },
  },
  controllers({ flags }) {
    const leases = flags['lease-namespace'] ?? (process.env.LEASE_NAMESPACE || 'medik8s-leases');
    const timeout = flags['server-request-timeout'] ?? '60s';
    return [
      checksController({
        leaseNamespace: parse(namespaceName, leases, '--lease-namespace'),
        nhcNamespace: parse(namespaceName.optional(), flags['nhc-namespace'], '--nhc-namespace'),
        longestRequestMs: parseDuration(parse(duration, timeout, '--server-request-timeout')),
      }),
    ];
  },
});
