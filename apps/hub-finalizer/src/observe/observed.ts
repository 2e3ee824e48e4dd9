// What a run knows of a guard before it decides.
import type { Problem, Unavailable } from '@deckhands/kit';
import type { Entry, Guard, SeenObject } from '../api.ts';

export interface Observed {
  readonly guard: Guard;
  readonly targets: readonly Target[];
  /** What is wrong with the guard as a whole. */
  readonly problems: readonly Problem[];
  /** Why its targets cannot be read. It may then hold more than `targets`. */
  readonly unreadable?: Problem;
}

/** An object that a guard selects, or has left its marks on. */
export interface Target {
  readonly object: SeenObject;
  readonly isSelected: boolean;
  /** Why it only may be selected. That is enough to hold it, and not to delete anything for it. */
  readonly selectionProblem?: Problem | undefined;
  /** Absent if they were not looked for. */
  readonly dependents?: Dependents | undefined;
  /** How it waits for itself, or else the owner's kind that has yet to sync before that is known. */
  readonly cycle?: string | Unavailable | undefined;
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
