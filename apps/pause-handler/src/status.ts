// From what a run found to the policy's conditions.
import { AS_EXPECTED, compareText, listed, truncate, type ConditionStatus } from '@deckhands/kit';
import { MAX_PROBLEMS } from './api.ts';

/** Something that is wrong, or not done yet. */
export interface Problem {
  readonly object: string;
  readonly reason: string;
  readonly message: string;
  /**
   * What it affects. `doubt`: it is unknown whether a pause is asked for. `gap`, the default: a
   * pause is incomplete. `ready`: only `Ready`. `warning`: no condition.
   */
  readonly effect?: 'doubt' | 'gap' | 'ready' | 'warning';
}

/** A condition's value. */
interface Verdict {
  readonly status: ConditionStatus;
  readonly reason: string;
  readonly message: string;
}

const SEVERITY = ['doubt', 'gap', 'ready', 'warning'];

/** Whether a problem with this reason goes away by itself. */
export function isWait(reason: string): boolean {
  return reason === 'Waiting' || reason === 'Confirming';
}

/** Problems in a stable order, most serious first. A wait comes after what needs a person. */
export function ranked(problems: readonly Problem[]): Problem[] {
  const rank = ({ effect = 'gap', reason }: Problem): number =>
    SEVERITY.indexOf(effect) * 2 + Number(isWait(reason));
  return problems.toSorted((a, b) => rank(a) - rank(b) || compareText(a.object, b.object));
}

/** As much of ranked problems as a status holds. */
export function capped(problems: readonly Problem[]): Omit<Problem, 'effect'>[] {
  return problems
    .slice(0, MAX_PROBLEMS)
    .map(({ object, reason, message }) => ({ object, reason, message: truncate(message, 1024) }));
}

function because(status: ConditionStatus, problems: readonly Problem[]): Verdict | undefined {
  const [first] = problems;
  if (!first) return undefined;
  const more = problems.length > 1 ? ` (and ${problems.length - 1} more)` : '';
  return { status, reason: first.reason, message: `${first.object}: ${first.message}${more}` };
}

/** `Ready`, from ranked problems. */
export function readyVerdict(problems: readonly Problem[]): Verdict {
  const serious = problems.filter(({ effect }) => effect !== 'warning');
  return because('False', serious) ?? { status: 'True', reason: AS_EXPECTED, message: '' };
}

/** `Paused`, from ranked problems, why a pause is asked for, and how many targets are still held. */
export function pausedVerdict(
  problems: readonly Problem[],
  causes: readonly string[],
  held: number,
): Verdict {
  const having = (wanted: Problem['effect']): Problem[] =>
    problems.filter(({ effect = 'gap' }) => effect === wanted);
  const doubt = because('Unknown', having('doubt'));
  if (doubt) return doubt;
  if (causes.length > 0) {
    const message = listed(causes);
    return because('False', having('gap')) ?? { status: 'True', reason: 'Paused', message };
  }
  return held > 0
    ? { status: 'False', reason: 'StillHeld', message: `Targets that are still held: ${held}` }
    : { status: 'False', reason: 'NotPaused', message: '' };
}
