// Where a node stands in its check's steps, worked out from its remediation objects alone.
import { kindOf, kindText } from '@deckhands/kit';
import { LONE_TIMING, type Step, type Timing } from './policy.ts';
import { remediationKind, type Remediation } from './views.ts';

/** How far a node's remediation has come. */
export interface Progress {
  /** The object of the furthest step. */
  readonly current: Remediation;
  readonly timing: Timing;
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

/** The progress that a node's objects show, or `undefined` if it has none. */
export function progressOf(
  objects: readonly Remediation[],
  steps: readonly Step[],
  now: number,
): Progress | undefined {
  const current = inStepOrder(objects, steps).at(-1);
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

/** Whether a remediator may still be acting on an object, having neither finished nor been stopped. */
export function isUnfinished({ timedOutAt, succeeded }: Remediation): boolean {
  return timedOutAt === undefined && succeeded !== true;
}

/** Whether an object has had no verdict at all, from its remediator or from a timeout. */
export function isAtWork({ timedOutAt, succeeded }: Remediation): boolean {
  return timedOutAt === undefined && succeeded === undefined;
}

function stepOf(object: Remediation, steps: readonly Step[]): number {
  const { namespace } = object.metadata;
  return steps.findIndex(
    ({ template }) =>
      (object.template ?? template.name) === template.name &&
      (namespace === undefined || namespace === template.namespace) &&
      kindText(kindOf(object)) === kindText(remediationKind(template)),
  );
}
