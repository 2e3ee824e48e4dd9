// Follows one handler's problems through time.
import { ensure } from '../api/collections.ts';
import { compareText } from '../api/text.ts';
import { formatDuration, parseDuration } from '../api/time.ts';
import {
  commonReason,
  joinLines,
  statusOfProblem,
  type Aspect,
  type Finding,
  type AspectProblem,
} from './aggregate-problem.ts';
import { asReason } from './reason.ts';

/** How long things must last before they show. */
export interface Inertia {
  /** Before `Degraded` turns True. Default: two minutes. */
  readonly degradedMs?: number;
  /** Before `Available` turns False. Default: 0. */
  readonly availableMs?: number;
  /** Before either turns back. A problem that returns sooner keeps its clock. Default: 0. */
  readonly recoveryMs?: number;
}

/** What is known of a handler's past and of the time. */
export interface Timeline {
  readonly now: Date;
  readonly inertia: Inertia;
  readonly previous: readonly Finding[];
  readonly affects: readonly Aspect[];
  readonly wasAvailable: boolean;
  /** Hears of each time at which a finding will change by itself. */
  readonly onDeadline: (time: number) => void;
}

const MAX_MESSAGE_BYTES = 512;

/** The findings for a handler's problems. Unless `isComplete`, an absent problem may still exist. */
export function findingsOf(
  problems: readonly AspectProblem[],
  isComplete: boolean,
  timeline: Timeline,
): Finding[] {
  const groups = new Map<string, { first: AspectProblem; all: AspectProblem[] }>();
  for (const problem of problems) {
    const clock = clockOf({ ...headOf(problem), reason: asReason(problem.reason) });
    ensure(groups, clock, () => ({ first: problem, all: [] })).all.push(problem);
  }
  const previous = new Map(timeline.previous.map((finding) => [clockOf(finding), finding]));
  const present = [...groups].map(([clock, { first, all }]) =>
    presentFinding(first, all, previous.get(clock), timeline),
  );
  const past = [...previous]
    .filter(([clock, { status }]) => !groups.has(clock) && status !== 'Unknown')
    .flatMap(([, finding]): Finding[] =>
      isComplete ? afterClearing(finding, timeline) : [{ ...finding, state: 'Dormant' }],
    );
  return [...present, ...past].toSorted((a, b) => compareText(clockOf(a), clockOf(b)));
}

type Head = Pick<Finding, 'type' | 'status' | 'for'>;

function headOf(problem: AspectProblem): Head {
  const { type, inertiaMs } = problem;
  const own = inertiaMs === undefined ? {} : { for: formatDuration(inertiaMs) };
  return { type, status: statusOfProblem(problem), ...own };
}

/** The reason is left out where it can be, or a fault that keeps changing it would never mature. */
function clockOf(finding: Head & Pick<Finding, 'reason'>): string {
  const own = finding.for === undefined ? '' : ` ${finding.reason} ${finding.for}`;
  return `${finding.type} ${finding.status}${own}`;
}

function presentFinding(
  first: AspectProblem,
  all: readonly AspectProblem[],
  previous: Finding | undefined,
  timeline: Timeline,
): Finding {
  const { now, affects, onDeadline } = timeline;
  const head = headOf(first);
  const lines = all.map((problem) => problem.message).toSorted(compareText);
  const message = joinLines(lines, MAX_MESSAGE_BYTES);
  // One that has stalled stays stalled, however much the others move.
  const hasMoved =
    previous?.message !== message &&
    all.some((problem) => problem.restartsOnChange) &&
    !(previous?.state === 'Active' && lines.some((line) => previous.message.includes(line)));
  const since = previous && !hasMoved ? previous.since : now.toISOString();
  const finding = { ...head, reason: commonReason(all), message, since };

  if (!affects.includes(head.type)) return { ...finding, state: 'Ignored' };
  const inertiaMs = inertiaOf(head, timeline);
  const dueAt = Date.parse(since) + inertiaMs;
  // A clock that another replica started may be ahead of ours.
  const isPending = inertiaMs > 0 && dueAt > now.getTime();
  if (isPending) onDeadline(dueAt);
  return { ...finding, state: isPending ? 'Pending' : 'Active' };
}

function inertiaOf(head: Head, { inertia, wasAvailable }: Timeline): number {
  const { degradedMs = 120_000, availableMs = 0 } = inertia;
  // Inertia may prolong Available, but never invent it.
  if (head.type === 'Available' && !wasAvailable) return 0;
  if (head.for !== undefined) return parseDuration(head.for);
  if (head.status === 'Unknown') return 0;
  return { Available: availableMs, Degraded: degradedMs, Progressing: 0, Upgradeable: 0 }[
    head.type
  ];
}

function afterClearing(finding: Finding, timeline: Timeline): Finding[] {
  const { now, inertia, affects, onDeadline } = timeline;
  const { type, state, clearedAt = now.toISOString() } = finding;
  const endsAt = Date.parse(clearedAt) + (inertia.recoveryMs ?? 0);
  const canLinger = (type === 'Available' || type === 'Degraded') && affects.includes(type);
  if (!canLinger || !(endsAt > now.getTime())) return [];
  onDeadline(endsAt);
  const hasCounted = state === 'Active' || state === 'Recovering';
  return [{ ...finding, clearedAt, state: hasCounted ? 'Recovering' : 'Dormant' }];
}
