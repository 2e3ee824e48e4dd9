// Writes to the targets, each on its own.
import {
  listed,
  settleEach,
  Unavailable,
  Unconfirmed,
  withRuleToAdd,
  type Context,
  type Premise,
} from '@deckhands/kit';
import type { Problem } from '../api/reasons.ts';
import { recordOf } from '../api/record.ts';
import { isOn } from '../api/switches.ts';
import { applyAction, type Action } from '../decide/action.ts';
import { actionFor, type Decision, type TargetDecision } from '../decide/index.ts';
import { choosesAlike } from '../observe/choose.ts';
import { targetPremises } from './premises.ts';

const CHANGED: Problem = { reason: 'Confirming', message: 'It changed after it was read' };

/** What came of the decision about one target. Its `object` is as the run has left it. */
export interface Outcome extends TargetDecision {
  readonly isGone?: boolean;
  readonly taken?: Action | undefined;
  /** Why a write that it needs was not made. */
  readonly problem?: Problem | undefined;
}

/** Gives an outcome for every target, whether it needed a write or not. */
export async function writeTargets(ctx: Context<string>, decision: Decision): Promise<Outcome[]> {
  const premisesOf = targetPremises(ctx, decision);
  const results = await settleEach(decision.targets, async (each) =>
    each.action ? write(ctx, each, premisesOf(each)) : each,
  );
  const outcomes = results.map((result): Outcome =>
    result.ok ? result.value : { ...result.item, problem: problemOf(result.error) },
  );
  if (outcomes.some(({ problem }) => problem)) ctx.retry();
  return outcomes;
}

/** After a conflict the action is worked out again, but within what was decided and confirmed. */
async function write(
  ctx: Context<string>,
  decision: TargetDecision,
  given: readonly Premise[],
): Promise<Outcome> {
  const { object: seen } = decision;
  const { how } = decision.kind;
  let action: Action | undefined;
  let problem: Problem | undefined;
  const { outcome, object = seen } = await ctx.edit(
    seen,
    (draft) => {
      // With no record, only another policy's backup could say what came before that pause.
      const isPausedUnseen = how && !recordOf(draft) && isOn(draft, how) && !isOn(seen, how);
      problem = choosesAlike(draft, seen) && !isPausedUnseen ? undefined : CHANGED;
      action = problem ? undefined : actionFor(decision, draft);
      applyAction(action, draft);
    },
    // Without a spec, it could be taken for metadata alone.
    { given, because: explanationOf(decision), from: 'spec' in seen ? seen : undefined },
  );
  const taken = outcome === 'patched' ? action : undefined;
  const backup = action ? action.record : decision.backup;
  return { ...decision, object, backup, isGone: outcome === 'gone', taken, problem };
}

function problemOf(error: unknown): Problem {
  const message = withRuleToAdd(error, ['patch']);
  if (error instanceof Unavailable) return { reason: 'NotConfirmed', message };
  if (error instanceof Unconfirmed && error.outcome !== 'unknown') {
    return { reason: error.outcome === 'refuted' ? 'Confirming' : 'NotConfirmed', message };
  }
  return { reason: 'WriteFailed', message };
}

function explanationOf({ action, wanted, ended }: TargetDecision): string {
  if (action?.type === 'label again') return `${action.type}: its label is missing`;
  if (action?.type === 'ask again') return `${action.type}: Flux has yet to acknowledge`;
  const causes = listed((wanted.length > 0 ? wanted : ended).map(({ cause }) => cause));
  return `${action?.type}: it is ${wanted.length > 0 ? 'held' : 'no longer held'} for ${causes}`;
}
