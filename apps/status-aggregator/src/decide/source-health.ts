// From the faults of a source's objects to the problems of the source.
import { fault, unknown } from '@deckhands/health';
import {
  nameOf,
  scaled,
  TerminalError,
  type Aspect,
  type HealthHandler,
  type AspectProblem,
  type Problem,
} from '@deckhands/kit';
import type { SourceSpec } from '../api/source.ts';
import type { Evidence, Judged } from '../observe/observed.ts';
import { missing, type Fault, type Verdict } from '../observe/verdict.ts';
import { censusOf, type Census } from './census.ts';
import type { Completed } from './cleaned-up-jobs.ts';

/** A source as a handler for the kit's `aggregate`, with what status and `plan` say about it. */
export interface SourceHealth extends HealthHandler {
  readonly matched?: number;
  readonly available?: number;
  /** When the next of its objects will be too old, which may be never. */
  readonly staleAt?: number;
  /** The names of its objects that have been told to rest. */
  readonly suspended?: readonly string[];
  readonly completed?: Completed;
}

/** The time, and how long a fault that counts only if it lasts must last. */
interface Clock {
  readonly now: number;
  readonly degradedMs: number;
}

const AFFECTS = {
  Critical: ['Available', 'Progressing', 'Degraded', 'Upgradeable'],
  Degrading: ['Progressing', 'Degraded', 'Upgradeable'],
  Informational: [],
} satisfies Record<SourceSpec['impact'], Aspect[]>;

/** Decides what is wrong with a source. */
export function sourceHealth(
  source: SourceSpec,
  evidence: Evidence,
  clock: Clock,
  completed: Completed,
): SourceHealth {
  const handler = { name: source.name, affects: AFFECTS[source.impact], completed };
  switch (evidence.is) {
    case 'disabled':
      return { ...handler, check: () => ({}) };
    case 'not-installed':
    case 'read':
    case 'listed':
      return {
        ...handler,
        ...healthOfObjects(source, censusOf(source, evidence, completed), clock),
      };
    default:
      return { ...handler, check: () => ({ problems: unread(evidence) }) };
  }
}

/**
 * A cycle is a known mistake. Anything else is thrown, so that the kit says Unknown, and keeps the
 * clocks of problems that may still be there.
 */
function unread({ reason, message }: Problem): AspectProblem[] {
  if (reason !== 'Cycle') throw new TerminalError(reason, message);
  return [
    { type: 'Available', reason, message, unknown: true },
    { type: 'Degraded', reason, message, inertiaMs: 0 },
  ];
}

function healthOfObjects(
  source: SourceSpec,
  { matches, cleanedUp, shortage, completed, relatedObjects }: Census,
  clock: Clock,
): Omit<SourceHealth, 'name'> {
  const each = matches.map((judged) => problemsOf(source, judged, clock));
  const outages = each.map((own) => own.filter(({ type }) => type === 'Available'));
  const matched = matches.length + cleanedUp;
  const available = outages.filter((own) => own.length === 0).length + cleanedUp;
  const mayBeAvailable =
    outages.filter((own) => own.every((one) => one.unknown)).length + cleanedUp;
  const needed = scaled(source.minAvailable, matched);
  const bearsOnSource = (problem: AspectProblem): boolean =>
    problem.type !== 'Available' || (problem.unknown ? available : mayBeAvailable) < needed;
  const problems = [
    ...(shortage ? missing(shortage.message) : []),
    ...each.flat().filter(bearsOnSource),
  ];

  const staleAt = matches
    .map(({ verdict }) => verdict.staleAt ?? Infinity)
    .reduce((soonest, time) => (time > clock.now ? Math.min(soonest, time) : soonest), Infinity);
  const suspended = matches
    .filter(({ verdict }) => verdict.suspended)
    .map(({ object }) => nameOf(object));
  return {
    matched,
    available,
    staleAt,
    suspended,
    completed,
    check: () => ({ problems, relatedObjects }),
  };
}

/** One object's problems. Whatever makes it unavailable also degrades its source. */
function problemsOf(
  source: SourceSpec,
  { object, verdict }: Judged,
  clock: Clock,
): AspectProblem[] {
  const problems = faultsAt(clock.now, source, verdict).map(
    ({ ifItLasts, inertiaMs, ...rest }) => ({
      ...rest,
      message: `${nameOf(object)}: ${rest.message}`,
      inertiaMs: ifItLasts ? clock.degradedMs : inertiaMs,
    }),
  );
  // A fault with a clock of its own may be reset or far off, so cannot stand in for an outage.
  const isExplained = (outage: AspectProblem): boolean =>
    problems.some(
      (other) =>
        other.type === 'Degraded' &&
        (outage.unknown === true || (!other.unknown && other.inertiaMs === undefined)),
    );
  const implied = problems
    .filter((problem) => problem.type === 'Available' && !isExplained(problem))
    .map(({ inertiaMs, ...problem }): AspectProblem => ({
      ...problem,
      type: 'Degraded',
      inertiaMs: inertiaMs === undefined ? undefined : Math.max(inertiaMs, clock.degradedMs),
    }));
  return [...problems, ...implied];
}

/** An object's faults, with that of having passed its source's `maxAge`. */
export function faultsAt(now: number, { maxAge }: SourceSpec, verdict: Verdict): readonly Fault[] {
  if (verdict.staleAt === undefined || verdict.staleAt > now) return verdict.faults;
  const why = ['SourceStale', `its timestamp is more than ${maxAge?.after} old`] as const;
  return [...verdict.faults, unknown('Available', ...why), fault('Degraded', ...why)];
}
