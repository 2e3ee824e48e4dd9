import type { Trial } from './trial.ts';

/** A seed's history, what it broke, and how to run it again. Empty if it passed. */
export function failureOf(
  operator: string,
  seed: number,
  { violations, transcript }: Trial,
): string {
  if (violations.length === 0) return '';
  return [
    transcript,
    ...violations.slice(0, 10).map((violation) => `BROKEN ${violation}`),
    `To run it again: npm run chaos -- ${operator} --seed ${seed}`,
  ].join('\n');
}

/** How often each fault, action and invariant was exercised, since a pass without them is empty. */
export function tallyOf(trials: readonly Trial[]): string {
  const counts = new Map<string, number>();
  for (const name of trials.flatMap(({ exercised }) => exercised).toSorted()) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].map(([name, count]) => `${String(count).padStart(7)}  ${name}`).join('\n');
}
