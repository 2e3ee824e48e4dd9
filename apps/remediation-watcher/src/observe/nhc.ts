// Whether Node HealthCheck (NHC) is running. Any tenant can make a Lease of its name, so that is not enough.
import { view, type Reads, type SeenOf } from '@deckhands/kit';
import { leaseExpiry } from '@deckhands/kit/internal';
import { ClusterRoleBinding, Lease, ValidatingWebhookConfiguration } from '@deckhands/kit/kinds';
import { NHC_BINDING, NHC_LEADER_LEASE, NHC_WEBHOOK } from '../api/names.ts';

/** The Leases that have the name of NHC's, in any namespace. */
export const NhcLeaders = view(
  Lease,
  (lease) => ({ holder: lease.spec?.holderIdentity, expiresAt: leaseExpiry(lease) }),
  { name: NHC_LEADER_LEASE },
);
type NhcLeader = SeenOf<typeof NhcLeaders>;

/** Webhook configurations, whether each holds NHC's webhook, and the namespace that serves it. */
export const Webhooks = view(ValidatingWebhookConfiguration, ({ webhooks = [] }) => {
  const webhook = webhooks.find(({ name }) => name === NHC_WEBHOOK);
  return { isNhc: webhook !== undefined, home: webhook?.clientConfig.service?.namespace };
});

const NhcBindings = view(
  ClusterRoleBinding,
  ({ subjects = [] }) => ({ homes: subjects.flatMap(({ namespace }) => namespace ?? []) }),
  { name: NHC_BINDING },
);

/** The live Leases that have the name of NHC's. */
export interface Nhc {
  /** The one that a real NHC holds. */
  readonly leader: NhcLeader | undefined;
  /** With no such leader, one that nothing ties to NHC. */
  readonly pretender: NhcLeader | undefined;
}

/**
 * Looks for NHC in `namespace`, or else wherever its webhook or its binding says that it runs, which
 * takes cluster-wide rights to write. Throws `Unavailable` if a Lease can be neither tied nor cleared.
 */
export function readNhc(reads: Reads, namespace: string | undefined): Nhc {
  const live = reads
    .list(NhcLeaders, { namespace })
    .filter(({ expiresAt }) => expiresAt > Date.now());
  const leader = live.find(({ metadata }) => namespace || isHomeOfNhc(reads, metadata.namespace));
  return { leader, pretender: leader ? undefined : live[0] };
}

function isHomeOfNhc(reads: Reads, namespace: string): boolean {
  return (
    reads.list(Webhooks).some(({ home }) => home === namespace) ||
    reads.list(NhcBindings).some(({ homes }) => homes.includes(namespace))
  );
}
