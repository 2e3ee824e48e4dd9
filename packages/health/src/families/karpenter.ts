import { degraded, down, notYet } from '../fault.ts';
import { all, each, first, needs, when, type Family } from '../vocabulary.ts';

/** Karpenter and its providers' node classes. Drift and consolidation are routine. */
export const karpenter: Family = {
  groups: ['karpenter.sh', 'karpenter.k8s.aws', 'karpenter.azure.com'],
  kinds: {
    NodeClaim: first(
      when(/^(?:Launched|Registered|Initialized)$/, 'False', down),
      needs('Ready', { Unknown: notYet }),
    ),
    NodePool: all(needs('Ready'), when('NodeRegistrationHealthy', 'False', degraded)),
    ...each('EC2NodeClass AKSNodeClass', needs('Ready')),
  },
};
