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

type Timing = Pick<ResourceOptions, 'timeoutMs' | 'waitsForSignIn'>;

/** Finds out how kinds are served. It remembers what it found, and never what it did not. */
export class Discovery {
  readonly #transport: Transport;
  readonly #lookups = new Map<string, Promise<Resource>>();

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** Throws {@link KindNotServed} if the server has no such kind in that version. */
  resource(kind: Kind, options: ResourceOptions = {}): Promise<Resource> {
    const { signal, timeoutMs, waitsForSignIn, refresh } = options;
    const key = kindKey(kind);
    let lookup = this.#lookups.get(key);
    if (!lookup || refresh) {
      // Callers share the lookup, so no one caller's signal may end it.
      lookup = this.#find(kind, { timeoutMs, waitsForSignIn });
      this.#lookups.set(key, lookup);
      lookup.catch(() => this.#lookups.delete(key));
    }
    return abortable(lookup, signal);
  }

  async #find(kind: Kind, timing: Timing): Promise<Resource> {
    const asked = kind.version && (await this.#findIn(kind, kind.version, timing));
    if (asked) return asked;
    for (const version of await this.#versionsOf(kind.group, timing)) {
      const found = await this.#findIn(kind, version, timing);
      if (!found) continue;
      if (kind.version === undefined || kind.version === version) return found;
      throw new KindNotServed(kind, version);
    }
    // A wrong path prefix or a gateway answers 404 to everything, which proves nothing.
    await this.#transport.json({ method: 'GET', path: '/api', ...timing });
    throw new KindNotServed(kind);
  }

  /** The server lists a group's versions with the preferred one first. */
  async #versionsOf(group: string, timing: Timing): Promise<string[]> {
    if (group === '') return ['v1'];
    const versions = await this.#list(`/apis/${encodeURIComponent(group)}`, 'versions', timing);
    return versions.flatMap((item) => textAt(item, ['version']) ?? []);
  }

  async #findIn(
    { group, kind }: Kind,
    version: string,
    timing: Timing,
  ): Promise<Resource | undefined> {
    const items = await this.#list(versionPath(group, version), 'resources', timing);
    const names = items.map((item) => textAt(item, ['name']) ?? '');
    const index = items.findIndex(
      (item, position) => textAt(item, ['kind']) === kind && !names[position]?.includes('/'),
    );
    const plural = names[index];
    if (!plural) return undefined;
    return {
      group,
      version,
      apiVersion: apiVersionOf({ group, version, kind }),
      kind,
      plural,
      namespaced: valueAt(items[index], ['namespaced']) === true,
      subresources: names
        .filter((name) => name.startsWith(`${plural}/`))
        .map((name) => name.slice(plural.length + 1)),
    };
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
