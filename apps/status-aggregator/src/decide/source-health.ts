// From the faults of a source's objects to the problems of the source.
import { fault, unknown } from '@deckhands/health';
import {
  kindOf,
  listed,
  nameOf,
  scaled,
  TerminalError,
  type Aspect,
  type HealthHandler,
  type AspectProblem,
  type Problem,
} from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import type { SourceSpec } from '../api/source.ts';
import type { Fault } from '../observe/expressions.ts';
import type { Evidence, Judged } from '../observe/observed.ts';
import { cleanedUpJobs, type Completed } from './cleaned-up-jobs.ts';
import { whyMisspelt } from './misspelt-kind.ts';
import { relatedTo } from './related-objects.ts';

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
    case 'not-installed': {
      const mistake = whyMisspelt(kindOf(source));
      const message = mistake ? `${evidence.message}; ${mistake}` : evidence.message;
      const problems = source.minCount === 0 && !mistake ? [] : missing(message);
      return { ...handler, matched: 0, available: 0, check: () => ({ problems }) };
    }
    case 'read':
      return { ...handler, ...healthOfObjects(source, evidence, clock, completed) };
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
  { resource, objects }: Extract<Evidence, { is: 'read' }>,
  clock: Clock,
  stored: Completed,
): Omit<SourceHealth, 'name'> {
  const { cleanedUp, completed } = cleanedUpJobs(source, objects, stored);
  const matches = objects.filter(({ verdict }) => !verdict.isExcluded);
  const each = matches.map((judged) => problemsOf(source, judged, clock));
  const outages = each.map((own) => own.filter(({ type }) => type === 'Available'));
  const matched = matches.length + cleanedUp.length;
  const available = outages.filter((own) => own.length === 0).length + cleanedUp.length;
  const mayBeAvailable =
    outages.filter((own) => own.every((one) => one.unknown)).length + cleanedUp.length;
  const needed = scaled(source.minAvailable, matched);
  const bearsOnSource = (problem: AspectProblem): boolean =>
    problem.type !== 'Available' || (problem.unknown ? available : mayBeAvailable) < needed;
  const found = new Set([...objects.map(({ object }) => object.metadata.name), ...cleanedUp]);
  const problems = [...shortage(source, found, matched), ...each.flat().filter(bearsOnSource)];

  const keys = matches.map(({ object }) => object.metadata);
  const relatedObjects = relatedTo(resource, keys);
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
  const isStale = verdict.staleAt !== undefined && verdict.staleAt <= clock.now;
  const faults = isStale ? [...verdict.faults, ...tooOld(source)] : verdict.faults;
  const problems = faults.map(({ ifItLasts, inertiaMs, ...rest }) => ({
    ...rest,
    message: `${nameOf(object)}: ${rest.message}`,
    inertiaMs: ifItLasts ? clock.degradedMs : inertiaMs,
  }));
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

function tooOld({ maxAge }: SourceSpec): Fault[] {
  const message = `its timestamp is more than ${maxAge?.after} old`;
  return [unknown('Available', 'SourceStale', message), fault('Degraded', 'SourceStale', message)];
}

/** What is wrong with the number of objects, whatever their state. */
function shortage(
  source: SourceSpec,
  found: ReadonlySet<string>,
  matched: number,
): AspectProblem[] {
  const { names = [], minCount, minAvailable } = source;
  const kind = kindText(kindOf(source));
  const absent = names.filter((name) => !found.has(name));
  const isShort = matched < (minCount ?? 1);
  if (absent.length > 0 && (isShort || minCount === undefined)) {
    return missing(`found no ${kind} named ${listed(absent)}`);
  }
  if (isShort) return missing(`found ${matched} ${kind}, and needs ${minCount ?? 1}`);
  const needed = scaled(minAvailable, matched);
  if (matched === 0 || matched >= needed) return [];
  return missing(`found ${matched} ${kind}, and needs ${needed} available`);
}

function missing(message: string): AspectProblem[] {
  return [
    { type: 'Available', reason: 'SourceMissing', message },
    { type: 'Degraded', reason: 'SourceMissing', message },
  ];
}
