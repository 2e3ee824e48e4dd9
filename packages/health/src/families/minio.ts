import { degraded, down, underway, well, type Outcome } from '../fault.ts';
import { all, hint, phase, type Family } from '../vocabulary.ts';

/** Its state is a sentence, which is about work in hand or else about an error. */
const unsettled: Outcome = (reason, message) =>
  (/^(?:Provisioning|Waiting|Updating|Restarting)/.test(reason) ? underway : degraded)(
    reason,
    message,
  );

/** The MinIO operator. */
export const minIo: Family = {
  groups: ['minio.min.io'],
  kinds: {
    Tenant: all(
      phase('currentState', { Initialized: well }, unsettled),
      hint('healthStatus', { yellow: degraded, red: down }),
    ),
  },
};
