// One round's knowledge of an account and region. Each fact is fetched once, however many ask.
import { ensure } from '@deckhands/kit/internal';
import { allInOrder, NotFound } from './calls.ts';
import type { Elb, Tags, TagsById, TargetGroup } from './elb.ts';
import type { Api, Lookup, LoadBalancer, ElbResource, Named } from './model.ts';

const TAGS_PER_CALL = 20;
/** Up to this many clusters ask by name, which spares a list of the whole account. */
const FEW_CLUSTERS = 2;

/** Batches and remembers a round's requests. */
export class Inventory {
  readonly account: string;
  readonly #elb: Elb;
  readonly #isWorthListing: boolean;
  readonly #lists = new Map<Api, Promise<LoadBalancer[]>>();
  readonly #named = new Map<string, Promise<LoadBalancer | undefined>>();
  readonly #health = new Map<string, Promise<boolean | undefined>>();
  readonly #tags = new Map<string, Promise<TagsById>>();
  readonly #filling = new Map<Api, { readonly ids: string[]; readonly tags: Promise<TagsById> }>();
  #targetGroups: Promise<TargetGroup[]> | undefined;

  constructor(account: string, elb: Elb, clusters: number) {
    this.account = account;
    this.#elb = elb;
    this.#isWorthListing = clusters > FEW_CLUSTERS;
  }

  /** The load balancers of both APIs. */
  async loadBalancers(): Promise<LoadBalancer[]> {
    return (await allInOrder([this.#list('classic'), this.#list('v2')])).flat();
  }

  targetGroups(): Promise<TargetGroup[]> {
    return (this.#targetGroups ??= this.#elb.targetGroups());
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
  hasHealthyTarget(resource: ElbResource): Promise<boolean | undefined> {
    return ensure(this.#health, resource.id, () =>
      unlessGone(this.#elb.hasHealthyTarget(resource)),
    );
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

async function unlessGone<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof NotFound) return undefined;
    throw error;
  }
}
