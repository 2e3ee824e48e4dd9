// What a reconciler can do.
import type { Condition, ConditionStatus, Severity } from '../api/condition.ts';
import type { Frozen } from '../api/json.ts';
import type { Kind, ObjectOf } from '../api/kind.ts';
import type { Identity, Key, KubeObject, Manifest, WholeOf } from '../api/object.ts';
import type { Query } from '../cache/query.ts';
import type { Source } from '../cache/source.ts';
import type { Unavailable } from '../cache/unavailable.ts';
import type { Index, Readable, SeenOf, View } from '../cache/view.ts';
import type { Resource } from '../client/discovery.ts';
import type { DeleteOptions, GetOptions, ListOptions } from '../client/options.ts';
import type { SummaryOptions } from '../conditions/summarize.ts';
import type { Edit } from '../patch/edit.ts';
import type { PatchResult } from '../patch/guarded-write.ts';
import type { Logger } from '../telemetry/log.ts';
import type { Sample, SampledGauge } from '../telemetry/metrics.ts';

/**
 * Reads from the cache. Each is remembered, and the reconciler runs again when its answer changes.
 * `undefined` and an empty list mean confirmed absence; anything else throws `Unavailable`.
 */
export interface Reads {
  /** One object. A bare name is looked up in the view's namespace, or else this object's. */
  get<R extends Readable>(readable: R, key: string | Key): SeenOf<R> | undefined;
  /** The matching objects, in a stable order. */
  list<R extends Readable>(readable: R, query?: Query): SeenOf<R>[];
  /** The objects that an index files under a term. */
  lookup<S extends Identity>(index: Index<S>, term: string, query?: Pick<Query, 'namespace'>): S[];
  /** The latest value from a source outside Kubernetes. */
  read<Q, Value>(source: Source<Q, Value>, query: Q): Frozen<Value>;
  /** How the server serves a kind, such as whether it is namespaced. It starts no watch. */
  resource(kind: Kind): Resource;
  /**
   * Runs reads, and returns an `Unavailable` instead of throwing it. `NotSynced` is no answer at
   * all, so it still ends the run, which starts again as soon as there is one.
   */
  attempt<T>(read: () => Promise<T>): Promise<T | Unavailable>;
  attempt<T>(read: () => T): T | Unavailable;
  /** Reads from the server itself, for just before something that cannot be undone. */
  readonly live: LiveReads;
  /** The namespaces given with `--namespace`, or `undefined` for all. */
  readonly namespaces: readonly string[] | undefined;
}

/**
 * Consistent, untracked reads. A kind gives whole objects, and a view what it would in the cache. A
 * failure throws `Unavailable`, and has the run tried again.
 */
export interface LiveReads {
  get<R extends Readable>(
    readable: R,
    key: string | Key,
    options?: Pick<GetOptions, 'metadataOnly' | 'timeoutMs'>,
  ): Promise<LiveOf<R> | undefined>;
  list<R extends Readable>(readable: R, query?: LiveQuery): Promise<LiveOf<R>[]>;
}

/** Which objects a live list covers. `timeoutMs` applies to each request. */
export type LiveQuery = Query & Pick<ListOptions, 'metadataOnly' | 'fieldSelector' | 'timeoutMs'>;

/** What a live read of a view or kind returns. */
export type LiveOf<R> = R extends View ? SeenOf<R> : ObjectOf<R>;

/** What every write accepts. */
export interface Explained {
  /** Why, for `plan` and the debug log. */
  readonly because?: string | undefined;
}

/** What a write accepts that cannot be undone. */
export interface Confirmed extends Explained {
  /**
   * It rests on live reads that have just returned, so is sent within a second or not at all: it
   * throws instead of waiting out a 429, and the next run confirms again. Default: false.
   */
  readonly perishable?: boolean | undefined;
}

/** Options for an edit. */
export interface EditOptions extends Confirmed {
  /** A live read of the object's kind, to start from. If it is only metadata, so must the edit be. */
  readonly from?: Frozen<KubeObject> | undefined;
}

/** Options for a write that can make an object. */
export interface Owning extends Confirmed {
  /** Makes the reconciled object its controller. Default: true, unless it names its own owners. */
  readonly owned?: boolean;
}

