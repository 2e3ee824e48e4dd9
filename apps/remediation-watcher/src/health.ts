import type { Frozen } from '@deckhands/kit';
import type { Platform } from './pass.ts';
import type { Policy } from './policy.ts';
import type { NodeFields } from './views.ts';

/** An unbroken run of listed unhealthy states on one node. */
export interface Illness {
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
 * A node's illness, or `undefined` if no listed condition matches. A node that moves from one listed
 * state to another carries on from `earlier`, and is due once the whole run outlasts each duration.
 */
export function illnessOf(
  { conditions }: Frozen<NodeFields>,
  rules: Policy['unhealthy'],
  earlier: Illness | undefined,
  now: number,
): Illness | undefined {
  // Every node comes through here in every pass, so a well one must cost little.
  if (!conditions.some((condition) => ruleFor(condition, rules))) return undefined;
  const states = conditions.flatMap((condition): State | [] => {
    const { type, status, since } = condition;
    const rule = ruleFor(condition, rules);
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

/** Whether an illness has lasted long enough to be remediated. */
export function isDue(illness: Illness | undefined, now: number): boolean {
  return illness !== undefined && now > illness.dueAt;
}

/** Only the exact value `true` excludes a node. */
export function isExcluded({ excludeLabel }: Frozen<NodeFields>): boolean {
  return excludeLabel === 'true';
}

/** Whether a node is shutting down, and OpenShift's own health check looks after that. */
export function isLeftToPlatform({ conditions }: Frozen<NodeFields>, platform: Platform): boolean {
  return platform.handlesTermination && conditions.some(({ type }) => type === 'Terminating');
}

function ruleFor(
  { type, status }: { type: string; status: string },
  rules: Policy['unhealthy'],
): Policy['unhealthy'][number] | undefined {
  return rules.find((rule) => rule.status === status && rule.type === type);
}
