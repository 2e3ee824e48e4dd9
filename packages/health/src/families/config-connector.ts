import { undecided } from '../fault.ts';
import { each, errorIn, first, flag, needs, type Family } from '../vocabulary.ts';

/** Google Cloud's Config Connector. */
export const configConnector: Family = {
  groups: ['*.cnrm.cloud.google.com'],
  kinds: each('ConfigConnector ConfigConnectorContext', first(errorIn('errors'), flag('healthy'))),
  otherwise: needs('Ready', { Updating: undecided, DependencyNotReady: undecided }),
  isSuspended: (it) => it.text('spec.actuationMode') === 'Paused',
};
