import { expect, test } from 'vitest';
import { anObject, aRule } from '../test/samples.ts';
import { restAfter } from './rest.ts';
import { surveyOf } from './survey.ts';

const objects = Array.from({ length: 500 }, (_, index) => anObject(`${index}`));
const survey = surveyOf([{ rule: aRule(), objects }]);
const waiting = { object: anObject('hub'), phase: 'Draining', survey } as const;
const failed = { ...waiting, survey: undefined, hasFailed: true };

test('a guard rests in proportion to what it waits for, unless it is deleting', () => {
  expect(restAfter([waiting, waiting])).toBe(100);
  expect(restAfter([{ ...waiting, hasDeleted: true }])).toBe(0);
});

test('a guard rests in proportion to its failures, for ten seconds at most', () => {
  expect(restAfter([failed, failed])).toBe(20);
  expect(restAfter(Array.from({ length: 10_000 }, () => failed))).toBe(10_000);
});
