// The describe calls of both load balancing APIs, in one vocabulary.
import * as classic from '@aws-sdk/client-elastic-load-balancing';
import * as v2 from '@aws-sdk/client-elastic-load-balancing-v2';
import { PollFailure } from '../failure.ts';
import { call, type IamAction, type Send } from './calls.ts';
import type { Api, LoadBalancer, Named, ElbResource } from './model.ts';
import type { RateLimiter } from './rate-limiter.ts';
import type { Caller } from './session.ts';

/** A target group, and the ids of the load balancers that use it. */
export interface TargetGroup extends ElbResource {
  readonly port: number | undefined;
  readonly loadBalancers: readonly string[];
}

/** A resource's tags. */
export type Tags = ReadonlyMap<string | undefined, string | undefined>;
export type TagsById = ReadonlyMap<string | undefined, Tags>;

/** Sends one describe command, and gives the list in its answer. */
type Page<T> = (
  options: { abortSignal: AbortSignal },
  marker: string | undefined,
) => Promise<[items: T[] | undefined, nextMarker?: string | undefined]>;

const PAGE_SIZE = 400;
/** Far above AWS's quotas. It ends a list whose markers go round in a circle. */
const MAX_PAGES = 100;

/** One round's requests. After AWS has throttled one, it sends no more. */
export class Elb {
  readonly #caller: Caller;
  readonly #limiter: RateLimiter;
  #queue: Promise<void> = Promise.resolve();
  #throttled: PollFailure | undefined;

  constructor(caller: Caller, limiter: RateLimiter) {
    this.#caller = caller;
    this.#limiter = limiter;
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
    return this.#describe('LoadBalancers', async (options, Marker) => {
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
    return this.#describe('TargetGroups', async (options, Marker) => {
      const command = new v2.DescribeTargetGroupsCommand({ Marker, PageSize: PAGE_SIZE });
      const page = await this.#caller.v2.send(command, options);
      return [page.TargetGroups?.map(fromTargetGroup), page.NextMarker];
    });
  }

  /** Asks about a classic load balancer or a target group. */
  async hasHealthyTarget({ api, id }: ElbResource): Promise<boolean> {
    if (api === 'v2') {
      const command = new v2.DescribeTargetHealthCommand({ TargetGroupArn: id });
      const targets = await this.#describe('TargetHealth', async (options) => [
        (await this.#caller.v2.send(command, options)).TargetHealthDescriptions,
      ]);
      return targets.some(({ TargetHealth }) => TargetHealth?.State === 'healthy');
    }
    const command = new classic.DescribeInstanceHealthCommand({ LoadBalancerName: id });
    const instances = await this.#describe('InstanceHealth', async (options) => [
      (await this.#caller.classic.send(command, options)).InstanceStates,
    ]);
    return instances.some(({ State }) => State === 'InService');
  }

  /** One missing resource makes it throw `NotFound`. */
  async tags(api: Api, ids: string[]): Promise<TagsById> {
    type Described = Partial<classic.TagDescription & v2.TagDescription>;
    const described = await this.#describe<Described>('Tags', async (options) => {
      const { TagDescriptions } = await (api === 'v2'
        ? this.#caller.v2.send(new v2.DescribeTagsCommand({ ResourceArns: ids }), options)
        : this.#caller.classic.send(
            new classic.DescribeTagsCommand({ LoadBalancerNames: ids }),
            options,
          ));
      return [TagDescriptions];
    });
    const tags = new Map(
      described.map(({ ResourceArn, LoadBalancerName, Tags = [] }) => [
        ResourceArn ?? LoadBalancerName,
        new Map(Tags.map(({ Key, Value }) => [Key, Value])),
      ]),
    );
    if (ids.every((id) => tags.has(id))) return tags;
    throw unusable('elasticloadbalancing:DescribeTags left a resource out of its answer');
  }

  async #describe<T>(what: string, page: Page<T>): Promise<T[]> {
    const action = `elasticloadbalancing:Describe${what}` as const;
    const all: T[] = [];
    let marker: string | undefined;
    for (let count = 0; count < MAX_PAGES; count++) {
      const [items, next] = await this.#call(action, (options) => page(options, marker));
      // The SDK takes any HTTP 200, even a proxy's empty one, and that must not read as "none".
      if (!items) throw unusable(`${action} was answered without a list`);
      all.push(...items);
      if (!next) return all;
      marker = next;
    }
    throw unusable(`${action} has more than ${MAX_PAGES} pages`);
  }

  async #call<T>(action: IamAction, send: Send<T>): Promise<T> {
    const { limits } = this.#caller;
    // A round queues for one token at a time, so a short round never waits for a long one.
    await (this.#queue = this.#queue.then(() =>
      this.#throttled ? undefined : this.#limiter.take(limits.signal),
    ));
    if (this.#throttled) throw this.#throttled;
    try {
      return await call(action, limits, send);
    } catch (error) {
      if (error instanceof PollFailure && error.problem.reason === 'Throttled')
        this.#throttled = error;
      throw error;
    }
  }
}

function unusable(message: string): PollFailure {
  return new PollFailure('RequestFailed', message);
}

function fromClassic(described: classic.LoadBalancerDescription): LoadBalancer {
  const { LoadBalancerName: name = '', VPCId: vpcId, DNSName, Scheme: scheme } = described;
  const dnsName = DNSName?.toLowerCase();
  const state = 'active';
  return { type: 'load balancer', api: 'classic', id: name, name, vpcId, dnsName, scheme, state };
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
