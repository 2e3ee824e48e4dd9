// The verdicts on a cluster that is being deleted.
import { AS_EXPECTED, listed } from '@deckhands/kit';
import type { Evidence } from './evidence.ts';
import { no, unknown, yes, type Verdict } from './verdict.ts';

/** The API load balancers may still exist. */
export const DELETING: Verdict = no('Deleting', 'Info');
/** AWS has confirmed that they do not. It is CAPA's own wording, so CAPA's needs no rewriting. */
export const DELETED: Verdict = no('Deleted', 'Info');

const MAX_NAMED = 20;

/** How far a deletion has come. */
interface Teardown {
  /** For `LoadBalancerHealthy` and `LoadBalancerReady`, which are about API load balancers alone. */
  readonly api: Verdict;
  readonly released: Verdict;
  /** Whether more is left than the API load balancers, which are the usual thing to wait for. */
  readonly hasStrays: boolean;
}

/** Not-found proves a deletion only for what is on record. */
export function judgeTeardown({ findings, leftovers, record, place }: Evidence): Teardown {
  const existing = findings.flatMap(({ found }) => found ?? []);
  const unseen = findings.filter(({ expected }) => !record?.[expected.role]);
  const what = listed(unseen.map(({ expected }) => expected.name)) || 'The cluster';
  const doubt =
    record && unseen.length === 0
      ? undefined
      : unknown('NeverSeen', `${what} was never seen in ${place}, so may exist elsewhere`);
  const retained = listed(existing.filter(({ isOwned }) => !isOwned).map(({ name }) => name));
  const stays = retained && `Not owned by the cluster, so retained: ${retained}`;
  const names = leftovers.map(({ type, name }) => `${type} ${name}`);
  const left = `Still in ${place}: ${listed(names, MAX_NAMED)}`;

  return {
    api: existing.length > 0 ? { ...DELETING, message: stays } : (doubt ?? DELETED),
    released:
      leftovers.length > 0
        ? no('ResourcesRemain', 'Info', stays ? `${left}. ${stays}` : left)
        : (doubt ?? yes(stays ? 'Retained' : AS_EXPECTED, stays)),
    // Their own target groups go with them, so those count only once they have gone.
    hasStrays: leftovers.some(({ type, id }) =>
      type === 'load balancer'
        ? !existing.some((balancer) => balancer.id === id)
        : !existing.some(({ isOwned }) => isOwned),
    ),
  };
}
