// What the harness needs to know about one operator.
import type { AnyObject, Client, Kind } from '@deckhands/kit';
import type { Cluster, CrdSource, Env, FaultProxy, ProxiedRequest } from '@deckhands/testkit';
import type { History } from './history/history.ts';
import type { Moment } from './history/moment.ts';
import type { Random } from './random.ts';

/** An operator's world. */
export interface Scenario {
  /** Third-party CRDs. The operator's own are always installed. */
  readonly crds?: readonly CrdSource[];
  /** Runs the garbage collector and the namespace controller. Default: false. */
  readonly controllerManager?: boolean;
  /** Rights beyond those that `rbac` prints, as the manual tells users to add them. */
  readonly rules?: readonly { apiGroups: string[]; resources: string[]; verbs: string[] }[];
  /** Creates the first objects, before the operator starts. */
  setUp(stage: Stage): Promise<Play>;
}

/** What a scenario works with. */
export interface Stage {
  readonly cluster: Cluster;
  /** An administrator's client, which does not go through the proxy. */
  readonly user: Client;
  readonly random: Random;
  readonly history: History;
  /** Adds a line to the history that a failure prints. */
  readonly note: (line: string) => void;
  /** Runs when the seed is over, however it ends. */
  readonly defer: (cleanUp: () => unknown) => void;
}

/** A scenario that has been set up. */
export interface Play {
  readonly args?: readonly string[];
  readonly env?: Env;
  /** What users and other controllers do, one at a time. The server may refuse, or be down. */
  readonly actions: Readonly<Record<string, () => Promise<unknown>>> & {
    /** Deletes an object, and creates another under its name. */
    readonly recreate: () => Promise<unknown>;
  };
  /** Faults of its own, of which each storm has two. */
  readonly faults?: Readonly<Record<string, Trick>>;
  /** Races that chance would rarely set up. Each is played on a healthy leader, before the storm. */
  readonly ambushes?: Readonly<Record<string, Trick>>;
  /** Kinds whose CRD may be deleted and installed again. No finalizer may hold their objects for long. */
  readonly removable: readonly Kind[];
  /** Kinds that the operator writes, on which another writer keeps marks of its own. */
  readonly shared: readonly { readonly kind: Kind; readonly conditions: boolean }[];
  readonly invariants: Readonly<Record<string, Invariant>>;
  /** The users' last word, which must leave the operator work. It is repeated if it throws. */
  readonly finish: () => Promise<unknown>;
  /** Everything that the operator still has to put right. */
  readonly unsettled: (now: Moment) => readonly string[] | Promise<readonly string[]>;
}

/** Makes trouble, through the replicas' proxies or elsewhere, and ends it before it resolves. */
export type Trick = (random: Random, proxies: readonly FaultProxy[]) => Promise<unknown>;

/** Judges a step: `undefined` if it has no bearing, `true` if it is right, or else what is wrong. */
export type Invariant = (step: Step) => true | string | undefined;

/** One change that the server stored. */
export interface Step {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED';
  /** After a deletion, the object as last stored. That still has the finalizer that went last. */
  readonly object: AnyObject;
  readonly old: AnyObject | undefined;
  /** The `performance.now()` at which the harness heard of it. */
  readonly at: number;
  readonly before: Moment;
  readonly after: Moment;
  /** The operator's request that made it. Absent too if the server was killed before it answered. */
  readonly request: ProxiedRequest | undefined;
  /** When the oldest live read could have been made on which that request may rest. */
  readonly windowStart: number;
  /** Every state from then until `before`. Kubernetes has no transactions, so any may justify it. */
  readonly window: readonly Moment[];
}
