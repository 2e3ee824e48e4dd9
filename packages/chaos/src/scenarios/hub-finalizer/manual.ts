// What hub-finalizer's manual says of a guard and a hub.
import { entry, hasAnnotation, hasFinalizer, kindOf, type AnyObject } from '@deckhands/kit';
import type { Moment } from '../../history/moment.ts';
import { EXEMPTIONS, Spec, type Entry } from './objects.ts';

/** Whether a guard selects a hub that is not exempt. */
export function covers(guard: AnyObject, hub: AnyObject): boolean {
  const isExempt = EXEMPTIONS.some((key) => hasAnnotation(hub, key));
  return !isExempt && hasLabels(hub, Spec.parse(guard.spec).target.selector);
}

/** Whether the guard of this name holds a hub, with its finalizer or its Deny labels. */
export function holds(name: string, hub: AnyObject): boolean {
  const key = `deckhands.dev/guard-${name}`;
  const { labels, annotations, uid } = hub.metadata;
  const isDenied = entry(labels, key) === 'deny' && entry(labels, 'deckhands.dev/in-use') === uid;
  return isDenied || hasFinalizer(hub, entry(annotations, key) ?? key);
}

/** A guard's entries. */
export function entriesOf(guard: AnyObject): Entry[] {
  return Spec.parse(guard.spec).dependents;
}

/** Whether an entry makes an object a hub's dependent. */
export function selects({ kind, selector }: Entry, hub: AnyObject, object: AnyObject): boolean {
  const isOfHub = entry(object.metadata.labels, 'hub') === hub.metadata.name;
  return object.kind === kind && isOfHub && hasLabels(object, selector);
}

/** The dependents that one of these entries selects in every one of these moments. */
export function dependentsThroughout(
  moments: readonly Moment[],
  entries: readonly Entry[],
  hub: AnyObject,
): AnyObject[] {
  return entries.flatMap((each) =>
    (moments[0]?.list(kindOf(each)) ?? []).filter((object) =>
      moments.every((moment) => {
        const then = versionIn(moment, object);
        return then && selects(each, hub, then);
      }),
    ),
  );
}

/** An object as it was at some moment, if it existed. */
export function versionIn(moment: Moment, object: AnyObject): AnyObject | undefined {
  const found = moment.get(kindOf(object), object.metadata);
  return found?.metadata.uid === object.metadata.uid ? found : undefined;
}

function hasLabels({ metadata }: AnyObject, { matchLabels }: Entry['selector']): boolean {
  return Object.entries(matchLabels).every(([key, value]) => entry(metadata.labels, key) === value);
}
