// What a rule can say about one object, and how it reads that object.
import {
  conditionsOf,
  getCondition,
  truncate,
  valueAt,
  type Aspect,
  type AspectProblem,
  type ConditionStatus,
  type Problem,
} from '@deckhands/kit';

/** Something that is wrong with one object. No faults means that it is well. */
export interface Fault extends Omit<AspectProblem, 'inertiaMs'> {
  /** Its own inertia. `degraded` takes that of `spec.inertia`, on a clock of its own. */
  readonly for?: number | 'degraded' | undefined;
}

/** Judges one object. It must not throw, whatever the object's shape. */
export type Rule = (object: unknown) => Fault[];

const MAX_MESSAGE_BYTES = 256;

/** A fault whose message, which may be somebody else's text, is one short line. */
export function fault(type: Aspect, reason: string, message: string): Fault {
  const line = truncate(message, MAX_MESSAGE_BYTES).replaceAll(/[\s\p{Cc}]+/gu, ' ');
  return { type, reason, message: line.trim() || reason };
}

/** The object gives no answer on a condition. */
export function unknown(type: Aspect, reason: string, message: string): Fault {
  return { ...fault(type, reason, message), unknown: true };
}

/** It is on its way, and of no use yet. */
export function notYet(reason: string, message: string): Fault[] {
  return [fault('Available', reason, message), fault('Progressing', reason, message)];
}

/** Its controller has yet to catch up, which is progress for a while and then staleness. */
export function catchingUp(reason: string, message: string): Fault[] {
  return [
    fault('Progressing', reason, message),
    { ...fault('Degraded', 'SourceStale', message), for: 'degraded' },
  ];
}

/** No controller has said anything about it. */
export function unreported(): Fault[] {
  const message = 'has no status yet';
  return [unknown('Available', 'NoStatus', message), ...catchingUp('NoStatus', message)];
}

/** A condition of somebody else's object, made safe to pass on. */
export type SeenCondition = Problem & { readonly status: ConditionStatus };

/** An object's condition, which always has a reason and a message. */
export function conditionOf(object: unknown, type: string): SeenCondition | undefined {
  const found = getCondition(conditionsOf(object), type);
  if (!found) return undefined;
  const { status, reason, message } = found;
  return {
    status,
    reason: reasonOr(reason, `${type}${status}`),
    message: message || `${type} is ${status}`,
  };
}

/** A fault in the words of a condition, if that has the given status. */
export function faultIf(
  condition: SeenCondition | undefined,
  status: ConditionStatus,
  type: Aspect,
): Fault[] {
  if (condition?.status !== status) return [];
  return [(status === 'Unknown' ? unknown : fault)(type, condition.reason, condition.message)];
}

/** The same, and an Unknown fault if the condition is Unknown. */
export function faultOrUnknown(
  condition: SeenCondition | undefined,
  status: 'True' | 'False',
  type: Aspect,
): Fault[] {
  return faultIf(condition, condition?.status === 'Unknown' ? 'Unknown' : status, type);
}

/** Somebody else's reason, if it is the short word that a reason should be. */
export function reasonOr(reason: string | undefined, fallback: string): string {
  return reason !== undefined && /^[A-Za-z]\w{0,63}$/.test(reason) ? reason : fallback;
}

/** The number at a path, or `undefined` if anything else is there. */
export function numberAt(object: unknown, ...path: string[]): number | undefined {
  const value = valueAt(object, path);
  return typeof value === 'number' ? value : undefined;
}
