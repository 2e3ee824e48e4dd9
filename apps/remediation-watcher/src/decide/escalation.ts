// Where a node stands in its check's steps, worked out from its remediation objects alone.
import { LONE_TIMING, stepOf, type Step } from '../observe/policy.ts';
import type { Remediation } from '../observe/views.ts';

/** How far a node's remediation has come. */
export interface Progress {
  /** The object of the furthest step. */
  readonly current: Remediation;
  readonly timing: Omit<Step, 'template'>;
  /** When that step ends, or ended. */
  readonly endsAt: number;
  readonly isOver: boolean;
  /** The index of the step that follows, if one does. */
  readonly next: number | undefined;
}

/** A node's remediation objects, from its first step to its furthest. */
export function inStepOrder(
  objects: readonly Remediation[],
  steps: readonly Step[],
): Remediation[] {
  return objects.toSorted(
    (a, b) => stepOf(a, steps) - stepOf(b, steps) || a.createdAt - b.createdAt,
  );
}

/** The progress that a node's objects show, given in order of step, or `undefined` if it has none. */
export function progressOf(
  objects: readonly Remediation[],
  steps: readonly Step[],
  now: number,
): Progress | undefined {
  const current = objects.at(-1);
  if (!current) return undefined;
  // An object from a template that the check no longer names runs its course before the first step.
  const index = stepOf(current, steps);
  const timing = steps[index] ?? LONE_TIMING;
  const endsAt = current.timedOutAt ?? current.createdAt + timing.timeoutMs;
  const hasFailed = timing.endsOnFailure && current.succeeded === false;
  return {
    current,
    timing,
    endsAt,
    isOver: current.timedOutAt !== undefined || hasFailed || now > endsAt,
    next: index + 1 < steps.length ? index + 1 : undefined,
  };
}
