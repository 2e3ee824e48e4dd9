// From the faults of a source's objects to the problems of the source.
import {
  kindOf,
  kindText,
  listed,
  nameOf,
  scaled,
  TerminalError,
  type Aspect,
  type HealthHandler,
  type Identity,
  type AspectProblem,
  type Resource,
} from '@deckhands/kit';
import { relatedTo } from './related-objects.ts';
import type { Verdict } from './rules/expressions.ts';
import { fault, unknown, type Fault } from './rules/fault.ts';
import type { SourceSpec } from './source-schema.ts';

/** An object, and what was made of it. */
export interface Judged {
  readonly object: Identity;
  readonly verdict: Verdict;
}

/** What came of looking at a source. */
export type Evidence =
  | { readonly is: 'read'; readonly resource: Resource; readonly objects: readonly Judged[] }
  | { readonly is: 'not-installed'; readonly message: string }
  | { readonly is: 'not-synced'; readonly message: string }
  /** Its expressions have yet to reach every object. */
  | { readonly is: 'unfinished' }
  | { readonly is: 'unreadable'; readonly error: unknown }
  | { readonly is: 'disabled' };

/** A source as a handler for the kit's `aggregate`, with what status and `plan` say about it. */
export interface SourceHealth extends HealthHandler {
  readonly matched?: number;
  readonly available?: number;
  /** When the next of its objects will be too old. */
  readonly staleAt?: number | undefined;
}

/** The time, and what a fault's `for: 'degraded'` stands for. */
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
export function sourceHealth(source: SourceSpec, evidence: Evidence, clock: Clock): SourceHealth {
  const handler = { name: source.name, affects: AFFECTS[source.impact] };
  switch (evidence.is) {
    case 'disabled':
      return { ...handler, check: () => ({}) };
    case 'not-installed': {
      const problems = source.minCount === 0 ? [] : missing(evidence.message);
      return { ...handler, matched: 0, available: 0, check: () => ({ problems }) };
    }
    case 'not-synced':
      return { ...handler, check: () => notJudged(evidence.message) };
    case 'unfinished':
      return {
        ...handler,
        check: () => notJudged('its expressions have yet to reach every object'),
      };
    case 'unreadable':
      return { ...handler, check: () => ({ problems: unreadable(evidence.error) }) };
    case 'read':
      return { ...handler, ...healthOfObjects(source, evidence, clock) };
  }
}

/** Thrown, so that the kit keeps the clocks of problems that may still be there. */
function notJudged(message: string): never {
  throw new TerminalError('NotJudged', message);
}

/** A cycle is a known mistake. Anything else is thrown, which the kit reports as Unknown. */
function unreadable(error: unknown): AspectProblem[] {
  if (!(error instanceof TerminalError && error.reason === 'Cycle')) throw error;
  const cycle = { reason: error.reason, message: error.message };
  return [
    { ...cycle, type: 'Available', unknown: true },
    { ...cycle, type: 'Degraded', inertiaMs: 0 },
  ];
}

function healthOfObjects(
  source: SourceSpec,
  { resource, objects }: Extract<Evidence, { is: 'read' }>,
  clock: Clock,
): Omit<SourceHealth, 'name'> {
  const matches = objects.filter(({ verdict }) => !verdict.isExcluded);
  const each = matches.map((judged) => problemsOf(source, judged, clock));
  const outages = each.map((own) => own.filter(({ type }) => type === 'Available'));
  const matched = matches.length;
  const available = outages.filter((own) => own.length === 0).length;
  const mayBeAvailable = outages.filter((own) => own.every((one) => one.unknown)).length;
  const needed = scaled(source.minAvailable, matched);
  const bearsOnSource = (problem: AspectProblem): boolean =>
    problem.type !== 'Available' || (problem.unknown ? available : mayBeAvailable) < needed;
  const problems = [...shortage(source, objects, matched), ...each.flat().filter(bearsOnSource)];

  const relatedObjects = relatedTo(
    resource,
    matches.map(({ object }) => object.metadata),
  );
  const staleAt = matches
    .map(({ verdict }) => verdict.staleAt ?? Infinity)
    .reduce((soonest, time) => (time > clock.now ? Math.min(soonest, time) : soonest), Infinity);
  return {
    matched,
    available,
    staleAt: staleAt === Infinity ? undefined : staleAt,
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
  const problems = faults.map(({ for: own, ...rest }) => ({
    ...rest,
    message: `${nameOf(object)}: ${rest.message}`,
    inertiaMs: own === 'degraded' ? clock.degradedMs : own,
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
  selected: readonly Judged[],
  matched: number,
): AspectProblem[] {
  const { names = [], minCount, minAvailable } = source;
  const kind = kindText(kindOf(source));
  const found = new Set(selected.map(({ object }) => object.metadata.name));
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
