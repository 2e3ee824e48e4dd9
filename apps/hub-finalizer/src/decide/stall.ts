// Why a draining target will not go by itself.
import { nameOf, parseDuration } from '@deckhands/kit';
import type { Guard, SeenObject } from '../api/guard.ts';
import type { Problem } from '../api/reasons.ts';
import type { Target } from '../observe/observed.ts';

type Draining = Target & { readonly guard: Guard; readonly problem?: Problem | undefined };

/** When a target's deletion times out, in epoch milliseconds, or else infinity. */
export function deadlineOf({ spec: { timeout } }: Guard, { metadata }: SeenObject): number {
  if (!timeout || !metadata.deletionTimestamp) return Infinity;
  return Date.parse(metadata.deletionTimestamp) + parseDuration(timeout.after);
}

/** A cycle comes first, since no repair or wait ends it. An unfinished search for one is thrown. */
export function stallOf(target: Draining, now: Date): Problem | undefined {
  const { guard, object, cycle, dependents, problem = dependents?.problem } = target;
  if (cycle instanceof Error) throw cycle;
  if (cycle) return { reason: 'Cycle', message: cycle };
  if (problem || now.getTime() < deadlineOf(guard, object)) return problem;
  const message = `${nameOf(object)} has waited for more than ${guard.spec.timeout?.after}`;
  return { reason: 'TimedOut', message };
}
