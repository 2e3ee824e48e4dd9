// From what a run found to the policy's conditions.
import { AS_EXPECTED, listed, truncate, type ConditionStatus } from '@deckhands/kit';
import { compareText } from '@deckhands/kit/internal';
import { MAX_PROBLEMS, IMPACTS, type Policy, type StatusProblem } from '../api/policy.ts';

type Value = Readonly<{ status: ConditionStatus; reason: string; message: string }>;

/** Whether a problem with this reason goes away by itself. */
export function isWait(reason: string): boolean {
  return reason === 'Waiting' || reason === 'Confirming';
}

/** Problems in a stable order, most serious first. A wait comes after what needs a person. */
export function ranked(problems: readonly StatusProblem[]): StatusProblem[] {
  const rank = ({ impact = 'PausedFalse', reason }: StatusProblem): number =>
    IMPACTS.indexOf(impact) * 2 + Number(isWait(reason));
  return problems.toSorted((a, b) => rank(a) - rank(b) || compareText(a.object, b.object));
}

/** As much of ranked problems as a status holds. */
export function capped(problems: readonly StatusProblem[]): Omit<StatusProblem, 'impact'>[] {
  return problems
    .slice(0, MAX_PROBLEMS)
    .map(({ object, reason, message }) => ({ object, reason, message: truncate(message, 1024) }));
}

function because(status: ConditionStatus, problems: readonly StatusProblem[]): Value | undefined {
  const [first] = problems;
  if (!first) return undefined;
  const more = problems.length > 1 ? ` (and ${problems.length - 1} more)` : '';
  return { status, reason: first.reason, message: `${first.object}: ${first.message}${more}` };
}

export function readyCondition(problems: readonly StatusProblem[]): Value {
  const serious = problems.filter(({ impact }) => impact !== 'None');
  return because('False', serious) ?? { status: 'True', reason: AS_EXPECTED, message: '' };
}

/** `Paused`, from ranked problems, why a pause is asked for, and how many targets are still held. */
export function pausedCondition(
  problems: readonly StatusProblem[],
  causes: readonly string[],
  held: number,
  spec: Pick<Policy['spec'], 'paused' | 'until' | 'reason'>,
  now: Date,
): Value {
  const having = (wanted: StatusProblem['impact']): StatusProblem[] =>
    problems.filter(({ impact = 'PausedFalse' }) => impact === wanted);
  const unknown = because('Unknown', having('PausedUnknown'));
  if (unknown) return unknown;
  if (causes.length > 0) {
    const message = spec.reason ? `${spec.reason} (${listed(causes)})` : listed(causes);
    return because('False', having('PausedFalse')) ?? { status: 'True', reason: 'Paused', message };
  }
  return held > 0
    ? { status: 'False', reason: 'StillHeld', message: `Targets that are still held: ${held}` }
    : { status: 'False', reason: 'NotPaused', message: remarkOnUntil(spec, now) };
}

function remarkOnUntil(
  { paused, until }: Pick<Policy['spec'], 'paused' | 'until'>,
  now: Date,
): string {
  if (!until) return '';
  if (paused) return `The hold that spec.paused asks for ended at ${until}`;
  return Date.parse(until) > +now ? 'spec.until has no effect without spec.paused' : '';
}
