// Which dependents are deleted, and when.
import { isTerminating } from '@deckhands/kit';
import { ensure } from '@deckhands/kit/internal';
import type { SeenObject } from '../api/guard.ts';
import type { Dependent, Dependents } from '../observe/observed.ts';

/** Thousands of targets can share thousands of dependents. */
const dueByDependents = new WeakMap<Dependents, readonly Dependent[]>();

/** Whether it is known that nothing is left. */
export function haveGone({ wave }: Dependents): boolean {
  return wave === undefined;
}

/** Whether a dependent is to be deleted when its wave comes. */
export function awaitsDeletion({ object, entry }: Dependent): boolean {
  return entry.policy === 'Delete' && !isTerminating(object);
}

/** Those that may be deleted now, if the target is terminating. */
export function dueAmong(dependents: Dependents): readonly Dependent[] {
  const { remaining, wave } = dependents;
  return ensure(dueByDependents, dependents, () =>
    remaining.filter((each) => each.entry.wave === wave && awaitsDeletion(each)),
  );
}

/** Whether a dependent was made after its target's deletion began. */
export function isRecreated({ object }: Dependent, target: SeenObject): boolean {
  const { deletionTimestamp } = target.metadata;
  return deletionTimestamp !== undefined && object.metadata.creationTimestamp > deletionTimestamp;
}
