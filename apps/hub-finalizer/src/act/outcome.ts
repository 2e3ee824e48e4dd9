import { isForbidden, nameOf, Unavailable, Unconfirmed, withRuleToAdd } from '@deckhands/kit';
import type { Problem } from '../api/reasons.ts';
import type { TargetDecision } from '../decide/index.ts';
import type { Dependent } from '../observe/observed.ts';
import { holds, isDraining } from '../observe/marks.ts';

/** A target after its action, with the phase that it has really reached. */
export interface Outcome extends TargetDecision {
  /** The action is still to be taken, and no change may come to start another run. */
  readonly needsRetry?: boolean;
  readonly hasFailed?: boolean;
  /** It was draining, and the guard's finalizer has just come off. */
  readonly isReleased?: boolean;
  readonly deleted?: readonly Dependent[];
}

/** The target stays as it was, as when the server no longer shows what the cache does. */
export function notTaken(decision: TargetDecision): Outcome {
  const { guard, object } = decision;
  const idle = holds(object, guard) ? 'Guarded' : 'Pending';
  const phase = isDraining(object, guard) ? 'Draining' : idle;
  return { ...decision, phase, problem: undefined, needsRetry: true };
}

/** What comes of an action that threw. A premise that no longer holds is no failure. */
export function afterError(decision: TargetDecision, error: unknown): Outcome {
  const outcome = notTaken(decision);
  if (error instanceof Unconfirmed && error.outcome === 'refuted') return outcome;
  return { ...outcome, problem: problemFrom(error, decision), hasFailed: true };
}

const WRITES = {
  patch: { doing: 'patch', verbs: ['get', 'patch'] },
  delete: { doing: 'delete the dependents of', verbs: ['delete'] },
  bind: { doing: 'change the bindings of', verbs: ['create', 'patch', 'delete'] },
};

function problemFrom(error: unknown, { action, object, bindings }: TargetDecision): Problem {
  if (error instanceof Unavailable) return { reason: error.reason, message: error.message };
  const { doing, verbs } = WRITES[bindings ? 'bind' : action === 'deleteDue' ? 'delete' : 'patch'];
  return {
    reason: isForbidden(error) ? 'Forbidden' : 'WriteFailed',
    message: `Cannot ${doing} ${nameOf(object)}: ${withRuleToAdd(error, verbs)}`,
  };
}
