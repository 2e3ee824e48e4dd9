// Tells people what a run did and found: Events, metrics, conditions and status.
import { AS_EXPECTED, InvalidField, listed, Unavailable } from '@deckhands/kit';
import { isNotSynced } from '@deckhands/kit/internal';
import type { Backoff } from '../act/memory.ts';
import type { Outcome } from '../act/outcome.ts';
import type { Check } from '../api/check.ts';
import type { Problem } from '../api/reasons.ts';
import type { Decision } from '../decide/decision.ts';
import { announce, reportDisabled, reportNotReady, type CheckContext } from './conditions.ts';
import { newHerald } from './events.ts';
import { reportCounts } from './gauges.ts';
import { countOld, countRemoval, labelsOf, ongoing } from './metrics.ts';
import { disabledStatus, newListWriter, statusOf } from './status.ts';
import { reportStorm } from './storm.ts';

const UNANSWERED = 'SafetyCheckUnanswered';

/** Reports why the run acted, and each action that went through. */
export function reportActions(
  ctx: CheckContext,
  decision: Decision,
  outcomes: readonly Outcome[],
): void {
  if (outcomes.length > 0) ctx.memory(newHerald).tellActions(ctx, decision, outcomes);
  for (const { action } of outcomes.filter(({ result }) => result === 'done')) {
    if (action.type === 'remove') countRemoval(action.object);
    else if (action.type === 'flagOld') countOld(action.object);
  }
}

/** Reports how things are at the end of a run. */
export function reportState(
  ctx: CheckContext,
  check: Check,
  decision: Decision,
  backoffs: ReadonlyMap<string, Backoff>,
): void {
  const { policy, remediations, disabled, unanswered } = decision.observed;
  const usedBytes = Buffer.byteLength(JSON.stringify([check.metadata, check.spec]));
  const status = statusOf(decision, usedBytes);
  const unhealthyNodes = ctx.memory(newListWriter)(
    status?.unhealthyNodes,
    check.status?.unhealthyNodes,
  );
  check.status = { ...check.status, ...status, unhealthyNodes };
  ctx.memory(newHerald).tellState(ctx, decision);
  reportCounts(ctx, decision);
  reportStorm(ctx, policy.stormCooldownMs === undefined ? undefined : decision.history.storm);
  for (const object of remediations) {
    if (object.check === policy.check) ctx.report(ongoing, labelsOf(object), 1);
  }
  const failures = [...backoffs]
    .filter(([, { isFailure }]) => isFailure)
    .map(([node, { message }]) => `Node ${node}: ${message}`);
  for (const message of failures) {
    announce(ctx, { type: 'Warning', reason: 'ActionFailed', message, standing: true });
  }
  if (disabled) return reportDisabled(ctx, disabled);

  const message = 'The check is valid, and its templates are usable';
  if (ctx.conditions.get('Disabled')?.status !== 'False') {
    announce(ctx, { reason: 'Enabled', message });
  }
  ctx.conditions.set('Disabled', false, 'NodeHealthCheckEnabled', message);
  if (unanswered) reportNotReady(ctx, { reason: UNANSWERED, message: unanswered });
  else if (failures.length > 0)
    ctx.conditions.set('Ready', false, 'ActionFailed', listed(failures, 3));
  else if (decision.futility) reportNotReady(ctx, decision.futility);
  else ctx.conditions.set('Ready', true, AS_EXPECTED);
}

/** Reports a run that could not decide. A spec that makes no sense disables the check; the rest is thrown on. */
export function reportFailure(ctx: CheckContext, check: Check, error: unknown): void {
  if (error instanceof Unavailable) {
    if (!isNotSynced(error)) reportNotReady(ctx, { reason: UNANSWERED, message: error.message });
    throw error;
  }
  const message = error instanceof InvalidField ? error.message : ctx.specProblem;
  if (message === undefined) throw error;
  const problem: Problem = { reason: 'InvalidSpec', message };
  reportDisabled(ctx, problem);
  check.status = { ...check.status, ...disabledStatus(problem) };
}
