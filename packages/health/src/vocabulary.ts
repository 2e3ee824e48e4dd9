// The few ways in which APIs report health. Each family's rules are put together from these.
import {
  catchingUp,
  degraded,
  down,
  notYet,
  reasonOr,
  unclear,
  undecided,
  unreported,
  type Fault,
  type Outcome,
} from './fault.ts';
import { textAt, type Condition, type Subject } from './subject.ts';
import { meaningOf } from './words.ts';

/** Judges one object. */
export type Rule = (it: Subject) => Fault[];

/** Says something of one object. */
export type Test = (it: Subject) => boolean;

/** What each of some words means. */
export type Outcomes = Readonly<Record<string, Outcome>>;

/** The rules of one project. */
export interface Family {
  /** Its API groups. `*.example.com` stands for every group under that name. */
  readonly groups: readonly string[];
  /** Knows its objects in other groups. */
  readonly recognises?: Test;
  readonly kinds?: Readonly<Record<string, Rule>>;
  /** The rule for its other kinds. Default: the general rule. */
  readonly otherwise?: Rule;
  /** Default: the usual fields, conditions and phases. */
  readonly isSuspended?: Test;
  /** Its controllers go on reporting on a suspended object. */
  readonly reportsWhileSuspended?: boolean;
  /** The generation that the status describes. Default: `status.observedGeneration`. */
  readonly observedGeneration?: (it: Subject) => unknown;
}

/** For a kind that never has a status. */
export const exists: Rule = () => [];

/** Gives several kinds, or several phases, the same meaning. Spaces divide the names. */
export function each<T>(names: string, meaning: T): Record<string, T> {
  return Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, meaning]),
  );
}

/** What a table has for a name that came from an object. */
export function lookUp<T>(
  table: Readonly<Record<string, T>> | undefined,
  name: string,
): T | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}

/** The faults of every rule. */
export function all(...rules: Rule[]): Rule {
  return (it) => rules.flatMap((rule) => rule(it));
}

/** The faults of the first rule that finds any, which explain what the later ones would find. */
export function first(...rules: Rule[]): Rule {
  return (it) => rules.reduce<Fault[]>((found, rule) => (found.length > 0 ? found : rule(it)), []);
}

/** One rule or another. */
export function given(test: Test, rule: Rule, otherwise: Rule = exists): Rule {
  return (it) => (test(it) ? rule : otherwise)(it);
}

/** Whether there is anything at a path. */
export function has(path: string): Test {
  return (it) => (it.at(path) ?? undefined) !== undefined;
}

/** For a kind whose status is optional. */
export function ifReported(rule: Rule): Rule {
  return given((it) => it.hasStatus, rule);
}

/** For a rule that looks only for faults, and would find none where there is no status. */
export function onceReported(rule: Rule): Rule {
  return given(
    (it) => it.hasStatus,
    rule,
    () => unreported(),
  );
}

/** It is not ready, and the reason tells whether it is on its way. */
export const notReady: Outcome = (reason, message) =>
  (meaningOf(reason) === 'work' && reason.endsWith('ing') ? notYet : down)(reason, message);

/** The outcome of a condition, in its own words, if it has the given status. */
export function faultIf(
  condition: Condition | undefined,
  status: Condition['status'],
  outcome: Outcome,
): Fault[] {
  return condition?.status === status ? outcome(condition.reason, condition.message) : [];
}

/** Whether any of some observed generations is not the object's own. */
export function lag(it: Subject, ...observed: unknown[]): Fault[] {
  if (!observed.some((generation) => it.isBehind(generation))) return [];
  return catchingUp('GenerationNotObserved', 'its status does not describe its latest spec');
}

/** A condition that must be there, True, and of this generation. `outcomes` go by reason, then status. */
export function needs(type: string, outcomes: Outcomes = {}): Rule {
  return (it) => {
    const found = it.condition(type);
    if (!found) return unreported(it.hasStatus ? `${type} condition` : undefined);
    const { status, said, reason, message, observedGeneration } = found;
    const outcome =
      lookUp(outcomes, reason) ??
      lookUp(outcomes, textAt(said) ?? status) ??
      (status === 'False' ? notReady : undecided);
    return [...(status === 'True' ? [] : outcome(reason, message)), ...lag(it, observedGeneration)];
  };
}

