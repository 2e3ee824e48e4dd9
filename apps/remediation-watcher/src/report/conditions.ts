import { conditionsOf, getCondition, type Context } from '@deckhands/kit';
import type { EventReport, Problem } from '../api/reasons.ts';

/** The conditions that the controller owns. */
export const CONDITIONS = [
  'Ready',
  'Disabled',
  'StormActive',
  'StormCooldownActive',
  'LeftoverWebhook',
] as const;

/** The context of a run of a check. */
export type CheckContext = Context<(typeof CONDITIONS)[number]>;

/** The reason for `Ready` while NHC leads. */
export const STANDING_DOWN = 'StandingDown';

/** Whether a check's status is NHC's to write, apart from `Ready`. */
export function isStandingDown(check: object): boolean {
  return getCondition(conditionsOf(check), 'Ready')?.reason === STANDING_DOWN;
}

/** A storm outlasts a run that fails, and what NHC writes, with no generation, is not ours to undo. */
export function keepsCondition(type: string, check: object): boolean {
  const isFromNhc = getCondition(conditionsOf(check), type)?.observedGeneration === undefined;
  return type.startsWith('Storm') || (type !== 'Ready' && (isFromNhc || isStandingDown(check)));
}

/** Sends an Event, with NHC's prefix. */
export function announce(ctx: Pick<Context, 'event'>, event: EventReport): void {
  ctx.event({ ...event, message: `[remediation] ${event.message}` });
}

/** Sets `Ready` to False, and says so in an Event. */
export function reportNotReady(ctx: CheckContext, { reason, message }: Problem): void {
  ctx.conditions.set('Ready', false, reason, message);
  announce(ctx, { type: 'Warning', reason, message, standing: true });
}

/** Reports a check as disabled. */
export function reportDisabled(ctx: CheckContext, { reason, message }: Problem): void {
  ctx.conditions.set('Disabled', true, reason, message);
  ctx.conditions.set('Ready', false, reason, message);
  const text = `${reason}: ${message}`;
  announce(ctx, { type: 'Warning', reason: 'Disabled', message: text, standing: true });
}
