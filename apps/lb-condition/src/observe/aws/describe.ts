// Answers one cluster's query from a round's inventory.
import { BlindSpots } from './blind-spots.ts';
import { allInOrder } from './calls.ts';
import type { Inventory } from './inventory.ts';
import type { AwsQuery, Description } from './model.ts';
import { whatIsLeft } from './owned.ts';
import { withTargets } from './targets.ts';

/** Throws a `PollFailure` unless every part of the answer is known, or is named as a blind spot. */
export async function describe(inventory: Inventory, query: AwsQuery): Promise<Description> {
  const { lookups, endpointPort, eks, teardown } = query;
  const blind = new BlindSpots();
  const { found, leftovers } = teardown
    ? await whatIsLeft(inventory, lookups, teardown, blind)
    : {
        leftovers: [],
        found: await allInOrder(
          lookups.map(async (each) => {
            const balancer = await inventory.findFirst(each);
            return balancer && withTargets(inventory, balancer, endpointPort, blind);
          }),
        ),
      };
  const hasEksCluster =
    eks && (await blind.tolerate('EKS clusters', inventory.eks.hasCluster(eks.name, eks.vpcId)));
  return { account: inventory.account, found, leftovers, hasEksCluster, blindSpots: blind.all };
}
