import { isRecord, textAt, trusted, valueAt } from '../api/json.ts';
import { kindOf, kindText, type Kind } from '../api/kind.ts';
import {
  nameOf,
  type Key,
  type KubeObject,
  type Manifest,
  type Reference,
  type WholeOf,
} from '../api/object.ts';
import type { Connection } from './connection.ts';
import { Discovery, resourcePath, type AllResources, type Resource } from './discovery.ts';
import { hasStatus, isConflict, isNotFound, TransportError } from './errors.ts';
import { wasRemoved } from './lifecycle.ts';
import { listParts } from './list-stream.ts';
import { metadataType, pageRequest, parsePage, selectionQuery } from './listing.ts';
import type * as types from './options.ts';
import type { StreamOptions } from './read-stream.ts';
import { budgetRefusal } from './retry.ts';
import {
  DEFAULT_TIMEOUT_MS,
  Transport,
  type Request,
  type RequestOptions,
  type TransportOptions,
} from './transport.ts';
import { usualWatchSeconds, watchEvents, type WatchEvent } from './watch-stream.ts';

/** How a client presents itself. */
export interface ClientOptions extends TransportOptions {
  /** The name under which the server records our writes. Default: `deckhands`. */
  readonly fieldManager?: string;
}

type Call = Omit<Request, 'path'> & { readonly subresource?: string | undefined };

/** Reads and writes any kind, as plain JSON. Make one with `connect`. */
export class Client {
  /** The context's or the pod's namespace. */
  readonly namespace: string;
  /** What it was made with. */
  readonly options: ClientOptions;
  readonly #transport: Transport;
  readonly #discovery: Discovery;
  readonly #fieldManager: string;

  constructor(connection: Connection, options: ClientOptions = {}) {
    this.namespace = connection.namespace;
    this.options = options;
    this.#transport = new Transport(connection, options);
    this.#discovery = new Discovery(this.#transport);
    this.#fieldManager = options.fieldManager ?? 'deckhands';
  }

  /** How the server serves a kind. Throws `KindNotServed` if it does not. */
  resource(kind: Kind, options?: types.ResourceOptions): Promise<Resource> {
    return this.#discovery.resource(kind, options);
  }

  /** Every kind that the server serves. */
  resources(options?: Omit<types.ResourceOptions, 'refresh'>): Promise<AllResources> {
    return this.#discovery.all(options);
  }

  /** An object, or `undefined` if the server says that it does not exist. */
  async get<T extends KubeObject>(
    kind: Kind<T>,
    key: Key,
    options: types.GetOptions = {},
  ): Promise<T | undefined> {
    const accept = options.metadataOnly ? metadataType('PartialObjectMetadata') : undefined;
    try {
      return await this.#call(kind, key, { ...options, method: 'GET', accept });
    } catch (error) {
      if (isNotFound(error)) return undefined;
      throw error;
    }
  }

  /** Every matching object, as of one moment. */
  async list<T extends KubeObject>(
    kind: Kind<T>,
    options: types.ListOptions = {},
  ): Promise<types.List<T>> {
    for (let attempts = 1; ; attempts++) {
      try {
        const pages: types.List<T>[] = [];
        for await (const page of this.pages(kind, options)) pages.push(page);
        const resourceVersion = pages[0]?.resourceVersion ?? '';
        return { items: pages.flatMap((page) => page.items), resourceVersion };
      } catch (error) {
        // The server forgets a list that takes minutes to read.
        if (!hasStatus(error, 410) || attempts === 3) throw error;
      }
    }
  }

