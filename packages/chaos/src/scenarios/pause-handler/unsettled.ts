// The right state at rest.
import {
  conditionsOf,
  entry,
  getCondition,
  isTerminating,
  nameOf,
  valueAt,
  type AnyObject,
} from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import { BLOCK_MOVE_ANNOTATION } from '@deckhands/kit/kinds';
import type { Moment } from '../../history/moment.ts';
import {
  annotationOf,
  causesOf,
  choosesNothing,
  holdersOf,
  idOf,
  isAsUserLeftIt,
  isOfSource,
  isPaused,
  policiesIn,
  specOf,
  targetsIn,
} from './oracle.ts';

/** Every target and policy that is not yet as the Clusters and specs say. */
export function unsettled(now: Moment): string[] {
  const differences = (object: AnyObject, facts: Facts): string[] =>
    Object.entries(facts)
      .filter(([, [actual, right]]) => !jsonEqual(actual, right))
      .map(
        ([what, pair]) =>
          `${nameOf(object)}: ${what} is ${pair.map((each) => JSON.stringify(each)).join(', not ')}`,
      );
  return [
    ...targetsIn(now).flatMap((target) => differences(target, ofTarget(target, now))),
    ...policiesIn(now).flatMap((policy) => differences(policy, ofPolicy(policy, now))),
  ];
}

type Facts = Record<string, readonly [actual: unknown, right: unknown]>;

function ofTarget(target: AnyObject, now: Moment): Facts {
  const holding = policiesIn(now).filter((policy) => causesOf(policy, now, target).length > 0);
  const holds = holding.flatMap((policy) =>
    causesOf(policy, now, target).map((cause) => `${idOf(policy)} ${cause}`),
  );
  const isEnforced = holding.some((policy) => specOf(policy).onOverride === 'Enforce');
  const isRight =
    holds.length === 0
      ? isAsUserLeftIt(target)
      : isPaused(target) || (!isEnforced && isAsUserLeftIt(target));
  return {
    holders: [
      holdersOf(target)
        .map(({ policy, cause }) => `${policy} ${cause}`)
        .toSorted(),
      holds.toSorted(),
    ],
    label: [entry(target.metadata.labels, 'deckhands.dev/pause-held') === 'true', holds.length > 0],
    'the switch being right': [isRight, true],
  };
}

function ofPolicy(policy: AnyObject, now: Moment): Facts {
  const causes = causesOf(policy, now);
  const asked = targetsIn(now).filter((target) => causesOf(policy, now, target).length > 0);
  const problem = choosesNothing(policy, now)
    ? 'NoTargets'
    : asked.every(isPaused)
      ? undefined
      : 'Overridden';
  const reason = causes.length === 0 ? 'NotPaused' : (problem ?? 'Paused');
  const { until = 0, windows = [] } = specOf(policy);
  const edges = [until, ...windows.flatMap(({ start, end }) => [start, end])];
  const isClear = reason === 'Paused' && causes.some(isOfSource);
  const [paused, ready] = ['Paused', 'Ready'].map((type) =>
    getCondition(conditionsOf(policy), type),
  );
  return {
    terminating: [isTerminating(policy), false],
    'a time being near': [
      edges.some((edge) => edge > Date.now() && edge < Date.now() + 60_000),
      false,
    ],
    generation: [paused?.observedGeneration, policy.metadata.generation],
    Paused: [paused?.reason, reason],
    Ready: [ready?.reason, problem ?? 'AsExpected'],
    held: [valueAt(policy, ['status', 'held']), asked.filter(isPaused).length],
    'block-move': [
      annotationOf(policy, BLOCK_MOVE_ANNOTATION) !== undefined,
      specOf(policy).blockMove && !isClear,
    ],
  };
}
