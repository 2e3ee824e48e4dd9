import { isTerminating } from '@deckhands/kit';
import type { ReadObject } from '../api/object.ts';
import { holdsOf } from '../api/record.ts';
import type { Observed } from '../observe/index.ts';
import type { Target } from '../observe/targets.ts';
import { asserts, nextAction, type Action, type Wish } from './action.ts';
import { causesOf, decideHolds, type Holds, type Pauses } from './holds.ts';
import { decideKinds, type KindsDecision } from './kinds.ts';
import { decideMove, type Move } from './move.ts';
import { startsOf } from './starts.ts';
import { timetableOf } from './timetable.ts';

/** What a policy makes of one target. */
export interface TargetDecision extends Target, Holds, Omit<Wish, 'backup'> {
  readonly isBackingOff: boolean;
  /** The write that it needs, as it was read. */
  readonly action?: Action | undefined;
}

/** What one run is to bring about. */
export interface Decision extends Pauses {
  /** What it was made from, and so what its writes must confirm. */
  readonly observed: Observed;
  readonly targets: readonly TargetDecision[];
  readonly kinds: KindsDecision;
  readonly move: Move | undefined;
}

/** `now` opens windows and goes into records. Backoffs run on `monotonicNow`, which no step of the clock moves. */
export function decide(observed: Observed, now: Date, monotonicNow: number): Decision {
  const { policy, id, memory } = observed;
  const timetable = timetableOf(isTerminating(policy) ? { paused: false } : policy.spec, +now);
  const causes = causesOf(observed, timetable);
  const present = observed.targets.flatMap(({ object }) => holdsOf(object, id));
  const starts = startsOf(present, causes.keys(), memory.starts, policy.status, now);

  const targets = observed.targets.map((target) => {
    const holds = decideHolds(observed, { causes, starts, timetable }, target);
    const until = memory.backoffs.get(target.object.metadata.uid)?.until ?? 0;
    const isBackingOff = holds.isAsked && until > monotonicNow;
    const enforces = policy.spec.onOverride === 'Enforce' && !isBackingOff;
    const mayWithdraw = observed.rights.withdrawable.has(target.kind);
    const wanted = { ...target, ...holds, enforces, mayWithdraw, isBackingOff };
    return { ...wanted, action: actionFor(wanted, target.object) };
  });
  const kinds = decideKinds(observed, targets);
  return { observed, timetable, causes, starts, targets, kinds, move: decideMove(observed) };
}

/** The write that carries out a decision on this state of its target, if it needs one. */
export function actionFor(decision: TargetDecision, object: ReadObject): Action | undefined {
  const { how } = decision.kind;
  const action = how && nextAction(object, how, decision);
  return action && decision.isBackingOff && asserts(action) ? undefined : action;
}
