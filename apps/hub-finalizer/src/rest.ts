import type { Standing } from './tend.ts';

// A pass costs time in proportion to what remains, so resting likewise keeps a drain's CPU linear.
// No server deletes this fast, so the rest is over before the last dependent goes.
const DEPENDENTS_PER_MS = 5;
// Any change starts a pass, which would send every refused request again.
const MS_PER_FAILURE = 10;
const LONGEST_REST_MS = 10_000;

/** How long a guard keeps its next pass off. */
export function restAfter(standings: readonly Standing[]): number {
  const failures = standings.filter(({ hasFailed }) => hasFailed).length;
  const awaited = standings.some(({ hasDeleted }) => hasDeleted)
    ? 0
    : standings.reduce((most, { survey }) => Math.max(most, survey?.remaining.length ?? 0), 0);
  const rest = Math.floor(awaited / DEPENDENTS_PER_MS) + failures * MS_PER_FAILURE;
  return Math.min(rest, LONGEST_REST_MS);
}
