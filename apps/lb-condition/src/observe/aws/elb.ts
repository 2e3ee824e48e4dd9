// The describe calls of both load balancing APIs, in one vocabulary.
import * as classic from '@aws-sdk/client-elastic-load-balancing';
import * as v2 from '@aws-sdk/client-elastic-load-balancing-v2';
import type { Api, ElbResource, LoadBalancer, Named, Target, TargetGroup } from './model.ts';
import { unusable, type Requests } from './requests.ts';
import type { Caller } from './session.ts';
import { tagsFrom, type Tags } from './tags.ts';

export type TagsById = ReadonlyMap<string | undefined, Tags>;

const DESCRIBE = 'elasticloadbalancing:Describe';
const PAGE_SIZE = 400;

/** One round's requests to Elastic Load Balancing. */
export class Elb {
  readonly #requests: Requests;
  readonly #caller: Caller;

  constructor(requests: Requests) {
    this.#requests = requests;
    this.#caller = requests.caller;
  }

  /** The load balancer with a name. Only `NotFound` says that there is none, and no empty list does. */
  async loadBalancer({ api, name }: Named): Promise<LoadBalancer> {
    const [found] = await this.loadBalancers(api, [name]);
    if (found) return found;
    throw unusable(`AWS neither described ${name} nor said that it is missing`);
  }

  /** All of an API's load balancers, or those with the names. */
  loadBalancers(api: Api, names?: string[]): Promise<LoadBalancer[]> {
    const PageSize = names ? undefined : PAGE_SIZE;
    return this.#requests.list(`${DESCRIBE}LoadBalancers`, async (options, Marker) => {
      if (api === 'v2') {
        const command = new v2.DescribeLoadBalancersCommand({ Names: names, Marker, PageSize });
        const page = await this.#caller.v2.send(command, options);
        return [page.LoadBalancers?.map(fromV2), page.NextMarker];
      }
      const input = { LoadBalancerNames: names, Marker, PageSize };
      const command = new classic.DescribeLoadBalancersCommand(input);
      const page = await this.#caller.classic.send(command, options);
      return [page.LoadBalancerDescriptions?.map(fromClassic), page.NextMarker];
    });
  }

  targetGroups(): Promise<TargetGroup[]> {
    return this.#requests.list(`${DESCRIBE}TargetGroups`, async (options, Marker) => {
      const command = new v2.DescribeTargetGroupsCommand({ Marker, PageSize: PAGE_SIZE });
      const page = await this.#caller.v2.send(command, options);
      return [page.TargetGroups?.map(fromTargetGroup), page.NextMarker];
    });
  }

  /** Asks about a classic load balancer or a target group. */
  targets({ api, id }: ElbResource): Promise<Target[]> {
    if (api === 'v2') {
      const command = new v2.DescribeTargetHealthCommand({ TargetGroupArn: id });
      return this.#requests.list(`${DESCRIBE}TargetHealth`, async (options) => [
        (await this.#caller.v2.send(command, options)).TargetHealthDescriptions?.map(fromTarget),
      ]);
    }
    const command = new classic.DescribeInstanceHealthCommand({ LoadBalancerName: id });
    return this.#requests.list(`${DESCRIBE}InstanceHealth`, async (options) => [
      (await this.#caller.classic.send(command, options)).InstanceStates?.map(fromInstance),
    ]);
  }

  /** One missing resource makes it throw `NotFound`. */
  async tags(api: Api, ids: string[]): Promise<TagsById> {
    type Described = Partial<classic.TagDescription & v2.TagDescription>;
    const described = await this.#requests.list<Described>(`${DESCRIBE}Tags`, async (options) => {
      const { TagDescriptions } = await (api === 'v2'
        ? this.#caller.v2.send(new v2.DescribeTagsCommand({ ResourceArns: ids }), options)
        : this.#caller.classic.send(
            new classic.DescribeTagsCommand({ LoadBalancerNames: ids }),
            options,
          ));
      return [TagDescriptions];
    });
    const tags = new Map(
      described.map(({ ResourceArn, LoadBalancerName, Tags }) => [
        ResourceArn ?? LoadBalancerName,
        tagsFrom(Tags),
      ]),
    );
    if (ids.every((id) => tags.has(id))) return tags;
    throw unusable('elasticloadbalancing:DescribeTags left a resource out of its answer');
  }
}

function fromInstance(described: classic.InstanceState): Target {
  const { InstanceId: id = '', State, Description = '' } = described;
  // Only this text, which the API reference lists, tells a planned change from a fault.
  if (Description.includes('deregistration currently in progress')) return { id, state: 'leaving' };
  if (Description.includes('registration is still in progress')) return { id, state: 'joining' };
  return { id, state: State === 'InService' ? 'healthy' : 'unhealthy' };
}

const TARGET_STATES = new Map<v2.TargetHealthStateEnum | undefined, Target['state']>([
  ['healthy', 'healthy'],
  ['initial', 'joining'],
  ['draining', 'leaving'],
]);

function fromTarget({ Target: target, TargetHealth }: v2.TargetHealthDescription): Target {
  const zone = target?.AvailabilityZone === 'all' ? undefined : target?.AvailabilityZone;
  return {
    id: target?.Id ?? '',
    state: TARGET_STATES.get(TargetHealth?.State) ?? 'unhealthy',
    zone,
  };
}

function fromClassic(described: classic.LoadBalancerDescription): LoadBalancer {
  const { LoadBalancerName: name = '' } = described;
  return {
    type: 'load balancer',
    api: 'classic',
    id: name,
    name,
    vpcId: described.VPCId,
    dnsName: described.DNSName?.toLowerCase(),
    scheme: described.Scheme,
    state: 'active',
    createdAt: described.CreatedTime?.getTime(),
    securityGroups: described.SecurityGroups ?? [],
  };
}

function fromV2(described: v2.LoadBalancer): LoadBalancer {
  return {
    type: 'load balancer',
    api: 'v2',
    id: described.LoadBalancerArn ?? '',
    name: described.LoadBalancerName ?? '',
    vpcId: described.VpcId,
    dnsName: described.DNSName?.toLowerCase(),
    scheme: described.Scheme,
    state: described.State?.Code,
    createdAt: described.CreatedTime?.getTime(),
    securityGroups: described.SecurityGroups ?? [],
  };
}

function fromTargetGroup(described: v2.TargetGroup): TargetGroup {
  return {
    type: 'target group',
    api: 'v2',
    id: described.TargetGroupArn ?? '',
    name: described.TargetGroupName ?? '',
    vpcId: described.VpcId,
    port: described.Port,
    loadBalancers: described.LoadBalancerArns ?? [],
  };
}
