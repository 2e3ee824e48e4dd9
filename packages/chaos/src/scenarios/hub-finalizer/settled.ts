import {
  conditionsOf,
  getCondition,
  isTerminating,
  nameOf,
  valueAt,
  type AnyObject,
} from '@deckhands/kit';
import type { Moment } from '../../history/moment.ts';
import { covers, dependentsThroughout, entriesOf, holds } from './manual.ts';
import { Guard, GUARDS, Hub, Spec } from './objects.ts';

/** Everything that the operator still has to put right. */
export function unsettled(now: Moment): string[] {
  return GUARDS.flatMap((name) => {
    const guard = now.get(Guard, { name });
    const hubs = now.list(Hub);
    const wrong = hubs.filter((hub) => holds(name, hub) !== (!!guard && mustHold(now, guard, hub)));
    return [
      ...wrong.map((hub) => `${name} must ${holds(name, hub) ? 'release' : 'hold'} ${nameOf(hub)}`),
      ...(guard ? leftFor(now, guard).map((what) => `${name} must ${what}`) : []),
    ];
  });
}

function mustHold(now: Moment, guard: AnyObject, hub: AnyObject): boolean {
  if (!covers(guard, hub)) return false;
  const { mode, attach } = Spec.parse(guard.spec);
  const isInUse = dependentsThroughout([now], entriesOf(guard), hub).length > 0;
  if (isTerminating(hub)) return isInUse && mode !== 'Deny' && holds(guard.metadata.name, hub);
  return !isTerminating(guard) && (isInUse || (mode !== 'Deny' && attach === 'Always'));
}

function leftFor(now: Moment, guard: AnyObject): string[] {
  const held = now.list(Hub).filter((hub) => holds(guard.metadata.name, hub));
  const draining = held.filter((hub) => isTerminating(hub));
  const reason = (type: string): string => getCondition(conditionsOf(guard), type)?.reason ?? '';
  const { mode } = Spec.parse(guard.spec);
  const checks: [boolean, string][] = [
    [!isTerminating(guard) || draining.length > 0, 'go'],
    [valueAt(guard, ['status', 'observedGeneration']) === guard.metadata.generation, 'be observed'],
    [valueAt(guard, ['status', 'held']) === held.length, `count ${held.length} as held`],
    [reason('Blocking') === (draining.length > 0 ? 'Draining' : 'AsExpected'), 'say if it blocks'],
    [reason('Stalled') === 'AsExpected', 'not be stalled'],
    // The admission policy is left out, so that users can delete any hub.
    [
      ['TooLate', mode === 'Deny' ? 'PolicyMissing' : 'AsExpected'].includes(reason('Ready')),
      'be ready',
    ],
  ];
  return [
    ...checks.filter(([isMet]) => !isMet).map(([, what]) => what),
    ...draining.flatMap((hub) => dueFor(now, guard, hub)).map((due) => `delete ${nameOf(due)}`),
  ];
}

function dueFor(now: Moment, guard: AnyObject, hub: AnyObject): AnyObject[] {
  const left = entriesOf(guard).filter(
    (each) => dependentsThroughout([now], [each], hub).length > 0,
  );
  const lowest = Math.min(...left.map(({ wave }) => wave));
  const due = left.filter(({ wave, policy }) => wave === lowest && policy === 'Delete');
  return dependentsThroughout([now], due, hub).filter((object) => !isTerminating(object));
}
