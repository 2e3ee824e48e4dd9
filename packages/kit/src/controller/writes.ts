// The write path. Every change that a run makes, its draft's included, leaves through `#confirmed`.
import { thaw, trusted, type JsonObject } from '../api/json.ts';
import { kindOf } from '../api/kind.ts';
import {
  nameOf,
  ownerReference,
  type Identity,
  type KubeObject,
  type Manifest,
  type Reference,
} from '../api/object.ts';
import type { Eviction, WriteOptions } from '../client/options.ts';
import { serialize } from '../client/serialize.ts';
import { edit, edited, type Edit } from '../patch/edit.ts';
import type { PatchClient, PatchResult } from '../patch/guarded-write.ts';
import { sendConfirmed } from './confirm.ts';
import type {
  Applying,
  Deleting,
  EditOptions,
  Explained,
  Owning,
  Writes,
  Writing,
} from './context.ts';
import { isSpecField, OwnChanges } from './own-changes.ts';
import { controlledBy, requireMayApply, requireMayDelete } from './ownership.ts';
import type { WaitFor } from './queue.ts';
import type { Runtime } from './runtime.ts';

/** Why a write is sent, what it rests on, and what may stop it. */
export type Terms = Writing & Pick<WriteOptions, 'signal' | 'fence'>;

type Write<T> = (options: WriteOptions & Explained) => Promise<T>;

/** What was last applied to give a cached object. A change to the object replaces the key. */
const appliedManifests = new WeakMap<object, string>();

/** Decides when a write begins, if at all. */
export type Starter = (send: () => Promise<unknown>) => Promise<unknown>;

/** The writing half of a context. */
export function writesOf(
  sender: Sender,
  signal: AbortSignal,
  start: Starter = (send) => send(),
): Writes {
  const write = <T>(send: () => Promise<unknown>): Promise<T> => trusted(start(send));
  return {
    create: (object, options) => write(() => sender.create(object, { ...options, signal })),
    apply: (object, options) => write(() => sender.apply(object, { ...options, signal })),
    edit: (object, change, options) =>
      write(() => sender.edit(object, trusted(change), { ...options, signal })),
    delete: (object, options) => write(() => sender.delete(object, { ...options, signal })),
    evict: (pod, options) => write(() => sender.evict(pod, { ...options, signal })),
    effect: (description, change, options) =>
      write(() => sender.effect(description, () => change(signal), { ...options, signal })),
  };
}

/** One run's writes. */
export class Sender {
  readonly changes: OwnChanges = new OwnChanges();
  readonly #runtime: Runtime;
  /** The reconciled object, which controls what is made. */
  readonly #owner: Identity | undefined;
  readonly #waitFor: WaitFor;

  constructor(runtime: Runtime, owner?: Identity, waitFor: WaitFor = (answer) => answer) {
    this.#waitFor = waitFor;
    this.#runtime = runtime;
    this.#owner = owner;
  }

  async create(given: Manifest, terms: Terms & Owning): Promise<KubeObject> {
    const object = await this.#asChild(given, terms);
    const made = await this.#send(terms, (options) => this.#runtime.writer.create(object, options));
    return this.#record(object, made, object);
  }