/** Options for an apply. */
export interface Applying extends Owning {
  /** Takes over an object of that name that nothing controls. Default: false, which refuses it. */
  readonly adopt?: boolean;
}

/** Writes. The next read sees each of them, and none is sent after the run or the lease has ended. */
export interface Writes {
  /** Creates an object. */
  create<M extends Manifest>(object: M, options?: Owning): Promise<Frozen<WholeOf<M>>>;
  /** Applies an object on the server, with force. For a kind in `owns`, a repeat sends nothing. */
  apply<M extends Manifest>(object: M, options?: Applying): Promise<Frozen<WholeOf<M>>>;
  /**
   * Changes an object with a guarded patch. The draft is the whole object, read live unless the
   * cache holds it. On a conflict, `change` runs again on a newer draft.
   */
  edit<R extends Identity>(
    object: R,
    change: Edit<WholeOf<R>>,
    options?: EditOptions,
  ): Promise<PatchResult<Frozen<WholeOf<R>>>>;
  /** Deletes an object by uid. `gone` means that it had already gone. */
  delete(
    object: Identity,
    options?: Confirmed & Pick<DeleteOptions, 'propagation' | 'resourceVersion'>,
  ): Promise<'deleted' | 'terminating' | 'gone'>;
}

/** The conditions that a controller owns, on the draft. */
export interface OwnedConditions<Type extends string> {
  /** A condition as it now stands on the draft. */
  get(type: Type): Readonly<Condition> | undefined;
  /** Sets a condition. The kit fills in its time and generation. */
  set(
    type: Type,
    status: ConditionStatus | boolean,
    reason: string,
    message?: string,
    severity?: Severity,
  ): void;
  /** Sets a condition to the summary of others. */
  summarize(type: Type, options: Pick<SummaryOptions, 'of' | 'negative'>): void;
  remove(type: Type): void;
}

/** An Event, which is also logged. */
export interface EventReport {
  /** Default: `Normal`. */
  readonly type?: 'Normal' | 'Warning';
  readonly reason: string;
  readonly message: string;
  /** Default: the reconciled object. */
  readonly about?: Identity;
  /** Describes a state and not an action, so is sent only if the last run did not say the same. */
  readonly standing?: boolean;
}

/** Everything that one run of a reconciler can do. */
export interface Context<Type extends string = never> extends Reads, Writes {
  readonly conditions: OwnedConditions<Type>;
  /** Saves the draft now, for when a record must precede an action. It ends the run if it cannot. */
  save(options?: Confirmed): Promise<void>;

  /** When this run began. */
  readonly now: Date;
  /** Runs again after a delay, unless something else wakes it first. The earliest request wins. */
  requeueAfter(milliseconds: number): void;
  /** Runs again at a time, unless something else wakes it first. The earliest request wins. */
  requeueAt(time: Date | number): void;
  /** Runs again after the usual backoff, for a failure that this run has caught and reported. */
  retry(): void;
  /** Keeps the next run off for a while, so that a stream of changes is handled in batches. */
  rest(milliseconds: number): void;
  /** Await it between steps of a long computation, which would starve the Lease and other runs. */
  giveWay(): Promise<void>;
  /** Aborts at the run's deadline, on shutdown, and when the lease is lost. */
  readonly signal: AbortSignal;

  event(report: EventReport): void;
  /** Adds a line to what `plan` prints for this object, and to the debug log. */
  explain(line: string): void;
  /** Reports a series, which lasts until a run completes without it or the object goes. */
  report<Label extends string>(
    gauge: SampledGauge<Label>,
    labels: Sample<NoInfer<Label>>['labels'],
    value: Sample['value'],
  ): void;
  /**
   * This object's own value in memory, which `create` makes on first use and so must be a
   * module-level function. It is lost when the object goes or the process ends.
   */
  memory<T>(create: () => T): T;
  readonly log: Logger;
  /** Where the operator itself lives: the namespace of its Lease. */
  readonly operatorNamespace: string;
  /** True under `plan`, where writes are recorded and later reads do not see them. */
  readonly planning: boolean;
}
