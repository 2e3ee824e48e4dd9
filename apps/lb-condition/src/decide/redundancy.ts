// How many API servers are healthy, beside how many should be.
import { listed } from '@deckhands/kit';
import { compareText } from '@deckhands/kit/internal';
import type { Target } from '../observe/aws/model.ts';
import { isInstance } from '../observe/aws/targets.ts';
import type { ControlPlane, Machine } from '../observe/control-plane.ts';

/** A rollout that takes longer over one Machine is stuck, and no longer routine. */
const REPLACEMENT_MS = 20 * 60_000;
const MAX_NAMED = 10;

/** The counts of one load balancer's API targets. */
export interface TargetCounts {
  readonly healthy: number;
  readonly registered: number;
  /** Redundancy is lost while fewer than this are healthy. */
  readonly wanted: number;
}

export interface Redundancy extends TargetCounts {
  /** Sentences that name those which should be healthy and are not. */
  readonly faults: readonly string[];
  readonly lacksZone: boolean;
  /** When a rollout's excuse runs out. */
  readonly recheckAt: number | undefined;
}

type Member = Pick<Target, 'id' | 'zone'>;

export function judgeRedundancy(
  targets: readonly Target[],
  { machines, desiredReplicas, isRollingOut }: ControlPlane,
  now: Date,
): Redundancy {
  const inTransit = machines.filter((each) => isRollingOut && excusedUntil(each) > now.getTime());
  const isStaying = (each: Machine): boolean =>
    !each.metadata.deletionTimestamp && !inTransit.includes(each);
  const machineOf = (id: string): Machine | undefined =>
    machines.find((each) => each.instance === id);

  const registered = targets.filter(({ state }) => state !== 'leaving');
  const healthy = registered.filter(({ state }) => state === 'healthy').length;
  const unhealthy = registered.flatMap(({ id, state, zone }): Member[] => {
    const machine = machineOf(id);
    const isFault = state === 'unhealthy' && (!machine || isStaying(machine));
    return isFault ? [{ id, zone: zone ?? machine?.zone }] : [];
  });
  // A target that is an address cannot be matched with its Machine.
  const matchable = targets.every(({ id }) => isInstance(id)) ? machines.filter(isStaying) : [];
  const unregistered = matchable
    .flatMap(({ instance: id, zone }): Member[] => (id ? [{ id, zone }] : []))
    .filter(({ id }) => !registered.some((target) => target.id === id))
    .toSorted((a, b) => compareText(a.id, b.id));

  const members = healthy + unhealthy.length + unregistered.length;
  return {
    healthy,
    registered: registered.length,
    wanted: wantedOf(members, desiredReplicas, inTransit.length > 0),
    faults: [...naming('Unhealthy', unhealthy), ...naming('Not registered', unregistered)],
    lacksZone: unhealthy.some(({ zone }) => !zone),
    recheckAt: inTransit.length > 0 ? Math.min(...inTransit.map(excusedUntil)) : undefined,
  };
}

/** For a Machine that is coming or going. */
function excusedUntil({ metadata, createdAt, hasJoined }: Machine): number {
  const since = metadata.deletionTimestamp ?? (hasJoined ? undefined : createdAt);
  return since ? Date.parse(since) + REPLACEMENT_MS : 0;
}

function wantedOf(members: number, desired: number | undefined, isReplacingOne: boolean): number {
  // Control planes have odd sizes, so a fourth or sixth member is a rollout's extra one.
  if (desired === undefined) return members > 2 && members % 2 === 0 ? members - 1 : members;
  // A rollout without a surge takes one away first.
  return isReplacingOne && members < desired ? desired - 1 : desired;
}

function naming(fault: string, members: readonly Member[]): string[] {
  const names = members.map(({ id, zone }) => (zone ? `${id} in ${zone}` : id));
  return names.length > 0 ? [`${fault}: ${listed(names, MAX_NAMED)}`] : [];
}
