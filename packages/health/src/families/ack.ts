import { degraded, down, notYet } from '../fault.ts';
import { all, each, first, given, needs, wants, when, type Family } from '../vocabulary.ts';

/** AWS Controllers for Kubernetes. */
export const ack: Family = {
  groups: ['services.k8s.aws', '*.services.k8s.aws'],
  kinds: {
    AdoptedResource: needs('ACK.Adopted'),
    ...each('FieldExport IAMRoleSelector', when(/^ACK\.(?:Terminal|Recoverable)$/, 'True', down)),
  },
  otherwise: first(
    when('ACK.Terminal', 'True', down),
    when('ACK.Recoverable', 'True', degraded),
    given(
      (it) => it.condition('Ready') !== undefined,
      all(needs('Ready'), wants('ACK.ResourceSynced')),
      needs('ACK.ResourceSynced', { False: notYet }),
    ),
  ),
};
