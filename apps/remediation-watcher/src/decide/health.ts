import type { Observed } from '../observe/observe.ts';
import { ruleFor } from '../observe/policy.ts';
import type { SeenNode } from '../observe/views.ts';

/** The time for which a node has been in listed unhealthy states without a break. */
export interface UnhealthyPeriod {
  readonly startedAt: number;
  /** The longest duration among the states that it has been through. */
  readonly longestMs: number;
  /** The node is pending until this time, and unhealthy after it. */
  readonly dueAt: number;
  /** The states that it is in now, the one that is due soonest first. */
  readonly states: readonly State[];
}

interface State {
  /** Such as `Ready=False`. */
  readonly name: string;
  readonly since: number | undefined;
  readonly durationMs: number;
}

/**
 * A node's period, or `undefined` if no listed condition matches. A node that moves from one listed
 * state to another carries on from `earlier`, and is due once the period outlasts each duration.
 */
export function unhealthyPeriodOf(
  { conditions }: SeenNode,
  { policy, platform }: Observed,
  earlier: UnhealthyPeriod | undefined,
  now: number,
): UnhealthyPeriod | undefined {
  if (!conditions.some((condition) => ruleFor(condition, policy))) return undefined;
  // OpenShift's own health check may look after a node that is shutting down.
  const isTerminating = conditions.some(({ type }) => type === 'Terminating');
  if (platform.handlesTermination && isTerminating) return undefined;
  const states = conditions.flatMap((condition): State | [] => {
    const { type, status, since } = condition;
    const rule = ruleFor(condition, policy);
    return rule ? { name: `${type}=${status}`, since, durationMs: rule.durationMs } : [];
  });

  // A state that is back with a new time has been left, perhaps for health, while nobody looked.
  const hasReturned = ({ name, since }: State): boolean =>
    earlier?.states.some((was) => was.name === name && was.since !== since) ?? false;
  const carried = states.every(hasReturned) ? undefined : earlier;
  const startedAt = Math.min(
    carried?.startedAt ?? Infinity,
    now,
    ...states.map((s) => s.since ?? now),
  );
  const longestMs = Math.max(carried?.longestMs ?? 0, ...states.map((s) => s.durationMs));
  const dueAtOf = ({ since, durationMs }: State): number =>
    Math.min(startedAt + longestMs, (since ?? Infinity) + durationMs);
  states.sort((a, b) => dueAtOf(a) - dueAtOf(b));
  return { startedAt, longestMs, dueAt: Math.min(...states.map(dueAtOf)), states };
}

/** Whether a period has lasted long enough to be remediated. */
export function isDue(period: UnhealthyPeriod | undefined, now: number): boolean {
  return period !== undefined && now > period.dueAt;
}

/** Only the exact value `true` excludes a node. */
export function isExcluded({ excludeLabel }: SeenNode): boolean {
  return excludeLabel === 'true';
}
