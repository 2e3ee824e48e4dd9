// The describe calls of both load balancing APIs, in one vocabulary.
import * as classic from '@aws-sdk/client-elastic-load-balancing';
import * as v2 from '@aws-sdk/client-elastic-load-balancing-v2';
import { Doubt } from '../verdict.ts';
import type { Budget } from './budget.ts';
import { call, type Action, type Patience, type Send } from './calls.ts';
import type { Api, LoadBalancer, Named, Resource } from './model.ts';
import type { Caller } from './session.ts';

/** A target group, and the ids of the load balancers that use it. */
export interface TargetGroup extends Resource {
  readonly port: number | undefined;
  readonly loadBalancers: readonly string[];
}

/** A resource's tags. */
export type Tags = ReadonlyMap<string | undefined, string | undefined>;

const PAGE_SIZE = 400;
/** Far above AWS's quotas. It ends a list whose markers go round in a circle. */
const MAX_PAGES = 100;

/** One round's requests. After AWS has throttled one, it sends no more. */
export class Elb {
  readonly #caller: Caller;
  readonly #budget: Budget;
  readonly #patience: Patience;
  #turn: Promise<void> = Promise.resolve();
  #throttled: Doubt | undefined;

  constructor(caller: Caller, budget: Budget, patience: Patience) {
    this.#caller = caller;
    this.#budget = budget;
    this.#patience = patience;
  }

  /** The load balancer with a name. Only `NotFound` says that there is none, and no empty list does. */
  async loadBalancer({ api, name }: Named): Promise<LoadBalancer> {
    const [found] = await this.loadBalancers(api, name);
    if (found) return found;
    throw new Doubt('RequestFailed', `AWS neither described ${name} nor said that it is missing`);
  }

  /** All of an API's load balancers, or those with a name. */
  loadBalancers(api: Api, name?: string): Promise<LoadBalancer[]> {
    const action = 'elasticloadbalancing:DescribeLoadBalancers';
    const names = name === undefined ? undefined : [name];
    const PageSize = names ? undefined : PAGE_SIZE;
    return allPages(action, async (Marker) => {
      if (api === 'v2') {
        const command = new v2.DescribeLoadBalancersCommand({ Names: names, Marker, PageSize });
        const page = await this.#call(action, (options) => this.#caller.v2.send(command, options));
        return [page.LoadBalancers?.map(fromV2), page.NextMarker];
      }
      const input = { LoadBalancerNames: names, Marker, PageSize };
      const page = await this.#call(action, (options) =>
        this.#caller.classic.send(new classic.DescribeLoadBalancersCommand(input), options),
      );
      return [page.LoadBalancerDescriptions?.map(fromClassic), page.NextMarker];
    });
  }

  targetGroups(): Promise<TargetGroup[]> {
    const action = 'elasticloadbalancing:DescribeTargetGroups';
    return allPages(action, async (Marker) => {
      const command = new v2.DescribeTargetGroupsCommand({ Marker, PageSize: PAGE_SIZE });
      const page = await this.#call(action, (options) => this.#caller.v2.send(command, options));
      return [page.TargetGroups?.map(fromTargetGroup), page.NextMarker];
    });
  }

  /** Asks about a classic load balancer or a target group. */
  async hasHealthyTarget({ api, id }: Resource): Promise<boolean> {
    if (api === 'v2') {
      const action = 'elasticloadbalancing:DescribeTargetHealth';
      const { TargetHealthDescriptions: targets } = await this.#call(action, (options) =>
        this.#caller.v2.send(new v2.DescribeTargetHealthCommand({ TargetGroupArn: id }), options),
      );
      return present(action, targets).some(({ TargetHealth }) => TargetHealth?.State === 'healthy');
    }
    const command = new classic.DescribeInstanceHealthCommand({ LoadBalancerName: id });
    const action = 'elasticloadbalancing:DescribeInstanceHealth';
    const { InstanceStates: instances } = await this.#call(action, (options) =>
      this.#caller.classic.send(command, options),
    );
    return present(action, instances).some(({ State }) => State === 'InService');
  }

  /** Tags by id. One missing resource makes it throw `NotFound`. */
  async tags(api: Api, ids: string[]): Promise<Map<string | undefined, Tags>> {
    type Described = Partial<classic.TagDescription & v2.TagDescription>;
    const action = 'elasticloadbalancing:DescribeTags';
    const { TagDescriptions } = await this.#call<{ TagDescriptions?: Described[] }>(
      action,
      (options) =>
        api === 'v2'
          ? this.#caller.v2.send(new v2.DescribeTagsCommand({ ResourceArns: ids }), options)
          : this.#caller.classic.send(
              new classic.DescribeTagsCommand({ LoadBalancerNames: ids }),
              options,
            ),
    );
    const tags = new Map(
      present(action, TagDescriptions).map(({ ResourceArn, LoadBalancerName, Tags = [] }) => [
        ResourceArn ?? LoadBalancerName,
        new Map(Tags.map(({ Key, Value }) => [Key, Value])),
      ]),
    );
    if (ids.every((id) => tags.has(id))) return tags;
    throw new Doubt('RequestFailed', `${action} left a resource out of its answer`);
  }

  async #call<T>(action: Action, send: Send<T>): Promise<T> {
    // A round queues for one token at a time, so a short round never waits for a long one.
    await (this.#turn = this.#turn.then(() =>
      this.#throttled ? undefined : this.#budget.take(this.#patience.signal),
    ));
    if (this.#throttled) throw this.#throttled;
    try {
      return await call(action, this.#patience, send);
    } catch (error) {
      if (error instanceof Doubt && error.verdict.reason === 'Throttled') this.#throttled = error;
      throw error;
    }
  }
}

type Page<T> = [items: T[] | undefined, nextMarker: string | undefined];

async function allPages<T>(
  action: Action,
  pageAt: (marker: string | undefined) => Promise<Page<T>>,
): Promise<T[]> {
  const all: T[] = [];
  let marker: string | undefined;
  for (let page = 0; page < MAX_PAGES; page++) {
    const [items, next] = await pageAt(marker);
    all.push(...present(action, items));
    if (!next) return all;
    marker = next;
  }
  throw new Doubt('RequestFailed', `${action} has more than ${MAX_PAGES} pages`);
}

/** The SDK takes any HTTP 200, even a proxy's empty one, and that must not read as "none". */
function present<T>(action: Action, list: T[] | undefined): T[] {
  if (!list) throw new Doubt('RequestFailed', `${action} was answered without a list`);
  return list;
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
