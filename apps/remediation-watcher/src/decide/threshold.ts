import { scaled } from '@deckhands/kit';
import type { Policy } from '../observe/policy.ts';

/** How many of the selected nodes must be healthy for remediation to go ahead. */
export function minimumHealthy({ field, amount }: Policy['threshold'], selected: number): number {
  const count = scaled(amount, selected);
  return field === 'minHealthy' ? count : Math.max(selected - count, 0);
}

/** A storm is active while too few nodes are healthy, and then cools down. */
export type Storm =
  | { readonly phase: 'none' | 'active' }
  | { readonly phase: 'cooling'; readonly since: number };

interface StormInputs {
  readonly isBelowMinimum: boolean;
  /** Nodes that are only pending, as in a rolling restart, begin no storm. */
  readonly hasUnhealthyNode: boolean;
  readonly cooldownMs: number | undefined;
}

/** The storm's next state. */
export function nextStorm(storm: Storm, inputs: StormInputs, now: number): Storm {
  const { isBelowMinimum, hasUnhealthyNode, cooldownMs } = inputs;
  if (cooldownMs === undefined) return { phase: 'none' };
  if (storm.phase === 'none' && !(isBelowMinimum && hasUnhealthyNode)) return storm;
  if (isBelowMinimum) return { phase: 'active' };
  if (storm.phase !== 'cooling') return { phase: 'cooling', since: now };
  return now < cooldownEnd(storm.since, cooldownMs) ? storm : { phase: 'none' };
}

/** When a cooldown ends. Its start is stored in whole seconds, so it counts from the next one. */
export function cooldownEnd(since: number, cooldownMs = 0): number {
  return (Math.floor(since / 1000) + 1) * 1000 + cooldownMs;
}
