import { degraded, down } from '../fault.ts';
import { general } from '../general/index.ts';
import { each, first, ifReported, needs, when, type Family, type Rule } from '../vocabulary.ts';

/** Older controllers add a condition for each change, and leave the earlier ones True. */
const everyNamespace: Rule = (it) => {
  const latest = it.within({ conditions: it.list('status.conditions').slice(-1) });
  return first(
    when('NotReady', 'True', down),
    when('PartiallyReady', 'True', degraded),
    needs('Ready'),
  )(latest);
};

/** External Secrets. */
export const externalSecrets: Family = {
  groups: ['external-secrets.io', 'generators.external-secrets.io'],
  kinds: {
    ...each('ExternalSecret PushSecret SecretStore ClusterSecretStore', needs('Ready')),
    ...each('ClusterExternalSecret ClusterPushSecret', everyNamespace),
  },
  otherwise: ifReported(general),
};
