import type { Condition } from '../api/condition.ts';
import { jsonEqual } from '../api/json.ts';
import { withEntry } from './entry.ts';
import { conditionsOf, getCondition, saysTheSame, type Conditions } from './list.ts';

/** Three versions of one list of conditions. */
export interface ConditionVersions {
  /** What we read. */
  readonly before: Conditions;
  /** What we made of it. */
  readonly after: Conditions;
  /** What the server has now. Entries that we did not change pass through, however odd. */
  readonly latest: readonly unknown[];
  /** The types on which we win when another writer changed them too. */
  readonly owned: readonly string[];
}

/** The merged list, and the unowned types that both sides changed. Those keep the latest value. */
export interface MergedConditions {
  readonly merged: unknown[];
  readonly conflicts: string[];
}

/** Replays our changes to a list of conditions on top of another writer's. */
export function mergeConditions(versions: ConditionVersions): MergedConditions {
  const { latest, owned } = versions;
  const [before = [], after = [], found] = [versions.before, versions.after, latest].map((list) =>
    conditionsOf(list, []),
  );
  let merged = [...latest];
  const conflicts: string[] = [];
  for (const type of new Set([...after, ...before].map((condition) => condition.type))) {
    const [was, ours, theirs] = [before, after, found].map((list) => getCondition(list, type));
    if (jsonEqual(was, ours)) continue;
    if (!jsonEqual(was, theirs) && saysTheSame(ours, theirs)) continue;
    if (!owned.includes(type) && isContested(was, ours, theirs)) conflicts.push(type);
    else merged = withEntry(merged, type, ours);
  }
  return { merged, conflicts };
}

function isContested(was?: Condition, ours?: Condition, theirs?: Condition): boolean {
  // A newer time alone shows that someone changed it and back, which matters unless it is to go.
  return ours ? !jsonEqual(was, theirs) : !saysTheSame(was, theirs);
}