/** The same, for a condition that may be absent. */
export function wants(type: string, outcomes?: Outcomes): Rule {
  return given((it) => it.condition(type) !== undefined, needs(type, outcomes));
}

/** Conditions that mean something when they have a status. A pattern matches their types. */
export function when(types: string | RegExp, status: Condition['status'], outcome: Outcome): Rule {
  const matches = ({ type }: Condition): boolean =>
    typeof types === 'string' ? type === types : types.test(type);
  return (it) => it.conditions.filter(matches).flatMap((found) => faultIf(found, status, outcome));
}

/** The outcome of a field's word, with the status's own message if it has one. */
export function inWords(it: Subject, field: string, word: string, outcome: Outcome): Fault[] {
  const name = word
    .slice(0, 256)
    .replaceAll(/(?:^|[^A-Za-z\d]+)(.?)/g, (_, initial: string) => initial.toUpperCase());
  const detail = it.text('status.message');
  return outcome(
    reasonOr(name, 'NotReady'),
    `its ${field} is ${word}${detail ? `: ${detail}` : ''}`,
  );
}

/** A word that a later release has added may tell of a failure or of work, but proves no health. */
const unlisted: Outcome = (reason, message) => {
  const meaning = meaningOf(reason);
  if (meaning === 'failure') return down(reason, message);
  return (meaning === 'work' ? undecided : unclear)(reason, message);
};

/** A field of the status that must hold a word. One that is not listed means `otherwise`. */
export function phase(field: string, outcomes: Outcomes, otherwise: Outcome = unlisted): Rule {
  return (it) => {
    const word = it.text(`status.${field}`);
    if (word === undefined) return unreported(it.hasStatus ? field : undefined);
    return inWords(it, field, word, lookUp(outcomes, word) ?? otherwise);
  };
}

/** The same, for a field that may be absent, and whose other words mean nothing. */
export function hint(field: string, outcomes: Outcomes): Rule {
  return given(
    (it) => it.text(`status.${field}`) !== undefined,
    phase(field, outcomes, () => []),
  );
}

/** A field of the status that must be `true`. */
export function flag(field: string, outcome: Outcome = down): Rule {
  return onceReported((it) =>
    it.at(`status.${field}`) === true ? [] : outcome('NotReady', `its ${field} is not true`),
  );
}

/** A field of the status that holds an error, or a list of them, as text or with a `message`. */
export function errorIn(field: string, outcome: Outcome = down): Rule {
  return (it) => {
    const found = it.list(`status.${field}`)[0] ?? it.at(`status.${field}`);
    const error = textAt(found) ?? textAt(found, 'message');
    return error === undefined ? [] : outcome('ErrorReported', error);
  };
}

/** Compares how many of something are ready with how many should be. */
export function shortfall(ready: number, wanted: number, things: string): Fault[] {
  if (ready >= wanted) return [];
  const message = `${ready} of ${wanted} ${things} are ready`;
  return ready > 0
    ? degraded('ReplicasUnavailable', message)
    : down('NoReplicasAvailable', message);
}

/** A count in the status that must reach the number at a path, if there is one. */
export function counts(field: string, wantedAt: string, things: string): Rule {
  return (it) => shortfall(it.count(field), it.number(wantedAt) ?? 0, things);
}

/** Judges each entry of a list in the status as if it were the whole status. */
export function forEach(field: string, rule: Rule): Rule {
  return (it) => it.list(`status.${field}`).flatMap((part) => rule(it.within(part)));
}

/** The same, for a list that must have an entry. */
export function forEachOfSome(field: string, rule: Rule): Rule {
  return given(
    (it) => it.list(`status.${field}`).length > 0,
    forEach(field, rule),
    () => unreported(`status.${field}`),
  );
}
