import { expect, test } from 'vitest';
import { aGuard, anObject, aRule, DELETED } from '../test/samples.ts';
import { summarize } from './summary.ts';
import { surveyOf } from './survey.ts';

test('the list of targets stays small, whatever the names and counts', () => {
  const finalizers = Array.from({ length: 1000 }, () => 'f'.repeat(317));
  const huge = (_: unknown, index: number) =>
    anObject('\u0001'.repeat(30_000), { uid: `${index}`, finalizers, deletionTimestamp: DELETED });
  const objects = Array.from({ length: 100 }, huge);
  const survey = surveyOf([{ rule: aRule(), objects }]);
  const standings = objects.map((object) => ({ object, survey, phase: 'Draining' as const }));
  const { targets, held } = summarize(aGuard(), standings, [], []);
  expect(held).toBe(100);
  expect(JSON.stringify(targets).length).toBeLessThan(600_000);
});
