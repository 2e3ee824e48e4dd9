// A region's load balancers, target groups and security groups, by the cluster that they are tagged for.
import { ensure } from '@deckhands/kit/internal';
import type { BlindSpots } from '../aws/blind-spots.ts';
import { allInOrder } from '../aws/calls.ts';
import type { Inventory } from '../aws/inventory.ts';
import type { LoadBalancer, SecurityGroup, TargetGroup } from '../aws/model.ts';
import { servesLoadBalancers } from '../aws/owned.ts';
import { claimsIn, type Tags } from '../aws/tags.ts';
import { PollFailure } from '../failure.ts';

export type Tagged = (LoadBalancer | TargetGroup | SecurityGroup) & {
  readonly tags: Tags | undefined;
};

/** What one cluster owns in one VPC. */
export interface Group {
  /** Every cluster that the tags name, which is nearly always one. */
  readonly names: readonly string[];
  readonly vpcId: string | undefined;
  readonly resources: Tagged[];
}

/** `Promise.all` for a long step, which tells how far it has come. */
export type Counting = <T>(step: string, promises: readonly Promise<T>[]) => Promise<T[]>;

export async function groupsIn(
  inventory: Inventory,
  blind: BlindSpots,
  counting: Counting,
): Promise<Group[]> {
  const lists = [inventory.loadBalancers(), inventory.targetGroups()] as const;
  const listed = (await allInOrder<(LoadBalancer | TargetGroup)[]>(lists)).flat();
  const tagged = await counting(
    'reading tags',
    listed.map(async (each): Promise<Tagged> => ({ ...each, tags: await inventory.tagsOf(each) })),
  );
  const inUse = new Set((await lists[0]).flatMap(({ securityGroups }) => securityGroups));
  const securityGroups = await blind.tolerate(
    'security groups',
    inventory.securityGroups(),
    PollFailure,
  );

  const groups = new Map<string, Group>();
  for (const resource of [
    ...tagged,
    ...(securityGroups ?? []).filter((each) => servesLoadBalancers(each, inUse)),
  ]) {
    const claims = claimsIn(resource.tags);
    if (!claims.some(([, how]) => how === 'owned')) continue;
    const { vpcId } = resource;
    const names = [...new Set(claims.map(([cluster]) => cluster))].toSorted();
    const create = (): Group => ({ names, vpcId, resources: [] });
    ensure(groups, JSON.stringify([names, vpcId]), create).resources.push(resource);
  }
  return [...groups.values()];
}
