import { trusted, type Frozen, type JsonObject } from '../api/json.ts';
import { kindOf, kindText } from '../api/kind.ts';
import {
  controllerOf,
  nameOf,
  ownerReference,
  type Identity,
  type KubeObject,
  type Manifest,
  type OwnerReference,
} from '../api/object.ts';
import type { Step } from '../cache/tracking.ts';
import type { WriteOptions } from '../client/options.ts';
import { edit, type Edit } from '../patch/edit.ts';
import type { PatchClient } from '../patch/guarded-write.ts';
import type { Applying, Confirmed, EditOptions, Explained, Owning, Writes } from './context.ts';
import { perishing } from './perishing.ts';
import type { Runtime } from './runtime.ts';

/** Why a patch is sent, and what may stop it. */
export type PatchTerms = Explained & Pick<WriteOptions, 'fence'>;

/** What was last applied to give a cached object. A change to the object replaces the key. */
const appliedManifests = new WeakMap<object, string>();

/** One run's writes. It knows which changes were its own, and refuses any after the run's end. */
export class WriteSession {
  readonly #runtime: Runtime;
  readonly #inFlight = new Set<Promise<unknown>>();
  /** The guard that each write had, by `uid@resourceVersion` of its result. */
  readonly #guards = new Map<string, string | undefined>();
  #isClosed = false;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  /** The writing half of a context. `owner` controls what it makes. */
  writes(signal: AbortSignal, owner?: Identity): Writes {
    const { writer, cache, client } = this.#runtime;
    const sending = <Options extends Confirmed>(options: Options): Options & WriteOptions => ({
      ...options,
      signal,
      fence: perishing(() => options.perishable),
    });
    return {
      create: (object, options = {}) =>
        this.#admit(async () => {
          const made = await writer.create(withOwner(object, owner, options), sending(options));
          return trusted(this.#record(made));
        }),
      apply: (object, options = {}) =>
        this.#admit(async () =>
          trusted(await this.#apply(withOwner(object, owner, options), sending(options))),
        ),
      edit: (object, change, options = {}) =>
        this.#admit(async () => {
          const { uid } = object.metadata;
          const { fence } = sending(options);
          const known = options.from ?? cache.peek(object);
          const whole =
            known?.metadata.uid === uid
              ? trusted<KubeObject>(known)
              : await client.get(kindOf(object), object.metadata, { signal });
          if (whole?.metadata.uid !== uid) return { outcome: 'gone' };
          return trusted(
            await edit(
              this.patchClient(() => ({ because: options.because, fence })),
              whole,
              withinWhatWasRead(trusted(change), options),
              { signal },
            ),
          );
        }),
      delete: (object, options = {}) =>
        this.#admit(async () => {
          const deletion = await writer.delete(object, sending(options));
          if (deletion.outcome === 'terminating') this.#record(trusted(deletion.object));
          else this.#guards.set(`${object.metadata.uid}@`, undefined);
          return deletion.outcome;
        }),
    };
  }

  /** A client for guarded patches that go through the writer. */
  patchClient(terms: () => PatchTerms): PatchClient {
    const { client, writer } = this.#runtime;
    return {
      resource: (...call) => client.resource(...call),
      get: (...call) => client.get(...call),
      patch: async (reference, patch, options) => {
        const [base, { merge }] = trusted<[KubeObject, { merge: JsonObject }]>([reference, patch]);
        const patched = await writer.patch(base, merge, { ...options, ...terms() });
        return trusted(this.#record(patched, base.metadata.resourceVersion));
      },
    };
  }

  /** Refuses new writes, and waits for those under way so that the next run sees them. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#inFlight);
  }

  /** Whether this run caused a change. */
  caused({ uid, to = '' }: Step): boolean {
    return this.#guards.has(`${uid}@${to}`);
  }

  /** Whether a change was this run's and nothing else. Without a guard, another's may hide in it. */
  causedAlone({ uid, from, to = '' }: Step): boolean {
    return from !== undefined && this.#guards.get(`${uid}@${to}`) === from;
  }

  async #apply(object: Manifest, options: WriteOptions & Applying): Promise<KubeObject> {
    const { cache, client, writer } = this.#runtime;
    const text = JSON.stringify(object);
    const address = {
      ...object,
      metadata: { ...object.metadata, name: object.metadata.name ?? '' },
    };
    const cached = cache.peek(address);
    if (cached && appliedManifests.get(cached) === text) return cached;

    const controller = object.metadata.ownerReferences?.find((owner) => owner.controller);
    if (controller) {
      const { signal } = options;
      const existing =
        cached ??
        (await client.get(kindOf(object), address.metadata, { metadataOnly: true, signal }));
      if (existing) requireControl(controller, { ...existing, kind: object.kind }, options);
    }

    const applied = this.#record(await writer.apply(object, options));
    const stored = cache.peek(applied);
    if (stored?.metadata.resourceVersion === applied.metadata.resourceVersion) {
      appliedManifests.set(stored, text);
    }
    return applied;
  }

  #admit<T>(write: () => Promise<T>): Promise<T> {
    if (this.#isClosed) return Promise.reject(new Error('This run has ended; await every write'));
    const pending = write().finally(() => this.#inFlight.delete(pending));
    this.#inFlight.add(pending);
    return pending;
  }

  #record(result: KubeObject, guard?: string): KubeObject {
    const { uid, resourceVersion } = result.metadata;
    // A write that changed nothing returns the version of somebody else's change.
    if (resourceVersion !== guard) this.#guards.set(`${uid}@${resourceVersion}`, guard);
    return result;
  }
}

