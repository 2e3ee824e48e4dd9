import { listAt, textAt, valueAt } from '../api/json.ts';
import { apiVersionOf, kindKey, type Kind } from '../api/kind.ts';
import { hasStatus, KindNotServed, TransportError } from './errors.ts';
import type { ResourceOptions } from './options.ts';
import type { Transport } from './transport.ts';
import { abortable } from './waiting.ts';

/** A kind as the server serves it. */
export interface Resource {
  readonly group: string;
  readonly version: string;
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;
  readonly subresources: readonly string[];
}

/** A kind in one version, as the server's list of all kinds shows it. */
export interface ListedResource extends Resource {
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
  readonly verbs: readonly string[];
}

/** Every kind that a server serves. */
export interface AllResources {
  /** One for each kind and version, with a group's preferred version first. */
  readonly resources: readonly ListedResource[];
  /** The `apiVersion`s whose own server did not answer, so whose kinds are unknown. */
  readonly stale: readonly string[];
}

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

type Timing = Pick<ResourceOptions, 'timeoutMs' | 'waitsForSignIn'>;

/** Finds out how kinds are served. It remembers what it found, and never what it did not. */
export class Discovery {
  readonly #transport: Transport;
  readonly #lookups = new Map<string, Resource | Promise<Resource>>();

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Throws {@link KindNotServed} if the server has no such kind in that version. */
  resource(kind: Kind, options: ResourceOptions = {}): Promise<Resource> {
    const { signal, timeoutMs, waitsForSignIn, refresh } = options;
    const key = kindKey(kind);
    const known = refresh ? undefined : this.#lookups.get(key);
    if (known instanceof Promise) return abortable(known, signal);
    if (known) return signal?.aborted ? Promise.reject(signal.reason) : Promise.resolve(known);

    // Callers share the lookup, so no one caller's signal may end it.
    const lookup = this.#find(kind, { timeoutMs, waitsForSignIn });
    this.#lookups.set(key, lookup);
    lookup.then(
      (found) => this.#lookups.get(key) === lookup && this.#lookups.set(key, found),
      () => this.#lookups.delete(key),
    );
    return abortable(lookup, signal);
  }

  /** Every kind, in two requests however many there are. Using one then needs no lookup. */
  async all(options: Omit<ResourceOptions, 'refresh'> = {}): Promise<AllResources> {
    const documents = await Promise.all(
      ['/api', '/apis'].map((path) =>
        this.#transport.json({ ...options, method: 'GET', path, accept: AGGREGATED }),
      ),
    );
    if (documents.some((document) => valueAt(document, ['items']) === undefined)) {
      throw new TransportError('Listing every kind needs Kubernetes 1.30 or later');
    }
    const resources: ListedResource[] = [];
    const stale: string[] = [];
    for (const entry of documents.flatMap((document) => listAt(document, ['items']))) {
      const group = textAt(entry, ['metadata', 'name']) ?? '';
      for (const served of listAt(entry, ['versions'])) {
        const version = textAt(served, ['version']) ?? '';
        const apiVersion = apiVersionOf({ group, version, kind: '' });
        if (valueAt(served, ['freshness']) === 'Stale') stale.push(apiVersion);
        for (const item of listAt(served, ['resources'])) {
          const resource = { group, version, apiVersion, ...listedFields(item) };
          if (!resource.kind) continue;
          resources.push(resource);
          this.#lookups.set(kindKey(resource), Promise.resolve(resource));
        }
      }
    }
    return { resources, stale };
  }

  async #find(kind: Kind, timing: Timing): Promise<Resource> {
    const isWanted = (resource: Resource): boolean => resource.kind === kind.kind;
    const asked =
      kind.version && (await this.#resourcesIn(kind.group, kind.version, timing)).find(isWanted);
    if (asked) return asked;
    const others = new Set<string>();
    for (const version of await this.#versionsOf(kind.group, timing)) {
      const resources = await this.#resourcesIn(kind.group, version, timing);
      for (const each of resources) others.add(each.kind);
      const found = resources.find(isWanted);
      if (!found) continue;
      if (kind.version === undefined || kind.version === version) return found;
      throw new KindNotServed(kind, version);
    }
    // A wrong path prefix or a gateway answers 404 to everything, which proves nothing.
    await this.#transport.json({ method: 'GET', path: '/api', ...timing });
    throw new KindNotServed(kind, undefined, [...others]);
  }

  /** The server lists a group's versions with the preferred one first. */
  async #versionsOf(group: string, timing: Timing): Promise<string[]> {
    if (group === '') return ['v1'];
    const versions = await this.#list(`/apis/${encodeURIComponent(group)}`, 'versions', timing);
    return versions.flatMap((item) => textAt(item, ['version']) ?? []);
  }

  async #resourcesIn(group: string, version: string, timing: Timing): Promise<Resource[]> {
    const items = await this.#list(versionPath(group, version), 'resources', timing);
    const names = items.map((item) => textAt(item, ['name']) ?? '');
    return items.flatMap((item, index) => {
      const [plural, kind] = [names[index], textAt(item, ['kind'])];
      if (!plural || !kind || plural.includes('/')) return [];
      return {
        group,
        version,
        apiVersion: apiVersionOf({ group, version, kind }),
        kind,
        plural,
        namespaced: valueAt(item, ['namespaced']) === true,
        subresources: names
          .filter((name) => name.startsWith(`${plural}/`))
          .map((name) => name.slice(plural.length + 1)),
      };
    });
  }

  async #list(path: string, field: string, timing: Timing): Promise<readonly unknown[]> {
    try {
      const document = await this.#transport.json({ method: 'GET', path, ...timing });
      if (valueAt(document, [field]) !== undefined) return listAt(document, [field]);
      throw new TransportError(`GET ${path} was not answered by a Kubernetes API server`);
    } catch (error) {
      if (hasStatus(error, 404)) return [];
      throw error;
    }
  }
}

function listedFields(item: unknown): Omit<ListedResource, 'group' | 'version' | 'apiVersion'> {
  return {
    kind: textAt(item, ['responseKind', 'kind']) ?? '',
    plural: textAt(item, ['resource']) ?? '',
    namespaced: valueAt(item, ['scope']) === 'Namespaced',
    subresources: listAt(item, ['subresources']).flatMap(
      (each) => textAt(each, ['subresource']) ?? [],
    ),
    shortNames: listAt(item, ['shortNames']).map(String),
    categories: listAt(item, ['categories']).map(String),
    verbs: listAt(item, ['verbs']).map(String),
  };
}

/** The path of a collection, an object or its subresource. */
export function resourcePath(
  { group, version, plural, namespaced }: Resource,
  { namespace, name, subresource }: { namespace?: string; name?: string; subresource?: string },
): string {
  const segments = [
    ...(namespaced && namespace !== undefined ? ['namespaces', namespace] : []),
    plural,
    name,
    subresource,
  ];
  const encoded = segments.filter((segment) => segment !== undefined).map(pathSegment);
  return `${versionPath(group, version)}/${encoded.join('/')}`;
}

function versionPath(group: string, version: string): string {
  return group
    ? `/apis/${pathSegment(group)}/${pathSegment(version)}`
    : `/api/${pathSegment(version)}`;
}

function pathSegment(name: string): string {
  // Any of these would address something else, such as the whole collection.
  if (/^\.{0,2}$|[/%]/.test(name)) throw new Error(`"${name}" is not a valid name`);
  return encodeURIComponent(name);
}
