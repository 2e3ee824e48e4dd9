// What goes into one pass over a check, and what comes out.
import type { EventReport, Identity } from '@deckhands/kit';
import type { UnhealthyNode } from './api.ts';
import type { Doubt } from './doubts.ts';
import type { Illness } from './health.ts';
import type { NodeLease } from './lease.ts';
import type { Policy } from './policy.ts';
import type { Address } from './templates.ts';
import type { Storm } from './threshold.ts';
import type { Remediation, SeenNode, Template } from './views.ts';

/** Why a check is disabled. */
export interface Problem {
  readonly reason: string;
  readonly message: string;
}

/** What OpenShift says. Elsewhere all of it is false or absent. */
export interface Platform {
  readonly isOpenShift: boolean;
  readonly isUpgrading: boolean;
  /** A MachineHealthCheck looks after nodes that have the `Terminating` condition. */
  readonly handlesTermination: boolean;
  readonly disabled?: Problem | undefined;
  /** Why some of this could not be read. */
  readonly unanswered?: string | undefined;
}

/** Why a node's last action did not go through. */
export interface Setback {
  readonly message: string;
  /** False if a last-moment check said to wait. */
  readonly isFailure: boolean;
  readonly attempts: number;
  readonly retryAt: number;
}

/** What a check carries from one pass to the next. */
export interface History {
  /** By node uid. */
  readonly illnesses: ReadonlyMap<string, Illness>;
  /** By node name. */
  readonly setbacks: ReadonlyMap<string, Setback>;
  readonly storm: Storm;
}

/** What a pass sees of the cluster. */
export interface Observed {
  readonly now: number;
  readonly policy: Policy;
  readonly platform: Platform;
  /** The nodes that the check selects. */
  readonly nodes: readonly SeenNode[];
  /** One for each step, unless the check is disabled. */
  readonly templates: readonly Template[];
  /** The objects of every kind that any check makes, whoever owns them. */
  readonly remediations: readonly Remediation[];
  readonly doubts: readonly Doubt[];
  /** By node name, or `undefined` if they cannot be read. */
  readonly leases: ReadonlyMap<string, NodeLease> | undefined;
  readonly disabled?: Problem | undefined;
  /** Why a safety check cannot be answered. */
  readonly unanswered?: string | undefined;
  /** Why another check's objects cannot be read, which matters only for the control plane. */
  readonly blindSpot?: string | undefined;
}

/** A node that needs thought, because it is ill or something of ours is attached to it. */
export interface Patient {
  readonly name: string;
  /** Absent if it was deleted or is no longer selected. */
  readonly node: SeenNode | undefined;
  readonly illness: Illness | undefined;
  /** This check's objects for it, in order of step. */
  readonly own: readonly Remediation[];
  /** Everyone else's. */
  readonly foreign: readonly Remediation[];
  readonly isInDoubt: boolean;
}

/** Begins a step, and first ends the one before it, if there is one. */
export interface Start {
  readonly type: 'start';
  readonly node: SeenNode;
  readonly illness: Illness;
  readonly template: Template;
  readonly address: Address;
  readonly termMs: number;
  readonly after: Remediation | undefined;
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
  | { readonly type: 'flagOld'; readonly object: Remediation }
  | {
      readonly type: 'annotate';
      readonly object: Identity;
      readonly key: string;
      /** `undefined` removes it. */
      readonly value: string | undefined;
    }
  | { readonly type: 'holdLease'; readonly node: SeenNode; readonly termMs: number }
  | { readonly type: 'releaseLease'; readonly lease: NodeLease }
);

/** What was decided about one node. Rules add to it. */
export interface Verdict {
  readonly node: string;
  readonly actions: Action[];
  /** Standing Events. Each is sent again if its text changes, so none holds a running count. */
  readonly notes: EventReport[];
  /** When the verdict would change even if nothing else did. */
  readonly wakeAt: number[];
  /** Its entry in `status.unhealthyNodes`, if it has one. */
  entry?: UnhealthyNode;
}

/** What a pass decided. */
export interface Decision {
  readonly observed: Observed;
  readonly healthy: number;
  readonly minimum: number;
  readonly storm: Storm;
  readonly illnesses: History['illnesses'];
  /** Why nothing may start or escalate, if that is so. */
  readonly hold: Hold | undefined;
  /** Those that have been ill longest come first. */
  readonly verdicts: readonly Verdict[];
  /** When to decide again even if nothing changes, or `Infinity`. */
  readonly wakeAt: number;
}

/** Why something must wait. */
export interface Hold {
  readonly why: string;
  /** Waiting is what somebody asked for, so its Event is not a warning. */
  readonly isPlanned?: boolean;
  readonly until?: number;
}
