// Looks through one region for what clusters own, and for signs that those clusters are alive.
import { ensure } from '@deckhands/kit/internal';
import { BlindSpots } from '../aws/blind-spots.ts';
import { allInOrder, failureFrom } from '../aws/calls.ts';
import { Inventory } from '../aws/inventory.ts';
import { mismatchOf } from '../aws/mismatch.ts';
import type { AwsSettings, ElbResource, Instance, TargetGroup } from '../aws/model.ts';
import { RateLimiter } from '../aws/rate-limiter.ts';
import { Session } from '../aws/session.ts';
import { claimsIn } from '../aws/tags.ts';
import { PollFailure } from '../failure.ts';
import { groupsIn, type Counting, type Group } from './groups.ts';
import type { KnownCluster } from './known.ts';

/** What shows that a cluster is alive. `undefined` is what could not be read, or was not needed. */
export interface Signs {
  /** How many of its instances have not been terminated. */
  readonly instances: number | undefined;
  readonly hasEksCluster: boolean | undefined;
  readonly hasHealthyTarget: boolean | undefined;
}

/** All that was learnt of a region. */
export interface Survey {
  readonly region: string;
  readonly account: string | undefined;
  /** How many groups belong to clusters that the management cluster has. */
  readonly managed: number;
  /** The other groups. */
  readonly strangers: readonly (Group & Signs)[];
  /** A sentence for each thing that could not be read. */
  readonly problems: readonly string[];
}

export type SurveySettings = Pick<AwsSettings, 'aws-timeout' | 'aws-requests-per-second'>;

/** Uses the SDK's own chain of credentials. A failure is among the survey's problems, and is not thrown. */
export async function survey(
  region: string,
  known: readonly KnownCluster[],
  settings: SurveySettings,
  counting: Counting,
): Promise<Survey> {
  const session = new Session({ region, roles: [] }, undefined, settings['aws-timeout']);
  const blind = new BlindSpots();
  let account: string | undefined;
  try {
    const limiter = new RateLimiter(settings['aws-requests-per-second']);
    const inventory = new Inventory(await session.signIn(), limiter, Infinity);
    ({ account } = inventory);
    const groups = await groupsIn(inventory, blind, counting);
    const here = byName(
      known.filter((each) => (each.region ?? region) === region),
      ({ names }) => names,
    );
    const unknown = groups.filter((group) => matching(here, group).length === 0);
    const strangers =
      unknown.length > 0 ? await withSigns(unknown, inventory, blind, counting) : [];
    return {
      region,
      account,
      managed: groups.length - unknown.length,
      strangers,
      problems: blind.all,
    };
  } catch (error) {
    return { region, account, managed: 0, strangers: [], problems: [failureFrom(error).message] };
  } finally {
    session.close();
  }
}

async function withSigns(
  groups: readonly Group[],
  inventory: Inventory,
  blind: BlindSpots,
  counting: Counting,
): Promise<(Group & Signs)[]> {
  const all = await blind.tolerate('instances', inventory.ec2.instances(), PollFailure);
  const byCluster = all && byName(all, clustersOf);
  const attached = byName(await inventory.targetGroups(), ({ loadBalancers }) => loadBalancers);
  const signsOf = async (group: Group): Promise<Signs> => {
    const instances = byCluster && matching(byCluster, group).length;
    const asked = allInOrder(
      group.names.map((name) => inventory.eks.hasCluster(name, group.vpcId)),
    );
    const hasEksCluster = (await blind.tolerate('EKS clusters', asked, PollFailure))?.includes(
      true,
    );
    const hasHealthyTarget =
      instances || hasEksCluster
        ? undefined
        : await blind.tolerate('targets', servesAnything(group, attached, inventory), PollFailure);
    return { instances, hasEksCluster, hasHealthyTarget };
  };
  return counting(
    'looking for signs of life',
    groups.map(async (group) => ({ ...group, ...(await signsOf(group)) })),
  );
}

/** A live cluster's nodes can be in another account, or be tagged with another name than its Services. */
async function servesAnything(
  { resources }: Group,
  attached: ReadonlyMap<string, readonly TargetGroup[]>,
  inventory: Inventory,
): Promise<boolean> {
  const pools = resources.flatMap((each): readonly ElbResource[] => {
    if ('loadBalancers' in each) return each.loadBalancers.length > 0 ? [each] : [];
    if (!('api' in each)) return [];
    return each.api === 'classic' ? [each] : (attached.get(each.id) ?? []);
  });
  for (const pool of pools) {
    if ((await inventory.targetsOf(pool))?.some(({ state }) => state === 'healthy')) return true;
  }
  return false;
}

function clustersOf({ tags }: Instance): string[] {
  // The cloud provider's older tag, and that of EKS's own nodes.
  const named = ['KubernetesCluster', 'aws:eks:cluster-name'].flatMap((key) => tags.get(key) ?? []);
  return [...claimsIn(tags).map(([cluster]) => cluster), ...named];
}

function byName<T>(items: readonly T[], namesOf: (item: T) => readonly string[]): Map<string, T[]> {
  const index = new Map<string, T[]>();
  for (const item of items)
    for (const name of namesOf(item)) ensure(index, name, () => []).push(item);
  return index;
}

/** Those of a group's names, less any that is known to be in another VPC. */
function matching<T extends { vpcId: string | undefined }>(
  index: ReadonlyMap<string, readonly T[]>,
  { names, vpcId }: Group,
): T[] {
  const namesakes = new Set(names.flatMap((name) => index.get(name) ?? []));
  return [...namesakes].filter((each) => !mismatchOf(each, { vpcId }));
}
