// One round's knowledge of an account and region. Each fact is fetched once, however many ask.
import { ensure } from '@deckhands/kit/internal';
import { allInOrder, unlessGone } from './calls.ts';
import { Ec2 } from './ec2.ts';
import { Eks } from './eks.ts';
import { Elb, type TagsById } from './elb.ts';
import type { Api, ElbResource, LoadBalancer, Lookup, Named, NetworkInterface } from './model.ts';
import type { SecurityGroup, Target, TargetGroup } from './model.ts';
import type { RateLimiter } from './rate-limiter.ts';
import { Requests } from './requests.ts';
import type { Caller } from './session.ts';
import type { Tags } from './tags.ts';

const TAGS_PER_CALL = 20;
/** Up to this many clusters ask by name, which spares a list of the whole account. */
const FEW_CLUSTERS = 2;

/** Batches and remembers a round's requests. */
export class Inventory {
  readonly account: string;
  readonly ec2: Ec2;
  readonly eks: Eks;
  readonly #elb: Elb;
  readonly #zones: Caller['zones'];
  readonly #isWorthListing: boolean;
  readonly #lists = new Map<Api, Promise<LoadBalancer[]>>();
  readonly #named = new Map<string, Promise<LoadBalancer | undefined>>();
  readonly #targets = new Map<string, Promise<Target[] | undefined>>();
  readonly #securityGroups = new Map<string | undefined, Promise<SecurityGroup[]>>();
  readonly #interfaces = new Map<string | undefined, Promise<NetworkInterface[]>>();
  readonly #tags = new Map<string, Promise<TagsById>>();
  readonly #filling = new Map<Api, { readonly ids: string[]; readonly tags: Promise<TagsById> }>();
  #targetGroups: Promise<TargetGroup[]> | undefined;

  constructor(caller: Caller, limiter: RateLimiter, clusters: number) {
    this.account = caller.account;
    this.ec2 = new Ec2(new Requests(caller, limiter));
    this.eks = new Eks(new Requests(caller, limiter));
    this.#elb = new Elb(new Requests(caller, limiter));
    this.#zones = caller.zones;
    this.#isWorthListing = clusters > FEW_CLUSTERS;
  }

  /** The load balancers of both APIs. */
  async loadBalancers(): Promise<LoadBalancer[]> {
    return (await allInOrder([this.#list('classic'), this.#list('v2')])).flat();
  }

  targetGroups(): Promise<TargetGroup[]> {
    return (this.#targetGroups ??= this.#elb.targetGroups());
  }

  securityGroups(vpcId?: string): Promise<SecurityGroup[]> {
    return ensure(this.#securityGroups, vpcId, () => this.ec2.securityGroups(vpcId));
  }

  loadBalancerInterfaces(vpcId?: string): Promise<NetworkInterface[]> {
    return ensure(this.#interfaces, vpcId, () => this.ec2.loadBalancerInterfaces(vpcId));
  }

  /** The zones of these instances, and of others. */
  async zonesOf(ids: readonly string[]): Promise<ReadonlyMap<string, string>> {
    const unknown = ids.filter((id) => !this.#zones.has(id));
    for (const { id, zone } of unknown.length > 0 ? await this.ec2.instances(unknown) : []) {
      if (zone) this.#zones.set(id, zone);
    }
    return this.#zones;
  }

  /** Tries each lookup in turn. */
  async findFirst(lookups: readonly Lookup[]): Promise<LoadBalancer | undefined> {
    for (const lookup of lookups) {
      const balancer = await ('dnsName' in lookup
        ? (await this.loadBalancers()).find(({ dnsName }) => dnsName === lookup.dnsName)
        : this.#findNamed(lookup));
      if (balancer) return balancer;
    }
    return undefined;
  }

  /** `undefined` means that the resource has gone since it was listed. */
  targetsOf(pool: ElbResource): Promise<Target[] | undefined> {
    return ensure(this.#targets, pool.id, () => unlessGone(this.#elb.targets(pool)));
  }

  /** `undefined` means that the resource has gone since it was listed. */
  async tagsOf(resource: ElbResource): Promise<Tags | undefined> {
    const batch = await ensure(this.#tags, resource.id, () => this.#joinBatch(resource));
    return batch.get(resource.id);
  }

  /** Pages are not a snapshot, so a name is missing only once AWS has said so of that very name. */
  async #findNamed({ api, name }: Named): Promise<LoadBalancer | undefined> {
    const all = this.#isWorthListing || this.#lists.has(api) ? await this.#list(api) : [];
    return (
      all.find((listed) => listed.name === name) ??
      ensure(this.#named, `${api} ${name}`, () => unlessGone(this.#elb.loadBalancer({ api, name })))
    );
  }

  #list(api: Api): Promise<LoadBalancer[]> {
    return ensure(this.#lists, api, () => this.#elb.loadBalancers(api));
  }

  /** A batch takes all that is asked for in one turn of the event loop, until it is full. */
  #joinBatch({ api, id }: ElbResource): Promise<TagsById> {
    const batch = ensure(this.#filling, api, () => {
      const ids: string[] = [];
      const tags = new Promise((resolve) => setImmediate(resolve)).then(() => {
        if (this.#filling.get(api)?.ids === ids) this.#filling.delete(api);
        return this.#describeTags(api, ids);
      });
      return { ids, tags };
    });
    if (batch.ids.push(id) === TAGS_PER_CALL) this.#filling.delete(api);
    return batch.tags;
  }

  /** One deleted resource fails its whole batch, so that is halved until the rest are answered. */
  async #describeTags(api: Api, ids: string[]): Promise<TagsById> {
    const tags = await unlessGone(this.#elb.tags(api, ids));
    if (tags || ids.length === 1) return tags ?? new Map();
    const halves = [ids.slice(0, ids.length / 2), ids.slice(ids.length / 2)];
    const answers = await allInOrder(halves.map((half) => this.#describeTags(api, half)));
    return new Map(answers.flatMap((answer) => [...answer]));
  }
}
