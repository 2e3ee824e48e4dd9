import { degraded, underway } from '../fault.ts';
import { valueAt } from '../subject.ts';
import { all, needs, wants, type Family } from '../vocabulary.ts';

/** RabbitMQ's cluster and topology operators. NoWarnings is advice. */
export const rabbitMq: Family = {
  groups: ['rabbitmq.com'],
  kinds: {
    RabbitmqCluster: all(
      needs('ClusterAvailable'),
      needs('AllReplicasReady', { False: degraded }),
      wants('ReconcileSuccess', { False: degraded, Unknown: underway }),
    ),
  },
  otherwise: needs('Ready'),
  isSuspended: (it) =>
    valueAt(it.at('metadata.labels'), 'rabbitmq.com/pauseReconciliation') === 'true',
};
