import { degraded, down, underway, well } from '../fault.ts';
import {
  all,
  each,
  faultIf,
  first,
  has,
  needs,
  phase,
  when,
  type Family,
  type Rule,
} from '../vocabulary.ts';

/** A certificate stays Ready until it expires, however often its renewal fails. */
const renewal: Rule = (it) => {
  const issuing = it.condition('Issuing');
  const hasFailed =
    it.count('failedIssuanceAttempts') > 0 ||
    has('status.lastFailureTime')(it) ||
    (issuing?.status === 'False' && issuing.reason === 'Failed');
  if (!hasFailed) return faultIf(issuing, 'True', underway);
  return degraded(
    'IssuanceFailing',
    issuing?.status === 'False' ? issuing.message : 'its last issuance failed',
  );
};

/** cert-manager. */
export const certManager: Family = {
  groups: ['cert-manager.io', 'acme.cert-manager.io'],
  kinds: {
    Certificate: all(needs('Ready'), renewal),
    CertificateRequest: first(
      when(/^(?:Denied|InvalidRequest)$/, 'True', down),
      needs('Ready', { Pending: underway }),
    ),
    ...each('Issuer ClusterIssuer', needs('Ready')),
    ...each(
      'Order Challenge',
      phase('state', {
        valid: well,
        ...each('pending processing ready', underway),
        ...each('invalid expired errored', down),
      }),
    ),
  },
};