  /** A list one page at a time, so that it never has to be in memory whole. */
  async *pages<T extends KubeObject>(
    kind: Kind<T>,
    options: types.ListOptions = {},
  ): AsyncGenerator<types.List<T>> {
    let next: string | undefined;
    do {
      yield await this.#served(kind, options, async (resource) => {
        const body = await this.#transport.json(pageRequest(resource, options, next));
        next = textAt(body, ['metadata', 'continue']);
        return parsePage<T>(body, resource);
      });
    } while (next);
  }

  /**
   * A list as it arrives, a few objects at a time, which costs far less than whole pages if they
   * are not kept. The last batch has the resourceVersion. A page that breaks off is not retried.
   */
  async *batches<T extends KubeObject>(
    kind: Kind<T>,
    options: types.ListOptions = {},
  ): AsyncGenerator<types.List<T>> {
    const reading = this.#reading(options.signal, options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    let next: string | undefined;
    do {
      const { resource, response } = await this.#served(kind, options, async (served) => ({
        resource: served,
        response: await this.#transport.stream(pageRequest(served, options, next)),
      }));
      for await (const part of listParts(response, reading)) {
        next = textAt(part, ['metadata', 'continue']);
        yield parsePage<T>(part, resource);
      }
    } while (next);
  }

  /** Opens one watch. For one that reconnects and relists, use the cache's `watcher`. */
  watch<T extends KubeObject>(
    kind: Kind<T>,
    options: types.WatchOptions = {},
  ): Promise<AsyncIterable<WatchEvent<T>>> {
    const { signal, resourceVersion, timeoutSeconds = usualWatchSeconds() } = options;
    const opening = { waitsForSignIn: true, ...options };
    return this.#served(kind, opening, async (resource) => {
      const response = await this.#transport.stream({
        ...opening,
        method: 'GET',
        path: resourcePath(resource, { namespace: options.namespace }),
        query: {
          ...selectionQuery(options),
          watch: true,
          allowWatchBookmarks: true,
          resourceVersion,
          timeoutSeconds,
        },
        accept: options.metadataOnly ? metadataType('PartialObjectMetadata') : undefined,
      });
      const silenceSeconds = timeoutSeconds + Math.min(timeoutSeconds, 5);
      return watchEvents<T>(response, this.#reading(signal, silenceSeconds * 1000));
    });
  }

  /** Creates an object. */
  create<M extends Manifest>(
    object: M,
    options: Omit<types.WriteOptions, 'subresource'> = {},
  ): Promise<WholeOf<M>> {
    const { namespace } = object.metadata;
    return this.#call(kindOf(object), { namespace }, this.#write('POST', object, options));
  }

  /** Replaces an object. It fails with a conflict if the object has changed since it was read. */
  async update<T extends KubeObject>(object: T, options: types.WriteOptions = {}): Promise<T> {
    if (!object.metadata.resourceVersion) throw new Error('An update needs a resourceVersion');
    return this.#call(kindOf(object), object.metadata, this.#write('PUT', object, options));
  }

  /** Sends a patch as it is. For a guarded one that is worked out for you, use `edit`. */
  async patch<R extends Reference>(
    object: R,
    patch: types.Patch,
    options: types.WriteOptions = {},
  ): Promise<WholeOf<R>> {
    const [type, body] = patchBody(patch);
    const call = { ...this.#write('PATCH', body, options), contentType: `application/${type}` };
    try {
      return await this.#call(kindOf(object), object.metadata, call);
    } catch (cause) {
      // This 404 is about an object that is still stored, and must not pass for its absence.
      const isOfNamespace =
        hasStatus(cause, 404) && textAt(cause.details, ['kind']) === 'namespaces';
      if (!isOfNamespace || object.kind === 'Namespace') throw cause;
      const message = `The namespace of ${nameOf(object)} was removed by force. Create it again`;
      throw new Error(message, { cause });
    }
  }

  /** Creates or updates an object by server-side apply. */
  apply<M extends Manifest>(object: M, options: types.ApplyOptions = {}): Promise<WholeOf<M>> {
    const { name, namespace } = object.metadata;
    const write = this.#write('PATCH', object, options);
    // An apply refuses unknown fields anyway. Validation would only parse it again, for repeated keys.
    const query = { ...write.query, fieldValidation: 'Ignore', force: options.force };
    const call = { ...write, query, contentType: 'application/apply-patch+yaml' };
    return this.#call(kindOf(object), { name, namespace }, call);
  }

  /** Deletes an object, and never a later one that has taken its name. */
  async delete<R extends Reference>(
    object: R,
    options: types.DeleteOptions = {},
  ): Promise<types.Deletion<WholeOf<R>>> {
    const { propagation = 'Background', gracePeriodSeconds, resourceVersion, dryRun } = options;
    const body = {
      preconditions: { uid: object.metadata.uid, resourceVersion },
      propagationPolicy: propagation,
      gracePeriodSeconds,
      dryRun: dryRun ? ['All'] : undefined,
    };
    try {
      const call = { ...options, method: 'DELETE', body } as const;
      const answer = await this.#call<KubeObject>(kindOf(object), object.metadata, call);
      const remains = answer.metadata.deletionTimestamp !== undefined && !wasRemoved(answer);
      return remains ? { outcome: 'terminating', object: trusted(answer) } : { outcome: 'deleted' };
    } catch (error) {
      if (hasGone(error)) return { outcome: 'gone' };
      throw error;
    }
  }

  /** Evicts a pod, and never a later one that has taken its name. */
  async evict(pod: Reference, options: types.WriteOptions = {}): Promise<types.Eviction> {
    const { name, namespace, uid } = pod.metadata;
    const body = {
      apiVersion: 'policy/v1',
      kind: 'Eviction',
      metadata: { name, namespace },
      deleteOptions: { preconditions: { uid } },
    };
    try {
      await this.subresource(pod, 'eviction', { ...options, method: 'POST', body });
      return { outcome: 'evicted' };
    } catch (error) {
      const message = budgetRefusal(error);
      if (message !== undefined) return { outcome: 'refused', message };
      if (hasGone(error)) return { outcome: 'gone' };
      throw error;
    }
  }

  /** Any request on a subresource whose body is another kind, such as `scale` or `eviction`. */
  subresource(
    object: Reference,
    subresource: string,
    request: Omit<types.WriteOptions, 'subresource'> & Pick<Request, 'method' | 'body'>,
  ): Promise<unknown> {
    const { method, body } = request;
    const call = method === 'GET' ? request : this.#write(method, body, request);
    return this.#call(kindOf(object), object.metadata, { ...call, subresource });
  }

  /** Any request that is answered in JSON, such as for `/version`. */
  request(request: Request): Promise<unknown> {
    return this.#transport.json(request);
  }

  /** Ends every request and connection. */
  close(): void {
    this.#transport.close();
  }

  #reading(signal: AbortSignal | undefined, silenceMs: number): StreamOptions {
    return { signal, silenceMs, onSilence: () => this.#transport.retireConnections() };
  }

  #write(method: Request['method'], body: unknown, options: types.WriteOptions): Call {
    const query = {
      fieldManager: this.#fieldManager,
      fieldValidation: options.fieldValidation ?? 'Strict',
      dryRun: options.dryRun ? 'All' : undefined,
    };
    return { ...options, method, body, query };
  }

  #call<T>(kind: Kind, { name, namespace }: Partial<Key>, call: Call): Promise<T> {
    const { subresource } = call;
    return this.#served(kind, call, async (resource) => {
      if (name === undefined && call.method !== 'POST') {
        throw new Error(`This ${kind.kind} needs a name`);
      }
      if (resource.namespaced && !namespace) throw new Error(`This ${kind.kind} needs a namespace`);
      const path = resourcePath(resource, { namespace, name, subresource });
      const answer = await this.#transport.json({ ...call, path });
      if (isRecord(valueAt(answer, ['metadata']))) return trusted<T>(answer);
      throw new TransportError(`${call.method} ${path} was not answered with an object`);
    });
  }

  async #served<T>(
    kind: Kind,
    options: RequestOptions & Pick<Call, 'subresource'>,
    send: (resource: Resource) => Promise<T>,
  ): Promise<T> {
    try {
      return await send(await this.resource(kind, options));
    } catch (error) {
      const { subresource } = options;
      // A subresource that a custom kind lacks is answered as if the object did not exist.
      if (!hasStatus(error, 404) || (isNotFound(error) && !subresource)) throw error;
      // Discovery explains an unknown path, by throwing if the kind has gone.
      const { subresources } = await this.resource(kind, { ...options, refresh: true });
      if (!subresource || subresources.includes(subresource)) throw error;
      throw new Error(`${kindText(kind)} has no ${subresource} subresource`, { cause: error });
    }
  }
}

function patchBody(patch: types.Patch): [type: string, body: unknown] {
  if ('merge' in patch) return ['merge-patch+json', patch.merge];
  if ('json' in patch) return ['json-patch+json', patch.json];
  return ['strategic-merge-patch+json', patch.strategic];
}

/** Whether the object of a request with a uid precondition has gone, or given its name to another. */
function hasGone(error: unknown): boolean {
  const isAnother = isConflict(error) && /UID in (the )?precondition/.test(String(error));
  return isNotFound(error) || isAnother;
}
