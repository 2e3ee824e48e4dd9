// What a guard puts on its targets: a finalizer, or the labels that the admission policy reads.
import { createHash } from 'node:crypto';
import {
  addFinalizer,
  entry,
  hasAnnotation,
  hasFinalizer,
  isTerminating,
  removeFinalizer,
  setAnnotation,
  setLabel,
  type KubeObject,
} from '@deckhands/kit';
import { DELETE_FOR_MOVE_ANNOTATION } from '@deckhands/kit/kinds';
import type { Guard, SeenObject } from '../api/guard.ts';

/** The admission policy refuses to delete an object that has its own uid in this label. */
const IN_USE_LABEL = 'deckhands.dev/in-use';
/** With the value `true`, no guard holds the object. */
export const FORCE_RELEASE = 'deckhands.dev/force-release';

const DOMAIN = 'deckhands.dev/';
const PREFIX = `${DOMAIN}guard-`;
const MAX_KEY_LENGTH = DOMAIN.length + 63;

/** A guard's default finalizer, which is also the key of its label and of its annotation. */
export function keyOf({ metadata: { name } }: Pick<Guard, 'metadata'>): string {
  const key = PREFIX + name;
  if (key.length <= MAX_KEY_LENGTH) return key;
  // No guard's name has an underscore, so this cannot be a shorter name's key.
  const suffix = `_${createHash('sha256').update(name).digest('hex').slice(0, 16)}`;
  return key.slice(0, MAX_KEY_LENGTH - suffix.length) + suffix;
}

/** The guard's name in a key, which is cut short if it is long. Any other text has none. */
export function guardNameIn(key: string): string | undefined {
  return key.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;
}

function finalizerOf(guard: Guard): string {
  return guard.spec.finalizer ?? keyOf(guard);
}

/** The keys of all guards that have left something on an object. */
export function keysOn({ metadata }: SeenObject): string[] {
  const { finalizers = [], labels, annotations } = metadata;
  const keys = [...finalizers, ...Object.keys({ ...labels, ...annotations })];
  return [...new Set(keys.filter((key) => key.startsWith(PREFIX)))];
}

/** Whether a guard has left anything on an object. */
export function isMarked(target: SeenObject, guard: Guard): boolean {
  return keysOn(target).includes(keyOf(guard));
}

/** Whether an object has a guard's finalizer from that guard. A custom name could be anyone's. */
export function holdsByFinalizer(target: SeenObject, guard: Guard): boolean {
  const isOurs = guard.spec.finalizer === undefined || hasAnnotation(target, keyOf(guard));
  return isOurs && hasFinalizer(target, finalizerOf(guard));
}

/** Whether an object has been deleted, and a guard's finalizer keeps it. */
export function isDraining(target: SeenObject, guard: Guard): boolean {
  return isTerminating(target) && holdsByFinalizer(target, guard);
}

/** Whether the admission policy refuses an object's deletion on a guard's behalf. */
export function holdsByLabel({ metadata: { labels, uid } }: SeenObject, guard: Guard): boolean {
  return entry(labels, keyOf(guard)) !== undefined && entry(labels, IN_USE_LABEL) === uid;
}

/** The keys of the guards for which the admission policy refuses an object's deletion. */
export function refusingKeys(object: SeenObject): string[] {
  const { labels = {}, uid } = object.metadata;
  if (entry(labels, IN_USE_LABEL) !== uid || exemptionOf(object)) return [];
  return Object.keys(labels).filter(guardNameIn);
}

/** The labels of mode Deny. The uid makes them harmless on a copy, such as a Service's EndpointSlices. */
export function denyLabels(guard: Guard, uid: string): Record<string, string> {
  return { [keyOf(guard)]: 'deny', [IN_USE_LABEL]: uid };
}

/** Whether a guard holds an object in either way, as it may just after a change of mode. */
export function holds(target: SeenObject, guard: Guard): boolean {
  return holdsByFinalizer(target, guard) || holdsByLabel(target, guard);
}

/** Whether an object is held in the way that its guard's mode asks for. */
export function isHeld(target: SeenObject, guard: Guard): boolean {
  return (guard.spec.mode === 'Deny' ? holdsByLabel : holdsByFinalizer)(target, guard);
}

/** The annotation that exempts an object from every guard, if it has one. */
export function exemptionOf(target: SeenObject): string | undefined {
  if (hasAnnotation(target, DELETE_FOR_MOVE_ANNOTATION)) return DELETE_FOR_MOVE_ANNOTATION;
  const isForced = entry(target.metadata.annotations, FORCE_RELEASE) === 'true';
  return isForced ? FORCE_RELEASE : undefined;
}

/** Leaves a draft with the marks of its guard's mode, and none of the other mode's. */
export function mark(draft: KubeObject, guard: Guard): void {
  unmark(draft, guard);
  if (guard.spec.mode === 'Deny') {
    draft.metadata.labels = { ...draft.metadata.labels, ...denyLabels(guard, draft.metadata.uid) };
    return;
  }
  addFinalizer(draft, finalizerOf(guard));
  setAnnotation(draft, keyOf(guard), guard.spec.finalizer);
}

/** Removes all that one guard has put on a draft, and nothing else. */
export function unmark(draft: KubeObject, guard: Guard): void {
  const key = keyOf(guard);
  if (holdsByFinalizer(draft, guard)) removeFinalizer(draft, finalizerOf(guard));
  removeFinalizer(draft, key);
  setAnnotation(draft, key, undefined);
  setLabel(draft, key, undefined);
  const isDenied = Object.keys(draft.metadata.labels ?? {}).some((each) => each.startsWith(PREFIX));
  if (!isDenied) setLabel(draft, IN_USE_LABEL, undefined);
}
