import type { Target } from './targets.ts';

/** How long to leave alone a target on which another writer keeps undoing the pause. */
export interface Backoff {
  /** How often the pause has been written again. */
  readonly repeats: number;
  /** On the monotonic clock. */
  readonly until: number;
}

/** What one run of a policy leaves for the next. */
export interface Memory {
  /** When each pause began, by cause. Absent in a new process. */
  starts?: ReadonlyMap<string, string>;
  /** By the target's uid. */
  backoffs: ReadonlyMap<string, Backoff>;
  held: readonly Target[];
}

export function newMemory(): Memory {
  return { backoffs: new Map(), held: [] };
}
