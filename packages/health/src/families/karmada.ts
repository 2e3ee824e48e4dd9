import { down, unclear } from '../fault.ts';
import { each, exists, first, forEach, hint, needs, type Family } from '../vocabulary.ts';

/** Karmada. */
export const karmada: Family = {
  groups: ['work.karmada.io', 'policy.karmada.io'],
  kinds: {
    ...each(
      'ResourceBinding ClusterResourceBinding',
      first(
        needs('Scheduled'),
        needs('FullyApplied'),
        forEach('aggregatedStatus', hint('health', { Unhealthy: down, Unknown: unclear })),
      ),
    ),
    ...each(
      'PropagationPolicy ClusterPropagationPolicy OverridePolicy ClusterOverridePolicy',
      exists,
    ),
  },
  observedGeneration: (it) => it.at('status.schedulerObservedGeneration'),
};