/** A merge patch replaces whole lists, so one made without seeing them would lose their items. */
function withinWhatWasRead(change: Edit<KubeObject>, { from }: EditOptions): Edit<KubeObject> {
  const isOnlyMetadata = (object: object): boolean =>
    Object.keys(object).every((field) => ['apiVersion', 'kind', 'metadata'].includes(field));
  if (!from || !isOnlyMetadata(from)) return change;
  return (draft) => {
    const wasOnlyMetadata = isOnlyMetadata(draft);
    const result = change(draft);
    if (wasOnlyMetadata && !isOnlyMetadata(draft))
      throw new Error('An edit from metadata can change only metadata');
    return result;
  };
}

/** A forced apply would overwrite somebody's object, and the garbage collector would then delete it. */
function requireControl(
  wanted: Frozen<OwnerReference>,
  existing: KubeObject,
  { adopt }: Applying,
): void {
  const actual = controllerOf(existing);
  // By name, so that an owner restored from a backup keeps its objects.
  const idOf = (owner: Frozen<OwnerReference>): string =>
    `${kindText(kindOf(owner))} ${owner.name}`;
  if (actual ? idOf(actual) === idOf(wanted) : adopt) return;
  const whose = actual
    ? `belongs to ${actual.kind} ${actual.name}`
    : `was not made for ${wanted.kind} ${wanted.name}`;
  throw new Error(`${nameOf(existing)} already exists, and ${whose}`);
}

function withOwner(object: Manifest, owner: Identity | undefined, options: Owning): Manifest {
  const { namespace, ownerReferences } = object.metadata;
  const { owned = ownerReferences === undefined } = options;
  if (!owned || !owner) return object;
  // The garbage collector would delete it at once, or never.
  if (owner.metadata.namespace !== undefined && owner.metadata.namespace !== namespace) {
    throw new Error(
      `${nameOf(owner)} cannot own ${nameOf(object)}; give it the same namespace, or pass owned: false`,
    );
  }
  const reference = { ...ownerReference(owner), controller: true, blockOwnerDeletion: true };
  const metadata = { ...object.metadata, ownerReferences: [...(ownerReferences ?? []), reference] };
  return { ...object, metadata };
}
