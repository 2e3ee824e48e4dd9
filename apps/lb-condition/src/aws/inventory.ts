// One round's knowledge of an account and region. Each fact is fetched once, however many ask.
import { ensure } from '@deckhands/kit';
import { allInOrder, NotFound } from './calls.ts';
import type { Elb, Tags, TargetGroup } from './elb.ts';
import type { Api, Clue, LoadBalancer, Resource } from './model.ts';

const TAGS_PER_CALL = 20;
/** Up to this many clusters ask by name, which spares a list of the whole account. */
const FEW_CLUSTERS = 2;

type TagsById = Map<string | undefined, Tags>;

/** Batches and remembers a round's requests. */
export class Inventory {
  readonly #elb: Elb;
  readonly #isWorthListing: boolean;
  readonly #lists = new Map<Api, Promise<LoadBalancer[]>>();
  readonly #named = new Map<string, Promise<LoadBalancer | undefined>>();
  readonly #health = new Map<string, Promise<boolean | undefined>>();
  readonly #tags = new Map<string, Promise<TagsById>>();
  readonly #filling = new Map<Api, { readonly ids: string[]; readonly tags: Promise<TagsById> }>();
  #targetGroups: Promise<TargetGroup[]> | undefined;

  constructor(elb: Elb, clusters: number) {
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

  /** Pages are not a snapshot, so a name is missing only once AWS has said so of that very name. */
  async find(clue: Clue): Promise<LoadBalancer | undefined> {
    if ('dnsName' in clue) {
      return (await this.loadBalancers()).find(({ dnsName }) => dnsName === clue.dnsName);
    }
    const { api, name } = clue;
    const all = this.#isWorthListing || this.#lists.has(api) ? await this.#list(api) : [];
    const describe = (): Promise<LoadBalancer | undefined> =>
      unlessGone(this.#elb.loadBalancer(clue));
    return (
      all.find((listed) => listed.name === name) ?? ensure(this.#named, `${api} ${name}`, describe)
    );
  }

  /** `undefined` means that the resource has gone since it was listed. */
  hasHealthyTarget(resource: Resource): Promise<boolean | undefined> {
    const describe = (): Promise<boolean | undefined> =>
      unlessGone(this.#elb.hasHealthyTarget(resource));
    return ensure(this.#health, resource.id, describe);
  }

  /** `undefined` means that the resource has gone since it was listed. */
  async tagsOf(resource: Resource): Promise<Tags | undefined> {
    return (await ensure(this.#tags, resource.id, () => this.#joinBatch(resource))).get(
      resource.id,
    );
  }

  #list(api: Api): Promise<LoadBalancer[]> {
    return ensure(this.#lists, api, () => this.#elb.loadBalancers(api));
  }

  /** A batch takes all that is asked for in one turn of the event loop, until it is full. */
  #joinBatch({ api, id }: Resource): Promise<TagsById> {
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
