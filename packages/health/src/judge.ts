import { familyOf } from './families/index.ts';
import { unclear, unreported, type Fault } from './fault.ts';
import { general } from './general/index.ts';
import { isBeingScaled } from './kubernetes/workloads.ts';
import { comesOfSuspension, saysSuspended, withLifecycle } from './lifecycle.ts';
import { Subject } from './subject.ts';
import { verdictOf, type Verdict } from './verdict.ts';
import { exists, lag, lookUp, type Family } from './vocabulary.ts';

/** What a caller may know that an object cannot say. */
export interface JudgeOptions {
  /** False if objects of its kind never have a status. Default: true. */
  readonly expectsStatus?: boolean | undefined;
}

/** What a caller's own rules made of an object. */
export interface OwnRules<F extends Fault> extends JudgeOptions {
  readonly faults: readonly F[];
  /** Conditions that nobody reads may be left behind for good, so only these can be stale. */
  readonly readsCondition?: (type: string) => boolean;
}

const MAX_FAULTS_OF_A_SORT = 4;

/** Says whether a Kubernetes object is healthy, and why not. It takes anything, and never throws. */
export function judge(object: unknown, { expectsStatus = true }: JudgeOptions = {}): Verdict {
  return assess(object, (it, family) => {
    const fallback = expectsStatus || it.hasStatus ? (family.otherwise ?? general) : exists;
    const rule = lookUp(family.kinds, it.kind) ?? fallback;
    // Scaling drops only Progressing. The pending SourceStale stays, and keeps it from being ready.
    const isExcused = ({ reason }: Fault): boolean =>
      reason === 'GenerationNotObserved' && isBeingScaled(it);
    return distinct(withLifecycle(it, family, rule(it)).filter((each) => !isExcused(each)));
  });
}

/** The same by the caller's own rules, to which it adds deletion, staleness and suspension. */
export function judgeBy<F extends Fault>(
  object: unknown,
  { faults, readsCondition = () => false, expectsStatus = true }: OwnRules<F>,
): Verdict<F | Fault> {
  const { faults: added, suspended } = assess(object, (it, family) => {
    // Rules that look for failures would find none in an object that no controller has seen.
    if (expectsStatus && !it.hasStatus) return unreported();
    const read = it.conditions.filter(({ type }) => readsCondition(type));
    const behind = read.flatMap(({ observedGeneration }) => lag(it, observedGeneration));
    return distinct(withLifecycle(it, family, behind));
  });
  return verdictOf([...faults, ...added], suspended);
}

function assess(object: unknown, faultsOf: (it: Subject, family: Family) => Fault[]): Verdict {
  try {
    const it = new Subject(object);
    if (it.kind === '' || it.text('apiVersion') === undefined) {
      return verdictOf(unclear('NotAnObject', 'has no apiVersion or no kind'), false);
    }
    const family = familyOf(it);
    const suspended = (family.isSuspended ?? saysSuspended)(it);
    if (!suspended || family.reportsWhileSuspended)
      return verdictOf(faultsOf(it, family), suspended);
    // Suspending is itself an edit, which the controller may never acknowledge.
    const faults = faultsOf(new Subject(object, 1), family);
    return verdictOf(
      faults.filter((each) => !comesOfSuspension(each)),
      true,
    );
  } catch {
    // JSON never comes here, but an object with a getter or a proxy may.
    return verdictOf(unclear('NotAnObject', 'cannot be read'), false);
  }
}

/** A status may list thousands of parts, and a few reasons of each sort say enough. */
function distinct(faults: readonly Fault[]): Fault[] {
  const reasonsBySort = new Map<string, string[]>();
  return faults.filter(({ type, unknown, ifItLasts, reason }) => {
    const sort = `${type} ${unknown} ${ifItLasts}`;
    const reasons = reasonsBySort.get(sort) ?? [];
    if (reasons.includes(reason) || reasons.length === MAX_FAULTS_OF_A_SORT) return false;
    reasonsBySort.set(sort, [...reasons, reason]);
    return true;
  });
}
