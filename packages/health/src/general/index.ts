// The rule for a kind that has none of its own: evidence of health, and nothing against it.
import { unclear, unreported } from '../fault.ts';
import { saysSuspended } from '../lifecycle.ts';
import { isRecord, type Subject } from '../subject.ts';
import { onceReported, type Rule } from '../vocabulary.ts';
import { conditionEvidence } from './conditions.ts';
import { countEvidence, fractionEvidence, pairEvidence, partCountEvidence } from './counts.ts';
import type { Evidence } from './evidence.ts';
import { fieldEvidence, isAside } from './fields.ts';
import { hasSummary, STANDARD_TYPES, standardFaults } from './standard-conditions.ts';

const RUNS_ONCE =
  /(?<!Cron|Scheduled|Session)(?:Job|Run|Backup|Restore|Workflow|Build|Migration|Test|Execution|Experiment)$/;

/** Judges any object by its conditions at any depth, its phases, its counts and its generations. */
export const general: Rule = onceReported((it) => {
  const evidence = evidenceOf(it);
  const faults = [...standardFaults(it), ...evidence.flat()];
  const isAnswered =
    hasSummary(it) ||
    evidence.some((each) => each.length === 0) ||
    faults.some(({ type }) => type === 'Available');
  if (isAnswered) return faults;
  // Such as the defaults of a CRD.
  if (it.fields.every(([, value]) => !value)) return unreported();
  return [
    ...faults,
    ...unclear('NoHealthSignal', 'has no condition, phase or count that says it works'),
  ];
});

function evidenceOf(it: Subject): Evidence[] {
  const setting = { isSummed: hasSummary(it), runsOnce: RUNS_ONCE.test(it.kind), isPart: false };
  const others = it.conditions.filter(({ type }) => !STANDARD_TYPES.includes(type));
  const own = [...conditionEvidence(it, others, setting), ...fieldEvidence(it, setting)];
  const below = { ...setting, isSummed: setting.isSummed || own.length > 0, isPart: true };
  // What is suspended may have been scaled down on purpose.
  if (below.isSummed && saysSuspended(it)) return own;
  const parts = partsOf(it).flatMap((part) => [
    ...conditionEvidence(part, part.conditions, below),
    ...fieldEvidence(part, below),
    ...fractionEvidence(part),
    ...partCountEvidence(part),
  ]);
  return [...own, ...countEvidence(it), ...fractionEvidence(it), ...pairEvidence(it), ...parts];
}

/** Everything below the status that could be a status itself. */
function partsOf(it: Subject): Subject[] {
  const status = it.at('status');
  // A set is walked as it grows, so no depth can overflow the stack and no loop can go round.
  const found = new Set([status]);
  for (const value of found) {
    if (typeof value !== 'object' || value === null) continue;
    for (const [field, child] of Object.entries(value)) {
      if (typeof child === 'object' && field !== 'conditions' && !isAside(field)) found.add(child);
    }
  }
  return [...found]
    .filter((part) => part !== status && isRecord(part))
    .map((part) => it.within(part));
}
