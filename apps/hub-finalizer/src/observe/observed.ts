// What a run knows of a guard before it decides.
import type { Kind, Unavailable } from '@deckhands/kit';
import type { Guard, SeenObject, WrittenEntry } from '../api/guard.ts';
import type { Problem } from '../api/reasons.ts';
import type { Bindings } from './helm/bindings.ts';

export interface Observed {
  readonly guard: Guard;
  readonly targets: readonly Target[];
  readonly entries: readonly Entry[];
  /** The names in its spec that it has seen, now or before. Absent if they were not looked for. */
  readonly seen?: readonly string[] | undefined;
  /** Only in mode Deny. */
  readonly admission?: Admission | undefined;
  /** What is wrong with the guard as a whole. */
  readonly problems: readonly Problem[];
  /** Why its targets cannot be read. It may then hold more than `targets`. */
  readonly unreadable?: Problem;
}

/** The admission policies and bindings that refuse deletions for a guard. */
export interface Admission {
  /** The uid and generation of each. Absent if they cannot be read. */
  readonly versions?: readonly string[];
  readonly problem?: Problem;
}

/** What is known before any dependent is looked for. */
export type Targets = Pick<Observed, 'targets' | 'problems' | 'unreadable'>;

/** An object that a guard selects, or has left its marks on. */
export interface Target {
  readonly object: SeenObject;
  readonly isSelected: boolean;
  /** Why it only may be selected. That is enough to hold it, and not to delete anything for it. */
  readonly selectionProblem?: Problem | undefined;
  /** For a Helm release, which has these in place of marks. */
  readonly bindings?: Bindings | undefined;
  /** There is no telling what depends on it. */
  readonly isUnjudged?: boolean;
  /** Absent if they were not looked for. */
  readonly dependents?: Dependents | undefined;
  /** How it waits for itself, or else the owner's kind that has yet to sync before that is known. */
  readonly cycle?: string | Unavailable | undefined;
}

/** An entry of `spec.dependents`, or a built-in relation. */
export interface Entry extends Omit<WrittenEntry, 'apiVersion' | 'kind'> {
  readonly kind: Kind;
  /** What it names that the guard has never seen. */
  readonly unseen?: { readonly kind: boolean; readonly namespaces: readonly string[] };
  readonly isBuiltIn?: boolean;
  /** An object counts only for the targets that it names. */
  readonly namesTarget?: boolean;
  /** Its objects count only for the target of this name. */
  readonly onlyFor?: string;
}

export interface Dependents {
  /** Each object once, by wave. */
  readonly remaining: readonly Dependent[];
  /** The lowest wave that is not known to be over. Absent if nothing is left. */
  readonly wave: number | undefined;
  /** Why there may be more than `remaining`. */
  readonly problem: Problem | undefined;
}

/** An object that a target waits for. */
export interface Dependent {
  readonly object: SeenObject;
  readonly entry: Entry;
}
