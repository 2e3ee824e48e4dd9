// The conditions of a cluster that is being deleted.
import { AS_EXPECTED, listed, type Condition } from '@deckhands/kit';
import { HEALTHY, isEks, READY, RELEASED, type AWSCluster } from '../api/kinds.ts';
import type { Resource } from '../observe/aws/model.ts';
import { hasCapaFinished, ownsReady } from '../observe/management.ts';
import type { Comparison, Pair } from './comparison.ts';
import {
  no,
  sentences,
  unknown,
  yes,
  type ConditionToSet,
  type ConditionValue,
} from './condition.ts';

/** The API load balancers may still exist. */
export const DELETING: ConditionValue = no('Deleting', 'Info');
/** AWS has confirmed that they do not. It is CAPA's own wording, so CAPA's needs no rewriting. */
const DELETED: ConditionValue = no('Deleted', 'Info');

const MAX_NAMED = 20;

/** How far a deletion has come. */
export interface Teardown {
  /** For `LoadBalancerHealthy` and `LoadBalancerReady`, which are about API load balancers alone. */
  readonly api: ConditionValue;
  readonly released: ConditionValue;
  /** Whether more is left than the API load balancers, which are the usual thing to wait for. */
  readonly hasOtherLeftovers: boolean;
  readonly place: string;
}

/** Whether a condition reports load balancers as deleted or released. */
export function saysGone(said: Condition | undefined): boolean {
  return said?.type === RELEASED ? said.status === 'True' : said?.reason === DELETED.reason;
}

/** Not-found proves a deletion only for what is on record. */
export function judgeTeardown(comparison: Comparison): Teardown {
  const { pairs, description, expected, record, place } = comparison;
  const { leftovers, blindSpots } = description;
  const existing = pairs.flatMap(({ found }) =>
    found && found.whose !== 'namesake' ? [found] : [],
  );
  const unseen = pairs.filter(
    (pair) => !record?.[pair.wanted.role] && !wasNeverMade(pair, expected.vpcId),
  );
  const what = listed(unseen.map(({ wanted }) => wanted.name)) || 'The cluster';
  const message = sentences(
    `${what} was never seen in ${place}, so may exist elsewhere`,
    ...blindSpots,
  );
  const isProven = pairs.length > 0 ? unseen.length === 0 : record !== undefined;
  const unproven = isProven ? undefined : unknown({ reason: 'NeverSeen', message });
  const retained = listed(
    existing.filter(({ whose }) => whose === 'brought').map(({ name }) => name),
  );
  const stays = retained && `Not owned by the cluster, so retained: ${retained}`;
  const left = `Still in ${place}: ${listed(leftovers.map(resourceText), MAX_NAMED)}`;

  return {
    api: existing.length > 0 ? { ...DELETING, message: stays } : (unproven ?? DELETED),
    released:
      leftovers.length > 0
        ? no('ResourcesRemain', 'Info', sentences(left, stays, ...blindSpots))
        : (unproven ?? yes(stays ? 'Retained' : AS_EXPECTED, sentences(stays, ...blindSpots))),
    // Their own target groups go with them, so those count only once they have gone.
    hasOtherLeftovers: leftovers
      .filter(({ isRoutine }) => !isRoutine)
      .some(({ type, id }) =>
        type === 'load balancer'
          ? !existing.some((balancer) => balancer.id === id)
          : !existing.some(({ whose }) => whose === 'owned'),
      ),
    place,
  };
}

/** EC2's resources are deleted by id, and their names only say where they came from. */
function resourceText({ type, id, name }: Resource): string {
  const isEc2s = type === 'security group' || type === 'network interface';
  return isEc2s ? `${type} ${id} (${name})` : `${type} ${name}`;
}

/** Its name is taken in another VPC, and nothing says that the cluster ever had one. */
function wasNeverMade({ found, hasExisted }: Pair, vpcId: string | undefined): boolean {
  return !hasExisted && Boolean(vpcId && found?.vpcId && found.vpcId !== vpcId);
}

/** CAPA often leaves its condition at `Deleting`, which may be mended once CAPA has finished. */
export function teardownConditions(awsCluster: AWSCluster, teardown: Teardown): ConditionToSet[] {
  const { api, released } = teardown;
  if (isEks(awsCluster)) return [{ type: RELEASED, ...released }];
  const writesReady = ownsReady(awsCluster) || (hasCapaFinished(awsCluster) && api === DELETED);
  const types = writesReady ? ([HEALTHY, READY] as const) : ([HEALTHY] as const);
  return [...types.map((type) => ({ type, ...api })), { type: RELEASED, ...released }];
}
