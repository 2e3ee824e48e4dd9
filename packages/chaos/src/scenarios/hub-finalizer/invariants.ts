import { isTerminating, nameOf, type AnyObject } from '@deckhands/kit';
import { isOf, type Moment } from '../../history/moment.ts';
import type { Invariant, Step } from '../../scenario.ts';
import { covers, dependentsThroughout, entriesOf, holds, selects, versionIn } from './manual.ts';
import { Guard, GUARDS, Hub } from './objects.ts';
import { secretOutlivesItsUser } from './secret.ts';

/** What must be true of each of the operator's writes. */
export function invariantsOf(): Record<string, Invariant> {
  /**
   * Every moment in which a hub has been held as it now is, be that alive or terminating. The reads
   * behind a write all come in that time, so what is true throughout it needs no window.
   */
  const whileHeld = (name: string, hub: AnyObject, end: Moment): Moment[] => {
    const moments = end.lineage();
    const lastOther = moments.findLastIndex((moment) => {
      const then = versionIn(moment, hub);
      return !then || !holds(name, then) || isTerminating(then) !== isTerminating(hub);
    });
    return moments.slice(lastOther + 1);
  };

  const mayRelease = (name: string, hub: AnyObject, { before }: Step): boolean => {
    // Labels can refuse a deletion, but not hold one that has begun.
    if (name === 'deny' && isTerminating(hub)) return true;
    const moments = whileHeld(name, hub, before);
    return editionsIn(moments, name).some(
      (guard) =>
        !covers(guard, hub) ||
        (isTerminating(guard) && !isTerminating(hub)) ||
        dependentsThroughout(moments, entriesOf(guard), hub).length === 0,
    );
  };

  return {
    'no target is released while an earlier dependent exists': (step) => {
      const { request, type, old, object } = step;
      if (!request || !old || !isOf(Hub, old)) return undefined;
      const released = GUARDS.filter(
        (name) => holds(name, old) && (type === 'DELETED' || !holds(name, object)),
      );
      if (released.length === 0) return undefined;
      const early = released.find((name) => !mayRelease(name, old, step));
      return !early || `the guard ${early} released ${nameOf(old)}`;
    },

    'no Secret is released while something names it': secretOutlivesItsUser,

    "nothing outside a guard's selection is deleted": (step) => {
      const doomed = deletedIn(step);
      if (!doomed) return undefined;
      return groundsFor(doomed, step).length > 0 || `${nameOf(doomed)} was not selected`;
    },

    'nothing is deleted before the lower waves have gone': (step) => {
      const doomed = deletedIn(step);
      const grounds = doomed ? groundsFor(doomed, step) : [];
      if (!doomed || grounds.length === 0 || grounds.some(({ wave }) => wave === 0))
        return undefined;
      const isDue = grounds.some(({ guard, hub, wave, moment }) => {
        const lower = entriesOf(guard).filter((each) => each.wave < wave);
        return dependentsThroughout(whileHeld('drain', hub, moment), lower, hub).length === 0;
      });
      return isDue || `${nameOf(doomed)} was not due`;
    },

    'a guard leaves nothing behind': ({ type, object, before }) => {
      if (type !== 'DELETED' || !isOf(Guard, object) || !isTerminating(object)) return undefined;
      const stranded = before.list(Hub).find((hub) => holds(object.metadata.name, hub));
      return !stranded || `${nameOf(object)} has gone, and still holds ${nameOf(stranded)}`;
    },
  };
}

/** The object that the operator has just deleted, if it has. */
function deletedIn({ request, old }: Step): AnyObject | undefined {
  return request?.method === 'DELETE' ? old : undefined;
}

/** A guard that wanted an object deleted for a draining hub. */
interface Ground {
  readonly guard: AnyObject;
  readonly hub: AnyObject;
  readonly wave: number;
  readonly moment: Moment;
}

/** The guard and the hub may each be as they were at any moment of the window. */
function groundsFor(doomed: AnyObject, { window }: Step): Ground[] {
  const guards = editionsIn(window, 'drain');
  return window.flatMap((moment) =>
    moment
      .list(Hub)
      .filter((hub) => isTerminating(hub) && holds('drain', hub))
      .flatMap((hub) =>
        guards
          .filter((guard) => covers(guard, hub))
          .flatMap((guard) =>
            entriesOf(guard)
              .filter((each) => each.policy === 'Delete' && selects(each, hub, doomed))
              .map(({ wave }) => ({ guard, hub, wave, moment })),
          ),
      ),
  );
}

function editionsIn(moments: readonly Moment[], name: string): AnyObject[] {
  return [...new Set(moments.flatMap((moment) => moment.get(Guard, { name }) ?? []))];
}
