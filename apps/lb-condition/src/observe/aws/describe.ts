// Answers one cluster's query from a round's inventory.
import { compareText } from '@deckhands/kit/internal';
import { allInOrder } from './calls.ts';
import type { Tags, TargetGroup } from './elb.ts';
import type { Inventory } from './inventory.ts';
import { mismatchOf } from './mismatch.ts';
import type {
  AwsQuery,
  Description,
  ElbResource,
  Found,
  LoadBalancer,
  Ownership,
} from './model.ts';

const API_SERVER_PORT = 6443;

/** Throws a `PollFailure` unless every part of the answer is known. */
export async function describe(inventory: Inventory, query: AwsQuery): Promise<Description> {
  const { lookups, endpointPort, teardown } = query;
  const owned = teardown ? await ownedResources(inventory, teardown) : [];
  const found = await allInOrder(
    lookups.map(async (each, index): Promise<Found | undefined> => {
      const balancer = await inventory.findFirst(each);
      if (!balancer) return undefined;
      if (teardown) {
        const traits = { ...teardown.traits[index], vpcId: teardown.vpcId };
        if (mismatchOf(balancer, traits)) return { ...balancer, whose: 'namesake' };
        const isOwned = ownsApiBalancer(teardown, await inventory.tagsOf(balancer));
        return { ...balancer, whose: isOwned ? 'owned' : 'brought' };
      }
      const targets = await targetsOf(inventory, balancer, endpointPort);
      return targets && { ...balancer, targets };
    }),
  );
  const those = (whose: Found['whose']): Found[] =>
    found.flatMap((balancer) => (balancer && balancer.whose === whose ? [balancer] : []));
  const isNamesakes = ({
    id,
    loadBalancers = [],
  }: ElbResource & { loadBalancers?: readonly string[] }): boolean =>
    those('namesake').some((other) => other.id === id || loadBalancers.includes(other.id));
  const left = [...owned.filter((resource) => !isNamesakes(resource)), ...those('owned')];
  const byId = new Map(
    left.map(({ type, api, id, name, vpcId }) => [id, { type, api, id, name, vpcId }]),
  );
  const leftovers = [...byId.values()].toSorted(
    (a, b) => compareText(a.type, b.type) || compareText(a.name, b.name),
  );
  return { account: inventory.account, found, leftovers };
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

/** `undefined` means that AWS, when asked about its instances, said that it has gone. */
async function targetsOf(
  inventory: Inventory,
  balancer: LoadBalancer,
  endpointPort: number | undefined,
): Promise<Found['targets']> {
  let pools: readonly ElbResource[] = [balancer];
  if (balancer.api === 'v2') {
    const groups = await inventory.targetGroups();
    const attached = groups.filter(({ loadBalancers }) => loadBalancers.includes(balancer.id));
    pools = apiTargetGroups(attached, endpointPort);
  }
  if (pools.length === 0) return 'unidentified';
  const answers = await allInOrder(pools.map((pool) => inventory.hasHealthyTarget(pool)));
  if (balancer.api === 'classic' && answers.includes(undefined)) return undefined;
  return answers.includes(true) ? 'healthy' : 'unhealthy';
}

async function ownedResources(inventory: Inventory, ownership: Ownership): Promise<ElbResource[]> {
  const lists: Promise<ElbResource[]>[] = [inventory.loadBalancers(), inventory.targetGroups()];
  // Tags have no namespace in them, so only the VPC tells two clusters of one name apart.
  const near = (await allInOrder(lists))
    .flat()
    .filter(({ vpcId }) => !vpcId || !ownership.vpcId || vpcId === ownership.vpcId);
  const tags = await allInOrder(near.map((resource) => inventory.tagsOf(resource)));
  return near.filter((_, index) => claimsIn(tags[index], ownership).includes('owned'));
}

function ownsApiBalancer(ownership: Ownership, tags: Tags | undefined): boolean {
  // It is going right now, and the next poll will confirm that.
  if (!tags) return true;
  const claims = claimsIn(tags, ownership);
  return claims.includes('owned') || (ownership.ownsUntagged && !claims.includes('shared'));
}

/** What CAPA, the cloud provider and the AWS Load Balancer Controller say of a resource. */
function claimsIn(tags: Tags | undefined, { cluster }: Ownership): (string | undefined)[] {
  return [
    tags?.get(`sigs.k8s.io/cluster-api-provider-aws/cluster/${cluster}`),
    tags?.get(`kubernetes.io/cluster/${cluster}`),
    tags?.get('elbv2.k8s.aws/cluster') === cluster ? 'owned' : undefined,
  ];
}
