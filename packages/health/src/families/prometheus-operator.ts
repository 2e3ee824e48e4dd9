import { degraded } from '../fault.ts';
import { all, each, forEach, needs, wants, type Family } from '../vocabulary.ts';

/** Prometheus Operator. Its Available has a third status, Degraded, for when some pods are ready. */
export const prometheusOperator: Family = {
  groups: ['monitoring.coreos.com'],
  kinds: {
    ...each(
      'Prometheus PrometheusAgent Alertmanager ThanosRuler',
      all(needs('Available', { Degraded: degraded }), wants('Reconciled', { False: degraded })),
    ),
    ...each(
      'ServiceMonitor PodMonitor Probe PrometheusRule ScrapeConfig AlertmanagerConfig',
      forEach('bindings', wants('Accepted')),
    ),
  },
};
