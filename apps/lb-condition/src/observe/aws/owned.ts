// What a deleted cluster still has in AWS.
import { compareText, jsonEqual } from '@deckhands/kit/internal';
import type { BlindSpots } from './blind-spots.ts';
import { allInOrder } from './calls.ts';
import type { Inventory } from './inventory.ts';
import { mismatchOf } from './mismatch.ts';
import type { AwsQuery, Description, ElbResource, Found, Leftover, LoadBalancer } from './model.ts';
import type {
  Named,
  NetworkInterface,
  Ownership,
  Resource,
  SecurityGroup,
  Traits,
} from './model.ts';
import { capaRoleIn, isTagged } from './tags.ts';

/** The order in which they have to go. */
const TYPES: readonly Resource['type'][] = [
  'load balancer',
  'target group',
  'network interface',
  'security group',
];

export async function whatIsLeft(
  inventory: Inventory,
  lookups: AwsQuery['lookups'],
  ownership: Ownership,
  blind: BlindSpots,
): Promise<Pick<Description, 'found' | 'leftovers'>> {
  const { cluster, vpcId, traits } = ownership;
  // Side by side, since an answer falls overdue by the time that its round takes.
  const lists = {
    balancers: inventory.loadBalancers(),
    groups: inventory.targetGroups(),
    securityGroups: blind.tolerate('security groups', inventory.securityGroups(vpcId)),
    interfaces: blind.tolerate('network interfaces', inventory.loadBalancerInterfaces(vpcId)),
  };
  await allInOrder<unknown>(Object.values(lists));
  // Tags have no namespace in them, so only the VPC tells two clusters of one name apart.
  const isNear = (resource: Resource): boolean => !mismatchOf({ vpcId: resource.vpcId }, { vpcId });
  const balancers = (await lists.balancers).filter(isNear);
  const groups = (await lists.groups).filter(isNear);
  const near = [...balancers, ...groups];
  const allTags = await allInOrder(near.map((resource) => inventory.tagsOf(resource)));
  const tags = new Map(near.map(({ id }, index) => [id, allTags[index]]));
  const found = await allInOrder(
    lookups.map(async (each, index) => {
      const balancer = await inventory.findFirst(each);
      return balancer && withOwner(inventory, balancer, { ...traits[index], vpcId }, ownership);
    }),
  );

  const those = (whose: Found['whose']): Found[] =>
    found.flatMap((balancer) => (balancer && balancer.whose === whose ? [balancer] : []));
  const ofNamesakes = new Set(
    those('namesake').flatMap((each) => [each.id, ...each.securityGroups]),
  );
  const isOwned = ({ id }: ElbResource): boolean =>
    isTagged(tags.get(id), cluster, 'owned') && !ofNamesakes.has(id);
  const ownBalancers = [...balancers.filter(isOwned), ...those('owned')];
  const ownGroups = groups.filter(
    (group) => isOwned(group) && !group.loadBalancers.some((id) => ofNamesakes.has(id)),
  );

  const inUse = new Set(ownBalancers.flatMap(({ securityGroups }) => securityGroups));
  const securityGroups = ((await lists.securityGroups) ?? [])
    .filter((each) => isTagged(each.tags, cluster, 'owned') && !ofNamesakes.has(each.id))
    .filter((each) => servesLoadBalancers(each, inUse));

  // One with no tags went between the list and the question.
  const standing = [...balancers.filter(({ id }) => tags.get(id)), ...found];
  const interfaces = orphansAmong((await lists.interfaces) ?? [], standing);
  // Whoever's it was, one in the cluster's VPC blocks that.
  const isLeft = ({ loadBalancer, securityGroups: ids }: NetworkInterface): boolean =>
    vpcId !== undefined ||
    lookups.flat().some((lookup) => jsonEqual(lookup, loadBalancer)) ||
    securityGroups.some(({ id }) => ids.includes(id));

  const leftovers = [
    ...[...ownBalancers, ...ownGroups].map((each) => asLeftover(each, false)),
    ...securityGroups.map((each) => asLeftover(each, capaRoleIn(each.tags) !== undefined)),
    ...interfaces.filter(isLeft).map((each) => asLeftover(each, true)),
  ];
  return {
    found,
    leftovers: inOrder([...new Map(leftovers.map((each) => [each.id, each])).values()]),
  };
}

/**
 * Nodes' security groups have a cluster's tags too. The cloud provider and the AWS Load Balancer
 * Controller begin the names of theirs with `k8s-`.
 */
export function servesLoadBalancers(
  { id, name, tags }: SecurityGroup,
  inUse: ReadonlySet<string>,
): boolean {
  const role = capaRoleIn(tags);
  const isMadeForOne = role ? role === 'apiserver-lb' || role === 'lb' : name.startsWith('k8s-');
  return isMadeForOne || tags.has('elbv2.k8s.aws/cluster') || inUse.has(id);
}

export function inOrder<T extends Omit<Resource, 'vpcId'>>(resources: readonly T[]): T[] {
  return resources.toSorted(
    (a, b) =>
      TYPES.indexOf(a.type) - TYPES.indexOf(b.type) ||
      compareText(a.name, b.name) ||
      compareText(a.id, b.id),
  );
}

async function withOwner(
  inventory: Inventory,
  balancer: LoadBalancer,
  traits: Traits,
  { cluster, ownsUntagged }: Ownership,
): Promise<Found> {
  if (mismatchOf(balancer, traits)) return { ...balancer, whose: 'namesake' };
  const tags = await inventory.tagsOf(balancer);
  // With no tags to be had, it is going right now, and the next poll will confirm that.
  const isOwned =
    !tags ||
    isTagged(tags, cluster, 'owned') ||
    (ownsUntagged && !isTagged(tags, cluster, 'shared'));
  return { ...balancer, whose: isOwned ? 'owned' : 'brought' };
}

/** Those that have outlived their load balancer. */
function orphansAmong(
  all: readonly NetworkInterface[],
  standing: readonly (Named | undefined)[],
): NetworkInterface[] {
  const keyOf = (balancer?: Named): string => `${balancer?.api} ${balancer?.name}`;
  const keys = new Set(standing.map(keyOf));
  return all.filter(({ loadBalancer }) => !keys.has(keyOf(loadBalancer)));
}

function asLeftover({ type, id, name, vpcId }: Resource, isRoutine: boolean): Leftover {
  return { type, id, name, vpcId, isRoutine };
}
