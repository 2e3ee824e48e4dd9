import { waitFor, type Cluster, type RequestOptions } from '@deckhands/testkit';
import * as z from 'zod';
import { KubeObject, objectsIn } from './objects.ts';

const Discovery = z.object({
  resources: z.array(z.object({ name: z.string(), kind: z.string(), namespaced: z.boolean() })),
});
const Versioned = z.object({ metadata: z.object({ resourceVersion: z.string() }) });
const WatchEvent = z.object({ object: KubeObject });
const List = z.object({ items: z.array(z.looseObject({})) });

/** A kind, and for a namespaced one the namespace. */
export interface Collection {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
}

/** What a scenario does to a cluster. Any object names itself, and every refusal throws. */
export class User {
  readonly #cluster: Cluster;
  readonly #resources = new Map<string, z.infer<typeof Discovery>['resources'][number]>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  /** Applies objects or YAML on the server, in order. `namespace` is for those that name none. */
  async apply(source: string | readonly KubeObject[], namespace?: string): Promise<KubeObject[]> {
    const applied: KubeObject[] = [];
    for (const body of typeof source === 'string' ? objectsIn(source) : source) {
      const path = await this.#pathOf({ ...body, metadata: { namespace, ...body.metadata } });
      const headers = { 'content-type': 'application/apply-patch+yaml' };
      const options = { method: 'PATCH', headers, body };
      const query = 'fieldManager=user&force=true&fieldValidation=Strict';
      applied.push(KubeObject.parse(await this.#send(`${path}?${query}`, options)));
    }
    return applied;
  }

  /** The object as it is now, or undefined if it has gone. */
  async get(object: KubeObject): Promise<KubeObject | undefined> {
    const path = await this.#pathOf(object);
    const { status, body } = await this.#cluster.request(path);
    if (status === 404) return undefined;
    if (status !== 200) throw new Error(`GET ${path} answered ${status}: ${body}`);
    return KubeObject.parse(JSON.parse(body));
  }

  /** Every version that an object has had, from this one until now. */
  async history(object: KubeObject): Promise<KubeObject[]> {
    const versionOf = (each: unknown): string => Versioned.parse(each).metadata.resourceVersion;
    const latest = versionOf(await this.get(object));
    const { name, namespace } = object.metadata;
    const query = `resourceVersion=${versionOf(object)}&fieldSelector=metadata.name%3D${name}`;
    const path = `${await this.#folderOf({ ...object, namespace })}?watch&timeoutSeconds=1&${query}`;
    return waitFor(`the history of ${name}`, async () => {
      const lines = (await this.#cluster.request(path)).body.split('\n').filter(Boolean);
      const versions = [object, ...lines.map((line) => WatchEvent.parse(JSON.parse(line)).object)];
      return versions.some((each) => versionOf(each) === latest) && versions;
    });
  }

  async list(collection: Collection, labelSelector = ''): Promise<KubeObject[]> {
    const query = new URLSearchParams({ labelSelector }).toString();
    const { items } = List.parse(await this.#send(`${await this.#folderOf(collection)}?${query}`));
    const { apiVersion, kind } = collection;
    return items.map((item) => KubeObject.parse({ apiVersion, kind, ...item }));
  }

  /** Sends a merge patch. One that has `status` goes to that subresource. */
  async patch(object: KubeObject, body: object): Promise<KubeObject> {
    const path = `${await this.#pathOf(object)}${'status' in body ? '/status' : ''}`;
    const options = { method: 'PATCH', body };
    return KubeObject.parse(await this.#send(`${path}?fieldValidation=Strict`, options));
  }

  /** Asks for the deletion, and does not wait for finalizers. */
  async delete(object: KubeObject): Promise<void> {
    await this.#send(await this.#pathOf(object), { method: 'DELETE' });
  }

  async #pathOf({ apiVersion, kind, metadata }: KubeObject): Promise<string> {
    const folder = await this.#folderOf({ apiVersion, kind, namespace: metadata.namespace });
    return `${folder}/${metadata.name}`;
  }

  async #folderOf({ apiVersion, kind, namespace }: Collection): Promise<string> {
    const root = `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
    const key = `${apiVersion} ${kind}`;
    const resource =
      this.#resources.get(key) ??
      Discovery.parse(await this.#send(root)).resources.find(
        (each) => each.kind === kind && !each.name.includes('/'),
      );
    if (!resource) throw new Error(`The server has no kind ${key}.`);
    this.#resources.set(key, resource);
    const within = resource.namespaced && namespace ? `/namespaces/${namespace}` : '';
    return `${root}${within}/${resource.name}`;
  }

  async #send(path: string, options?: RequestOptions): Promise<unknown> {
    const { status, body } = await this.#cluster.request(path, options);
    if (status >= 300) {
      throw new Error(`${options?.method ?? 'GET'} ${path} answered ${status}: ${body}`);
    }
    return JSON.parse(body);
  }
}