  async apply(given: Manifest, terms: Terms & Applying): Promise<KubeObject> {
    const { cache, writer } = this.#runtime;
    const object = await this.#asChild(given, terms);
    const text = serialize(object);
    const { name = '', namespace, ownerReferences } = object.metadata;
    const address = { ...object, metadata: { name, namespace } };
    const cached = cache.peek(address);
    if (cached && appliedManifests.get(cached) === text) return cached;

    const controller = ownerReferences?.find((owner) => owner.controller);
    const existing = controller && (cached ?? (await this.#liveMetadata(address, terms)));
    if (existing) requireMayApply(controller, existing, terms.adopt);

    const applied = await this.#send(terms, (options) => writer.apply(object, options));
    const stored = cache.peek(applied);
    if (stored?.metadata.resourceVersion === applied.metadata.resourceVersion) {
      appliedManifests.set(stored, text);
    }
    return this.#record(object, applied, object);
  }

  async edit(
    object: Identity,
    change: Edit<KubeObject>,
    terms: Terms & EditOptions,
  ): Promise<PatchResult<KubeObject>> {
    const { cache, client } = this.#runtime;
    const { from, signal } = terms;
    const uid = uidOf(object);
    const known = from ?? cache.peek(object);
    const whole =
      known?.metadata.uid === uid
        ? trusted<KubeObject>(known)
        : await client.get(kindOf(object), object.metadata, { signal });
    if (whole?.metadata.uid !== uid) return { outcome: 'gone' };
    const allowed = from && isOnlyMetadata(from) ? confinedToMetadata(change) : change;
    return edit(this.patchClient(terms), whole, allowed, { signal });
  }

  async delete(
    object: Identity,
    terms: Terms & Deleting,
  ): Promise<'deleted' | 'terminating' | 'gone'> {
    const { cache, writer } = this.#runtime;
    const uid = uidOf(object);
    if (this.#owner && terms.owned !== false) {
      const cached = cache.peek(object);
      const existing =
        cached?.metadata.uid === uid ? cached : await this.#liveMetadata(object, terms);
      // A delete names the uid, so it cannot reach another object of that name.
      if (existing?.metadata.uid === uid) requireMayDelete(ownerReference(this.#owner), existing);
    }
    const deletion = await this.#send(terms, (options) => writer.delete(object, options));
    if (deletion.outcome === 'terminating') this.#record(object, trusted(deletion.object));
    else this.changes.add({ object: nameOf(object), uid });
    return deletion.outcome;
  }

  async evict(pod: Identity, terms: Terms): Promise<Eviction> {
    uidOf(pod);
    return this.#send(terms, (options) => this.#runtime.writer.evict(pod, options));
  }

  effect<T>(description: string, change: () => Promise<T>, terms: Terms): Promise<T | undefined> {
    // It keeps its worker, since the concurrency may be what spares the other system.
    return this.#confirmed(terms, (options) =>
      this.#runtime.writer.effect(description, change, options),
    );
  }

  /** The client for a guarded write, each of whose patches is sent on these terms. */
  patchClient(terms: Terms): PatchClient {
    const { client, writer } = this.#runtime;
    return {
      resource: (...call) => client.resource(...call),
      get: (...call) => client.get(...call),
      patch: async (reference, patch, { subresource } = {}) => {
        const [base, { merge }] = trusted<[KubeObject, { merge: JsonObject }]>([reference, patch]);
        const patched = await this.#send(terms, (options) =>
          writer.patch(base, merge, { ...options, subresource }),
        );
        return trusted(this.#record(base, patched, merge, base.metadata.resourceVersion));
      },
    };
  }

  /** A write to Kubernetes, which an admission webhook can hold up for one tenant alone. */
  #send<T>(terms: Terms, write: Write<T>): Promise<T> {
    return this.#confirmed(terms, (options) => this.#waitFor(write(options)));
  }

  /** Confirms a write's premises, and hands it to the writer, which adds the Lease's fence. */
  #confirmed<T>(terms: Terms, write: Write<T>): Promise<T> {
    if (!terms.given) return write(terms);
    return sendConfirmed(terms.given, (requireFresh) => {
      const fence = (): void => {
        terms.fence?.();
        requireFresh();
      };
      return write({ ...terms, fence });
    });
  }

  #record(
    asked: Reference | Manifest,
    result: KubeObject,
    body?: object,
    guard?: string,
  ): KubeObject {
    const { uid, resourceVersion } = result.metadata;
    this.changes.add({ object: nameOf(asked), uid, body, guard }, resourceVersion);
    return result;
  }

  /** A manifest in the owner's namespace and under its control, unless it says otherwise. */
  async #asChild(object: Manifest, { owned, signal }: Terms & Owning): Promise<Manifest> {
    const owner = this.#owner;
    if (!owner) return object;
    const { namespace } = owner.metadata;
    const inherits =
      namespace !== undefined &&
      object.metadata.namespace === undefined &&
      (await this.#runtime.client.resource(kindOf(object), { signal })).namespaced;
    const placed = inherits ? { ...object, metadata: { ...object.metadata, namespace } } : object;
    return (owned ?? !object.metadata.ownerReferences) ? controlledBy(owner, placed) : placed;
  }

  async #liveMetadata(object: Reference, { signal }: Terms): Promise<KubeObject | undefined> {
    const options = { metadataOnly: true, signal };
    const live = await this.#runtime.client.get(kindOf(object), object.metadata, options);
    return live && { ...live, kind: object.kind };
  }
}

/** A manifest has none, and would stand for whichever object has its name. */
function uidOf(object: Identity): string {
  if (object.metadata.uid) return object.metadata.uid;
  throw new Error(`${nameOf(object)} has no uid; read it before you change or delete it`);
}

function isOnlyMetadata(object: object): boolean {
  return Object.keys(object).every((field) => field !== 'status' && !isSpecField(field));
}

/** A merge patch replaces whole lists, so one made without seeing them would lose their items. */
function confinedToMetadata(change: Edit<KubeObject>): Edit<KubeObject> {
  return (draft) => {
    const wasOnlyMetadata = isOnlyMetadata(draft);
    const result = edited(() => thaw<KubeObject>(draft), change);
    if (!wasOnlyMetadata || isOnlyMetadata(result)) return result;
    throw new Error('An edit from metadata can change only metadata');
  };
}
