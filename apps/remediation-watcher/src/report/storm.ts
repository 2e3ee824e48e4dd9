// A storm is kept in two conditions, where NHC keeps it too.
import type { Storm } from '../decide/threshold.ts';
import { announce, type CheckContext } from './conditions.ts';

/** The storm that a check's conditions record. */
export function recordedStorm({ conditions }: CheckContext): Storm {
  const cooldown = conditions.get('StormCooldownActive');
  if (conditions.get('StormActive')?.status !== 'True') return { phase: 'none' };
  if (cooldown?.status !== 'True') return { phase: 'active' };
  return { phase: 'cooling', since: Date.parse(cooldown.lastTransitionTime ?? '') };
}

const STORM_EVENTS = {
  active: {
    type: 'Warning',
    reason: 'StormRecoveryStarted',
    message: 'Too few nodes are healthy. Nothing starts until enough are, and the cooldown is over',
  },
  cooling: {
    type: 'Warning',
    reason: 'StormRecoveryCooldownStarted',
    message: 'Enough nodes are healthy again. Nothing starts until the cooldown is over',
  },
  none: { reason: 'StormRecoveryEnded', message: 'No storm is holding remediation back' },
} as const;

/** Records a storm, or with none to record, removes its conditions. */
export function reportStorm(ctx: CheckContext, storm: Storm | undefined): void {
  const { phase } = storm ?? { phase: 'none' };
  if (phase !== recordedStorm(ctx).phase) announce(ctx, STORM_EVENTS[phase]);
  const states = [
    ['StormActive', phase !== 'none'],
    ['StormCooldownActive', phase === 'cooling'],
  ] as const;
  for (const [type, isActive] of states) {
    const { message } = STORM_EVENTS[phase];
    if (storm) ctx.conditions.set(type, isActive, 'HealthyNodeThresholdChange', message);
    else ctx.conditions.remove(type);
  }
}
