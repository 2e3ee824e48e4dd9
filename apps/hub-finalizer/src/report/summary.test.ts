import { expect, test } from 'vitest';
import { aDraining, aGuard, anObject, anEntry, DELETED } from '../../test/samples.ts';
import { dependentsIn } from '../observe/dependents.ts';
import { summarize } from './summary.ts';

test('the list of targets stays small, whatever the names and counts', () => {
  const finalizers = Array.from({ length: 1000 }, () => 'f'.repeat(317));
  const huge = (_: unknown, index: number) =>
    anObject('\u0001'.repeat(30_000), { uid: `${index}`, finalizers, deletionTimestamp: DELETED });
  const objects = Array.from({ length: 100 }, huge);
  const dependents = dependentsIn([{ entry: anEntry(), objects }]);
  const outcomes = objects.map((object) => aDraining(object, dependents));
  const { targets, held } = summarize(aGuard(), outcomes, [], []);
  expect(held).toBe(100);
  expect(JSON.stringify(targets).length).toBeLessThan(600_000);
});
