// The API servers behind a load balancer.
import { compareText } from '@deckhands/kit/internal';
import { PollFailure } from '../failure.ts';
import type { BlindSpots } from './blind-spots.ts';
import { allInOrder } from './calls.ts';
import type { Inventory } from './inventory.ts';
import type { ElbResource, Found, LoadBalancer, Target, TargetGroup } from './model.ts';

const API_SERVER_PORT = 6443;
/** Far more than a control plane has, and within the 200 values that an EC2 filter takes. */
const MAX_ZONES_ASKED = 100;

/** `undefined` means that AWS, when asked about its instances, said that it has gone. */
export async function withTargets(
  inventory: Inventory,
  balancer: LoadBalancer,
  endpointPort: number | undefined,
  blind: BlindSpots,
): Promise<Found | undefined> {
  let pools: readonly ElbResource[] = [balancer];
  if (balancer.api === 'v2') {
    const groups = await inventory.targetGroups();
    const attached = groups.filter(({ loadBalancers }) => loadBalancers.includes(balancer.id));
    pools = apiTargetGroups(attached, endpointPort);
  }
  if (pools.length === 0) return balancer;
  const answers = await allInOrder(pools.map((pool) => inventory.targetsOf(pool)));
  if (balancer.api === 'classic' && answers.includes(undefined)) return undefined;

  const targets = distinct(answers.flatMap((answer) => answer ?? []));
  const ailing = targets.filter(({ id, state }) => state === 'unhealthy' && isInstance(id));
  const asked = inventory.zonesOf(ailing.slice(0, MAX_ZONES_ASKED).map(({ id }) => id));
  // EC2 may well be failing when instances are, and that must not hide their health.
  const zones = await blind.tolerate('zones', asked, PollFailure);
  return {
    ...balancer,
    targets: targets.map((each) => ({ ...each, zone: each.zone ?? zones?.get(each.id) })),
  };
}

export function isInstance(targetId: string): boolean {
  return targetId.startsWith('i-');
}

/** Which of a load balancer's target groups hold API servers. A healthy other one proves nothing. */
export function apiTargetGroups<Group extends Pick<TargetGroup, 'name' | 'port'>>(
  groups: readonly Group[],
  endpointPort: number | undefined,
): readonly Group[] {
  const guesses = [
    groups.filter(({ name }) => name.startsWith('apiserver-target-')),
    groups.filter(({ port }) => port === API_SERVER_PORT),
    groups.filter(({ port }) => port === endpointPort),
    groups.filter(({ name }) => groups.length === 1 && !name.startsWith('additional-listener-')),
  ];
  return guesses.find((guess) => guess.length > 0) ?? [];
}

/** An instance that is in several groups, or on several ports, is one API server. */
function distinct(targets: readonly Target[]): Target[] {
  const byId = new Map<string, Target>();
  for (const target of targets.toSorted(
    (a, b) => compareText(a.id, b.id) || compareText(a.state, b.state),
  )) {
    // `healthy` sorts first.
    if (!byId.has(target.id)) byId.set(target.id, target);
  }
  return [...byId.values()];
}
