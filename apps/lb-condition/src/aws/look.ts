// Answers one cluster's question from a round's inventory.
import { compareText } from '@deckhands/kit';
import { allInOrder } from './calls.ts';
import type { Tags, TargetGroup } from './elb.ts';
import type { Inventory } from './inventory.ts';
import type { Clue, Found, LoadBalancer, Ownership, Question, Resource, Sight } from './model.ts';

const API_SERVER_PORT = 6443;

/** Throws a `Doubt` unless every part of the answer is known. */
export async function look(
  inventory: Inventory,
  { clues, endpointPort, teardown }: Question,
): Promise<Omit<Sight, 'account'>> {
  const owned = teardown ? await ownedResources(inventory, teardown) : [];
  const found = await allInOrder(
    clues.map(async (each): Promise<Found | undefined> => {
      const balancer = await firstFound(inventory, each);
      if (!balancer) return undefined;
      if (teardown) {
        return {
          ...balancer,
          isOwned: ownsApiBalancer(teardown, await inventory.tagsOf(balancer)),
        };
      }
      const targets = await targetsOf(inventory, balancer, endpointPort);
      return targets && { ...balancer, targets };
    }),
  );
  const left = [...owned, ...found.flatMap((balancer) => (balancer?.isOwned ? [balancer] : []))];
  const byId = new Map(
    left.map(({ type, api, id, name, vpcId }) => [id, { type, api, id, name, vpcId }]),
  );
  const leftovers = [...byId.values()].toSorted(
    (a, b) => compareText(a.type, b.type) || compareText(a.name, b.name),
  );
  return { found, leftovers };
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

async function firstFound(
  inventory: Inventory,
  clues: readonly Clue[],
): Promise<LoadBalancer | undefined> {
  for (const clue of clues) {
    const balancer = await inventory.find(clue);
    if (balancer) return balancer;
  }
  return undefined;
}

/** `undefined` means that AWS, when asked about its instances, said that it has gone. */
async function targetsOf(
  inventory: Inventory,
  balancer: LoadBalancer,
  endpointPort: number | undefined,
): Promise<Found['targets']> {
  let pools: readonly Resource[] = [balancer];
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

async function ownedResources(inventory: Inventory, ownership: Ownership): Promise<Resource[]> {
  const all = await allInOrder<Resource[]>([inventory.loadBalancers(), inventory.targetGroups()]);
  // Tags have no namespace in them, so only the VPC tells two clusters of one name apart.
  const near = all
    .flat()
    .filter(({ vpcId }) => !vpcId || !ownership.vpcId || vpcId === ownership.vpcId);
  const tags = await allInOrder(near.map((resource) => inventory.tagsOf(resource)));
  return near.filter((_, index) => claimsIn(tags[index], ownership).includes('owned'));
}

function ownsApiBalancer(ownership: Ownership, tags: Tags | undefined): boolean {
  // It is going right now, and the next look will confirm that.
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
