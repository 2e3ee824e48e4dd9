// The cluster as `why` reads it: live, each list once, and with a note of what it could not see.
import { mapEach, quoted, Unavailable, UsageError } from '@deckhands/kit';
import type { AllResources, Key, Kind, KubeObject, LiveQuery, Reads } from '@deckhands/kit';
import { ensure, kindText } from '@deckhands/kit/internal';
import type { Unseen } from './deletion.ts';

export type Served = AllResources['resources'][number];

const LISTS_AT_ONCE = 32;

/** A kind as kubectl takes it, and as a Namespace's conditions name it. */
export function resourceOf({ plural, group }: Pick<Served, 'plural' | 'group'>): string {
  return group ? `${plural}.${group}` : plural;
}

export class Survey {
  readonly reads: Reads;
  /** The kinds whose objects can be terminating. */
  readonly kinds: readonly Served[];
  /** The API versions whose kinds the server could not find out. */
  readonly stale: readonly string[];
  readonly #byKind = new Map<string, Served>();
  readonly #unseen = new Map<string, Unseen>();
  readonly #metadata = new Map<string, Promise<KubeObject[] | undefined>>();
  readonly #once = new Map<unknown, Promise<unknown>>();

  constructor(reads: Reads, { resources, stale }: AllResources) {
    this.reads = reads;
    this.stale = stale;
    for (const resource of resources) {
      const { verbs, plural } = resource;
      const isWanted = verbs.includes('list') && verbs.includes('delete') && plural !== 'events';
      // The preferred version comes first.
      if (isWanted) ensure(this.#byKind, kindText(resource), () => resource);
    }
    this.kinds = [...this.#byKind.values()];
  }

  get unseen(): Unseen[] {
    return [...this.#unseen.keys()].toSorted().flatMap((key) => this.#unseen.get(key) ?? []);
  }

  /** The kinds that a word such as `deploy` or `Widget.example.com` can mean, with the one that kubectl takes first. */
  kindsCalled(text: string): Served[] {
    const [word = '', ...rest] = text.toLowerCase().split('.');
    const group = rest.join('.');
    const inGroup = this.kinds.filter(
      (each) => !group || [each.group, `${each.version}.${each.group}`].includes(group),
    );
    const found = [
      ...inGroup.filter(({ plural, kind }) => word === plural || word === kind.toLowerCase()),
      ...inGroup.filter(({ shortNames }) => shortNames.includes(word)),
    ];
    if (found.length > 0) return found;
    const message = `The server has no kind ${quoted(text)} that can be deleted`;
    if (this.stale.length === 0) throw new UsageError(message);
    throw new Unavailable(
      'Disconnected',
      `${message}, but ${this.stale.join(', ')} did not answer`,
    );
  }

  served(kind: Kind): Served | undefined {
    return this.#byKind.get(kindText(kind));
  }

  /** An object, `undefined` if there is none, or `Unavailable`. */
  get<T extends KubeObject>(kind: Kind<T>, key: Key): Promise<T | undefined | Unavailable> {
    return this.#noted(kind, key.namespace, this.reads.live.get(kind, key));
  }

  /** Whole objects, or `undefined` if they cannot be read. */
  async list<T extends KubeObject>(
    kind: Kind<T>,
    query: LiveQuery & { readonly namespace?: string | undefined } = {},
  ): Promise<T[] | undefined> {
    const found = await this.#noted(kind, query.namespace, this.reads.live.list(kind, query));
    return found instanceof Unavailable ? undefined : found;
  }

  /** The objects of many kinds that pass a test, as metadata. */
  async search(
    kinds: readonly Served[],
    namespace: string | undefined,
    passes: (object: KubeObject) => boolean = () => true,
  ): Promise<KubeObject[]> {
    const search = async (kind: Served): Promise<KubeObject[]> => {
      const list = ensure(this.#metadata, `${resourceOf(kind)} ${namespace}`, () =>
        this.list(kind, { namespace, metadataOnly: true }),
      );
      return (await list)?.filter(passes) ?? [];
    };
    const inScope = kinds.filter(({ namespaced }) => namespaced || namespace === undefined);
    return (await mapEach(inScope, search, LISTS_AT_ONCE)).flat();
  }

  /** Runs a module-level function only the first time that it is asked for. */
  once<T>(read: (survey: Survey) => Promise<T>): Promise<T> {
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the key is what gave the value
    return ensure(this.#once, read, () => read(this)) as Promise<T>;
  }

  async #noted<T>(
    kind: Kind,
    namespace: string | undefined,
    read: Promise<T>,
  ): Promise<T | Unavailable> {
    const answer = await this.reads.attempt(() => read);
    if (!(answer instanceof Unavailable)) return answer;
    const resource = resourceOf(this.served(kind) ?? { ...kind, plural: kind.kind });
    const isForbidden = answer.reason === 'Forbidden';
    // The kit's own message ends with advice for an operator's role.
    const message = answer.cause instanceof Error ? answer.cause.message : answer.message;
    this.#unseen.set(`${resource} ${namespace}`, { resource, namespace, isForbidden, message });
    return answer;
  }
}
