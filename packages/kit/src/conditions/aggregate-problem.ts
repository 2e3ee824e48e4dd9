// The words that `aggregate` is spoken in.
import type { ConditionStatus } from '../api/condition.ts';
import type { Problem } from '../api/problem.ts';
import { truncate } from '../api/text.ts';
import { asReason } from './reason.ts';

/** The conditions that handlers report on. `Ready` follows from them. */
export const ASPECTS = ['Available', 'Progressing', 'Degraded', 'Upgradeable'] as const;

/** One of {@link ASPECTS}. */
export type Aspect = (typeof ASPECTS)[number];

/** Something that is wrong now. */
export interface AspectProblem extends Problem {
  readonly type: Aspect;
  /** The handler cannot tell whether it is wrong. Default: false. */
  readonly unknown?: boolean | undefined;
  /** Gives this reason a clock and an inertia of its own. Default: those of its type. */
  readonly inertiaMs?: number | undefined;
  /** Its message tells of progress, so a change to it starts the clock again. Default: false. */
  readonly restartsOnChange?: boolean | undefined;
}

/**
 * What a finding can be. `Active` and `Recovering` ones count, and a `Pending` one will once its
 * inertia ends. A `Dormant` one only keeps its clock, and an `Ignored` one is only listed.
 */
export const FINDING_STATES = ['Active', 'Pending', 'Recovering', 'Dormant', 'Ignored'] as const;

/** A handler's problems that share a clock. It is plain JSON, to be stored in a status. */
export interface Finding extends Problem {
  readonly type: Aspect;
  readonly status: ConditionStatus;
  readonly state: (typeof FINDING_STATES)[number];
  readonly since: string;
  /** Its own inertia, if it has one. */
  readonly for?: string | undefined;
  /** When it was first missed, while recovery keeps it. */
  readonly clearedAt?: string | undefined;
}

/** The status that a condition has when all is well. */
export function happyStatus(type: Aspect): 'True' | 'False' {
  return type === 'Available' || type === 'Upgradeable' ? 'True' : 'False';
}

/** The status that a problem gives its condition. */
export function statusOfProblem({ type, unknown }: AspectProblem): ConditionStatus {
  if (unknown) return 'Unknown';
  return happyStatus(type) === 'True' ? 'False' : 'True';
}

/** The reason that all share. Joining different ones would give metrics a label without bounds. */
export function commonReason(parts: readonly { readonly reason: string }[]): string {
  const [first, second] = new Set(parts.map(({ reason }) => reason));
  return first !== undefined && second === undefined ? asReason(first) : 'MultipleProblems';
}

/** As many distinct lines as fit, and the number of the rest. */
export function joinLines(lines: readonly string[], maxBytes: number): string {
  const [first = '', ...rest] = new Set(lines);
  const room = maxBytes - `; and ${rest.length} more`.length;
  let text = truncate(first, room);
  for (const [index, line] of rest.entries()) {
    const longer = `${text}; ${line}`;
    if (Buffer.byteLength(longer) > room) return `${text}; and ${rest.length - index} more`;
    text = longer;
  }
  return text;
}
