import {
  duration,
  durationBetween,
  integerBetween,
  namespaceName,
  operator,
  parseDuration,
} from '@deckhands/kit';
import pkg from '../package.json' with { type: 'json' };
import { Shared } from './act/shared.ts';
import { LEASE_NAMESPACE } from './commands/flags.ts';
import { plan } from './commands/plan.ts';
import { release } from './commands/release.ts';
import { checksController } from './controller/checks.ts';
import { nodeActions } from './controller/node-actions.ts';
import { recordsController } from './controller/records.ts';
import { Journals } from './report/journal.ts';

/** The whole operator. */
export const remediationWatcher = operator({
  name: 'remediation-watcher',
  version: pkg.version,
  description: pkg.description,
  wholeCluster: true,
  flags: {
    'lease-namespace': LEASE_NAMESPACE,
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
    'keep-records': {
      value: 'N',
      schema: integerBetween(0, 10_000).default(1000),
      description: 'How many records of ended incidents to keep.',
    },
    'keep-records-for': {
      value: 'DURATION',
      schema: durationBetween('1m', '8760h').prefault('720h'),
      description: 'How long to keep a record after its incident has ended.',
    },
  },
  controllers({ flags }) {
    const journals = new Journals();
    const shared = new Shared({
      leaseNamespace: flags['lease-namespace'],
      nhcNamespace: flags['nhc-namespace'],
      serverTimeoutMs: flags['server-request-timeout'],
    });
    const retention = { count: flags['keep-records'], ageMs: flags['keep-records-for'] };
    return [
      checksController(shared, journals),
      nodeActions,
      recordsController(journals, retention),
    ];
  },
  commands: { plan },
  release,
});
