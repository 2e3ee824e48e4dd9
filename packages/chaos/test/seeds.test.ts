import { expect, test } from 'vitest';
import { failureOf } from '../src/report.ts';
import { subjectFor } from '../src/scenarios/index.ts';
import { runTrial } from '../src/trial.ts';

test.each([
  ['remediation-watcher', 1],
  ['lb-condition', 1],
  ['pause-handler', 1],
  ['status-aggregator', 1],
  ['hub-finalizer', 1],
])(
  '%s keeps its invariants through seed %i, and then comes to rest',
  async (operator, seed) => {
    const trial = await runTrial(await subjectFor(operator), seed);
    expect(failureOf(operator, seed, trial)).toBe('');
    expect(trial.exercised).toEqual(
      expect.arrayContaining([expect.stringMatching(/^fault: /), expect.stringMatching(/^held: /)]),
    );
  },
  300_000,
);
