import { listed, nameOf, type Context } from '@deckhands/kit';
import type { Outcomes } from '../act/index.ts';
import type { Outcome } from '../act/targets.ts';
import { MAX_PROBLEMS, type StatusProblem } from '../api/policy.ts';
import { pausesWith } from '../api/switches.ts';
import type { Observed } from '../observe/index.ts';
import { isWait } from './conditions.ts';
import { deletionWarning } from './problems.ts';

const OF_ACTIONS = [
  ['pause', 'Normal', 'Paused', 'Paused'],
  ['pause again', 'Warning', 'Enforced', 'Enforced'],
  ['restore', 'Normal', 'Restored', 'Restored'],
] as const;

/** Sends the Events for what a run did, what it leaves behind, and what is wrong. */
export function sendEvents(
  ctx: Context<string>,
  { id, policy, deleted }: Observed,
  outcomes: Outcomes,
  problems: readonly StatusProblem[],
): void {
  for (const [action, type, reason, text] of OF_ACTIONS) {
    const written = outcomes.targets.filter(({ taken }) => taken?.type === action);
    const names = written.map(({ object }) => nameOf(object));
    if (names.length > 0) ctx.event({ type, reason, message: `${text} ${listed(names)}` });
  }
  const unrecoverable = outcomes.targets
    .filter(isBeyondRestoring)
    .map(({ object }) => nameOf(object));
  if (unrecoverable.length > 0) {
    const message = `The record is gone, so the pause will not end, for ${listed(unrecoverable)}`;
    ctx.event({ type: 'Warning', reason: 'RecordLost', message });
  }
  const { reason: why } = policy.spec;
  for (const { object: about, taken, wanted } of why ? outcomes.targets : []) {
    const isNews = taken?.type === 'pause' || taken?.type === 'update the record';
    if (isNews && wanted.length > 0)
      ctx.event({ about, reason: 'Paused', message: `Paused by ${id}: ${why}` });
  }
  // What a policy leaves behind is said only once, so it must not be crowded out.
  for (const problem of new Set([...problems.slice(0, MAX_PROBLEMS), ...outcomes.problems])) {
    const { reason } = problem;
    const message = `${problem.object}: ${problem.message}`;
    if (isWait(reason)) ctx.explain(message);
    else if (reason !== 'Terminating')
      ctx.event({ type: 'Warning', reason, message, standing: true });
  }
  for (const target of deleted) {
    const message = `${nameOf(target.object)}: ${deletionWarning(target)}`;
    ctx.event({ type: 'Warning', reason: 'DeletedWhilePaused', message });
  }
}

/** Whether its record had to be written again with no backup to go by. */
function isBeyondRestoring({ taken, kind: { how } }: Outcome): boolean {
  return (
    taken?.type === 'record again' && how !== undefined && pausesWith(how, taken.record?.previous)
  );
}
