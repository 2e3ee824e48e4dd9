import { mapEach } from '../api/collections.ts';
import { trusted } from '../api/json.ts';
import type { Kind } from '../api/kind.ts';
import type { Key, KubeObject } from '../api/object.ts';
import { compileSelector, type LabelSelector } from '../api/selector.ts';
import { namespacesIn } from '../cache/query.ts';
import { Unavailable, unavailableFrom } from '../cache/unavailable.ts';
import { cellOf, viewOf, type Readable, type View } from '../cache/view.ts';
import type { Client } from '../client/client.ts';
import { nameSelector } from '../client/listing.ts';
import type { ListOptions } from '../client/options.ts';
import { missingRight } from './access.ts';
import { attempt } from './attempt.ts';
import type { LiveQuery, LiveReads } from './reader.ts';
import type { Runtime } from './runtime.ts';

const MAX_NAMED_LISTS = 10;
const MAX_COLD_NAMED_LISTS = 3;
/** How many objects a list may bring for each that is wanted. */
const MAX_WASTE = 10;
const DISCOVERY: Kind = { group: 'apidiscovery.k8s.io', kind: 'APIGroupDiscovery' };

/** What reads need to know of their run. */
export interface ReadScope {
  /** Where a bare name is looked up. */
  readonly namespace: string | undefined;
  readonly signal: AbortSignal;
  /** Nothing will wake the reader when a live read would succeed, so it must try again. */
  readonly onLiveFailure: () => void;
  /** No connections are open yet, so each request that is sent beside another costs a handshake. */
  readonly isCold?: boolean;
}

/** The key that a read means, which may be a bare name. */
export function keyIn(readable: Readable, key: string | Key, { namespace }: ReadScope): Key {
  if (typeof key !== 'string') return key;
  return { namespace: viewOf(readable).within.namespace ?? namespace, name: key };
}

/** Reads that bypass the cache. */
export function liveReads(
  { client, cache }: Pick<Runtime, 'client' | 'cache'>,
  scope: ReadScope,
): LiveReads {
  const { signal } = scope;
  const explained = async <T>(kind: Kind, read: () => Promise<T>): Promise<T> => {
    try {
      return await read();
    } catch (error) {
      signal.throwIfAborted();
      scope.onLiveFailure();
      throw error instanceof Unavailable ? error : unavailableFrom(kind, error);
    }
  };

  /** Objects as their reader asked for them. A view hides here what it hides in the cache. */
  const shown = async <T>(readable: Readable, objects: readonly KubeObject[]): Promise<T[]> => {
    const { kind, project, within } = viewOf(readable);
    const { apiVersion } = await client.resource(kind, { signal });
    const { matches } = compileSelector(within.selector);
    return objects
      .filter(
        ({ metadata }) =>
          matches(metadata.labels) && metadata.name === (within.name ?? metadata.name),
      )
      .map((object) => {
        // Metadata comes as a PartialObjectMetadata, which `edit` and `delete` could not address.
        const named = { ...object, apiVersion, kind: kind.kind };
        const cell = 'within' in readable ? cellOf(project, named) : named;
        if (cell instanceof Unavailable) throw cell;
        return trusted<T>(cell);
      });
  };

  const live: LiveReads = {
    get live() {
      return live;
    },
    namespaces: cache.namespaces,
    attempt,
    resource: (kind) => explained(kind, () => client.resource(kind, { signal })),
    resources: () => explained(DISCOVERY, () => client.resources({ signal })),
    missingRight: (access) => explained(access.kind, () => missingRight(client, access, signal)),
    get: (readable, key, options) => {
      const { kind, metadataOnly } = viewOf(readable);
      return explained(kind, async () => {
        const found = await client.get(kind, keyIn(readable, key, scope), {
          metadataOnly,
          ...options,
          signal,
        });
        return found && trusted((await shown(readable, [found]))[0]);
      });
    },
    list: async (readable, query = {}) => {
      const view = viewOf(readable);
      const { kind, metadataOnly } = view;
      // A bad selector is the caller's mistake, and not the server's.
      compileSelector(query.selector);
      return explained(kind, async () => {
        const { namespaced } = await client.resource(kind, { signal });
        const selector = bothOf(view.within.selector, query.selector);
        const options = { metadataOnly, ...query, selector, signal };
        const names = query.names && new Set(query.names);
        const namespaces = namespacesIn(query, view, namespaced, cache.namespaces);
        const triesTogether = scope.isCold && names && names.size > MAX_COLD_NAMED_LISTS;
        const together = await mapEach(namespaces, async (namespace) =>
          triesTogether
            ? listIfFewer(client, kind, { ...options, namespace }, names.size * MAX_WASTE)
            : undefined,
        );
        const selectors = fieldSelectorsFor(
          view,
          query,
          triesTogether ? Infinity : MAX_NAMED_LISTS,
        );
        const parts = namespaces
          .filter((_, index) => !together[index])
          .flatMap((namespace) => selectors.map((fieldSelector) => ({ namespace, fieldSelector })));
        const lists = await mapEach(parts, (part) => client.list(kind, { ...options, ...part }));
        const found = [
          ...together.flatMap((items) => items ?? []),
          ...lists.flatMap(({ items }) => items),
        ];
        return shown(
          readable,
          found.filter(({ metadata }) => names?.has(metadata.name) ?? true),
        );
      });
    },
  };
  return live;
}

/** A whole list, unless it has `most` objects or more. */
async function listIfFewer(
  client: Client,
  kind: Kind,
  options: ListOptions,
  most: number,
): Promise<KubeObject[] | undefined> {
  const found: KubeObject[] = [];
  for await (const { items } of client.pages(kind, {
    ...options,
    pageSize: Math.min(most, 2000),
  })) {
    for (const item of items) found.push(item);
    if (found.length >= most) return undefined;
  }
  return found;
}

function bothOf(...selectors: (LabelSelector | undefined)[]): string {
  return selectors
    .map((selector) => compileSelector(selector).text)
    .filter(Boolean)
    .join();
}

/** A few names are asked for one by one, which is cheaper than every object of the kind. */
function fieldSelectorsFor(
  { within }: View,
  query: LiveQuery,
  most: number,
): (string | undefined)[] {
  const { names = within.name === undefined ? undefined : [within.name], fieldSelector } = query;
  if (!names || names.length > most) return [fieldSelector];
  return [...new Set(names)]
    .toSorted()
    .map((name) => [nameSelector(name), fieldSelector].filter(Boolean).join());
}
