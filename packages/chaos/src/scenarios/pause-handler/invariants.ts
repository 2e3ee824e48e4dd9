import {
  conditionsOf,
  getCondition,
  isTerminating,
  kindOf,
  nameOf,
  type AnyObject,
} from '@deckhands/kit';
import { jsonEqual, kindText } from '@deckhands/kit/internal';
import type { Moment } from '../../history/moment.ts';
import type { Invariant, Step } from '../../scenario.ts';
import { fleet, SAVED } from './objects.ts';
import {
  annotationOf,
  causesOf,
  clusterOf,
  holdersOf,
  idOf,
  isAsUserLeftIt,
  isOfSource,
  isPaused,
  policiesIn,
  policyIn,
  specOf,
  switchValue,
  targetsIn,
  type Holder,
} from './oracle.ts';

/** What must hold at every step. */
export const invariants: Record<string, Invariant> = {
  'every paused value is restored exactly': ({ object, old, after }) => {
    const isHeld = (target: AnyObject | undefined): boolean =>
      holdersOf(target).length > 0 || annotationOf(target, SAVED) !== undefined;
    if (!targetsIn(after).includes(object) || isHeld(object)) return undefined;
    if (isAsUserLeftIt(object)) return isHeld(old) || undefined;
    return `${nameOf(object)} was left with ${JSON.stringify(switchValue(object))}`;
  },

  'no hold ends while its pause lasts': onTarget((old, step) => {
    const { object, window } = step;
    const ended = without(holdersOf(old), holdersOf(object));
    const hasLetGo = isPaused(old) && !isPaused(object);
    if (hasLetGo && holdersOf(object).length > 0) return `${nameOf(object)} runs, but is held`;
    const early = ended.find(({ policy: id, cause }) =>
      versionsOf(id, window).every((policy) =>
        window.every((moment) => {
          const causes = policy ? causesOf(policy, moment, old, periodOf(step)) : [];
          // Except in a fleet, the policy's other cause must take over without a break.
          const isLast =
            holdersOf(object, id).length === 0 && policy?.metadata.name !== fleet.metadata.name;
          return isLast ? causes.length > 0 : causes.includes(cause);
        }),
      ),
    );
    if (early) return `${nameOf(object)} lost ${early.policy} for ${early.cause}`;
    return ended.length > 0 || undefined;
  }),

  'an edit during a hold stays, except under Enforce or for a new holder': onTarget(
    (old, { object, window }) => {
      const holders = holdersOf(old);
      if (holders.length === 0 || isPaused(old) || object.metadata.ownerReferences)
        return undefined;
      if (switchValue(old) === switchValue(object)) return true;
      const enforces = ({ policy: id }: Holder): boolean =>
        versionsOf(id, window).some((policy) => policy && specOf(policy).onOverride === 'Enforce');
      const mayPause = without(holdersOf(object), holders).length > 0 || holders.some(enforces);
      return (mayPause && isPaused(object)) || `the edit to ${nameOf(object)} was undone`;
    },
  ),

  'a hold starts only once its policy would find it again': onTarget((old, { object, before }) => {
    const [started] = without(holdersOf(object), holdersOf(old));
    if (!started) return undefined;
    return (
      isInCare(object, policyIn(before, started.policy)) ||
      `${started.policy} has no note of ${nameOf(object)}`
    );
  }),

  'a policy leaves no hold behind, unless its source has vanished': ({
    old,
    before,
    after,
    window,
  }) => {
    if (!old || !policiesIn(before).includes(old)) return undefined;
    const id = idOf(old);
    const left = targetsIn(after).filter(
      (each) => isInCare(each, old) && !isInCare(each, policyIn(after, id)),
    );
    const hasVanished = ({ cause }: Holder): boolean =>
      isTerminating(old) && isOfSource(cause) && window.some((moment) => !clusterOf(cause, moment));
    const orphan = left.find((target) => !holdersOf(target, id).every(hasVanished));
    return orphan ? `${id} left ${nameOf(orphan)}` : left.length > 0 || undefined;
  },

  'Paused turns True only once every target is held': (step) => {
    const { old, object, before, request, window } = step;
    if (!request || !old || !policiesIn(before).includes(old)) return undefined;
    const [was, is] = [old, object].map((each) => getCondition(conditionsOf(each), 'Paused'));
    const isNew = was?.status !== 'True' && is?.status === 'True';
    // A fleet's True is about the Clusters that its message names.
    const isAboutAll =
      is?.observedGeneration === old.metadata.generation && !specOf(old).source?.selector;
    if (!isNew || !isAboutAll) return undefined;
    const runsIn = (moment: Moment, { metadata, ...type }: AnyObject): boolean => {
      const target = moment.get(kindOf(type), metadata);
      if (
        !target ||
        isTerminating(target) ||
        causesOf(old, moment, target, periodOf(step)).length === 0
      )
        return false;
      return !isPaused(target) || holdersOf(target, idOf(old)).length === 0;
    };
    const running = targetsIn(before).find((target) =>
      window.every((each) => runsIn(each, target)),
    );
    return !running || `${idOf(old)} does not hold ${nameOf(running)}`;
  },
};

/** Judges only the operator's writes to a target. */
function onTarget(judge: (old: AnyObject, step: Step) => ReturnType<Invariant>): Invariant {
  return (step) => {
    const { request, old, before } = step;
    return request && old && targetsIn(before).includes(old) ? judge(old, step) : undefined;
  };
}

/** The times of day between which a step may have been decided. */
function periodOf({ windowStart, at }: Step): [number, number] {
  const offset = Date.now() - performance.now();
  return [offset + windowStart, offset + at];
}

function without(holders: readonly Holder[], others: readonly Holder[]): Holder[] {
  return holders.filter((holder) => !others.some((other) => jsonEqual(holder, other)));
}

function versionsOf(id: string, window: readonly Moment[]): (AnyObject | undefined)[] {
  return [...new Set(window.map((moment) => policyIn(moment, id)))];
}

/** Whether a policy has its finalizer, and a note of a target's kind. */
function isInCare(target: AnyObject, policy: AnyObject | undefined): boolean {
  const kinds = annotationOf(policy, 'deckhands.dev/pause-kinds')?.split(',') ?? [];
  const isKept = policy?.metadata.finalizers?.some((name) => name.includes('deckhands.dev/'));
  return isKept === true && kinds.includes(kindText(kindOf(target)));
}
