import { isTerminating, Unavailable } from '@deckhands/kit';
import { MAX_LISTED_TARGETS, withMarksOnly } from '../api/guard.ts';
import type { Guard, GuardContext, SeenObject } from '../api/guard.ts';
import { admissionOf } from './admission-policy.ts';
import { listCandidates, type YieldingReads } from './candidates.ts';
import { findCycle } from './cycles.ts';
import { entriesOf } from './entries.ts';
import { isDraining } from './marks.ts';
import type { Observed, Target } from './observed.ts';
import { seenBy, unseenTarget, withUnseen } from './seen.ts';
import { findTargets } from './targets.ts';

/** Reads a guard's targets, their dependents, and what those wait for in turn. */
export async function observe(
  reads: YieldingReads,
  stored: Guard,
  { specProblem, planning }: Pick<GuardContext, 'specProblem' | 'planning'>,
): Promise<Observed> {
  const guard = specProblem ? withMarksOnly(stored) : stored;
  const found = await findTargets(reads, guard, specProblem);
  if (found.unreadable) return { ...found, guard, entries: [] };
  const seen = specProblem ? undefined : await seenBy(reads, guard, found.targets);
  const isSeen = new Set(seen);

  // Where the count decides nothing it is only for show, and a long list is not shown.
  const isShown = planning || found.targets.length <= MAX_LISTED_TARGETS;
  const isCounted = ({ object, isUnjudged }: Target): boolean =>
    !specProblem && !isUnjudged && (isShown || turnsOnDependents(guard, object));
  const counted = found.targets.filter(isCounted).map(({ object }) => object);
  const entries = (await entriesOf(reads, guard, counted)).map((each) => withUnseen(each, isSeen));
  const candidates = await listCandidates(reads, { guard, entries, targets: counted });
  const admission = admissionOf(reads, guard, found.targets);
  const problems = [
    found.problems,
    candidates.problems,
    found.problems.length > 0 ? [] : unseenTarget(guard, isSeen),
    admission?.problem ?? [],
  ];

  const targets = [];
  let followed = 0;
  for (const target of found.targets) {
    const { object } = target;
    const dependents = isCounted(target) ? await candidates.dependentsOf(object) : undefined;
    const follows = dependents && isDraining(object, guard) && ++followed <= MAX_LISTED_TARGETS;
    const cycle = follows ? await findCycle(reads, object, dependents).catch(notSynced) : undefined;
    targets.push({ ...target, dependents, cycle });
  }
  return { guard, targets, entries, seen, admission, problems: problems.flat() };
}

/** Anyone can name a new kind as an owner, so waiting for one may put off the report but no action. */
function notSynced(error: unknown): Unavailable {
  if (error instanceof Unavailable) return error;
  throw error;
}

/** Whether what happens to a target depends on its dependents now. */
export function turnsOnDependents({ spec }: Guard, target: SeenObject): boolean {
  return isTerminating(target) || spec.mode === 'Deny' || spec.attach === 'WhileInUse';
}
