// What the rules take, and what they give.
import type { UnhealthyNode } from '../api/check.ts';
import type { EventReport, Problem, WaitReason } from '../api/reasons.ts';
import type { Address } from '../observe/address.ts';
import type { NodeLease } from '../observe/leases.ts';
import type { Observed } from '../observe/observe.ts';
import type { Remediation, SeenNode, Template } from '../observe/views.ts';
import type { Progress } from './escalation.ts';
import type { UnhealthyPeriod } from './health.ts';
import type { Storm } from './threshold.ts';

/** What a check carries from one run to the next. */
export interface History {
  /** By node uid. */
  readonly periods: ReadonlyMap<string, UnhealthyPeriod>;
  readonly storm: Storm;
  /** The nodes that are waiting to try again, by name, and why their last action did not go through. */
  readonly backoffs: ReadonlyMap<string, { readonly message: string }>;
}

/** A node that matches an unhealthy condition, or has something of this check's attached to it. */
export interface Target {
  readonly name: string;
  /** Absent if it was deleted or is no longer selected. */
  readonly node: SeenNode | undefined;
  readonly period: UnhealthyPeriod | undefined;
  /** This check's objects for it, in order of step. */
  readonly own: readonly Remediation[];
  /** Everyone else's. */
  readonly foreign: readonly Remediation[];
  readonly progress: Progress | undefined;
  readonly hasPendingCreate: boolean;
}

/** Why something must wait. */
export interface Hold {
  readonly reason: WaitReason;
  readonly why: string;
  /** Waiting is what somebody asked for, so its Event is not a warning. */
  readonly isPlanned?: boolean;
  readonly until?: number;
}

/** How a check's nodes are, taken together. */
export interface Pool {
  readonly observed: Observed;
  /** Those that have been unhealthy longest come first. */
  readonly targets: readonly Target[];
  readonly healthy: number;
  readonly minimum: number;
  /** Why nothing may start or escalate, if that is so. */
  readonly hold: Hold | undefined;
  /** The history, brought up to date. */
  readonly history: History;
}

/** Begins a step, and first ends the one before it, if there is one. */
export interface Start {
  readonly type: 'start';
  readonly node: SeenNode;
  readonly period: UnhealthyPeriod;
  readonly template: Template;
  readonly address: Address;
  readonly termMs: number;
  readonly after: Remediation | undefined;
  readonly because: string;
}

/** Deletes a remediation object. */
export interface Removal {
  readonly type: 'remove';
  readonly object: Remediation;
  /** Its node, if that has recovered, and not gone. */
  readonly node?: SeenNode;
}

/** Something to do about a node. */
export type Action = { readonly because: string } & (
  | Start
  | Removal
  | { readonly type: 'flagOld' | 'adopt'; readonly object: Remediation }
  | {
      readonly type: 'annotate';
      readonly object: Remediation | SeenNode;
      readonly key: string;
      /** `undefined` removes it. */
      readonly value: string | undefined;
    }
  | { readonly type: 'holdLease'; readonly node: SeenNode; readonly termMs: number }
  | { readonly type: 'releaseLease'; readonly lease: NodeLease }
);

/** What was decided about one node. Rules add to it. */
export interface NodeDecision {
  readonly node: string;
  readonly target: Target;
  readonly actions: Action[];
  /** Standing Events. Each is sent again if its text changes, so none holds a running count. */
  readonly events: EventReport[];
  /** When this would change even if nothing else did. */
  readonly wakeAt: number[];
  /** Its entry in `status.unhealthyNodes`, if it has one. */
  entry?: UnhealthyNode;
  /** What keeps it from its next step, or from being done with. */
  wait?: Hold;
}

/** What a run decided. */
export interface Decision extends Pool {
  /** One for each target, in their order. */
  readonly byNode: readonly NodeDecision[];
  /** Why the check could not act, whichever node failed. */
  readonly futility: Problem | undefined;
  /** When to decide again even if nothing changes, or `Infinity`. */
  readonly wakeAt: number;
}

/** Whether a node is about to start. After a run's actions, that is one that the next run will start. */
export function isStarting({ actions }: NodeDecision): boolean {
  return actions.some(({ type }) => type === 'start');
}
