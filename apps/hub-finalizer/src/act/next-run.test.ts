import { expect, test } from 'vitest';
import { aDraining, anEntry, anObject, CREATED, DELETED } from '../../test/samples.ts';
import { dependentsIn } from '../observe/dependents.ts';
import { restAfter } from './next-run.ts';

const objects = Array.from({ length: 500 }, (_, index) => anObject(`${index}`));
const dependents = dependentsIn([{ entry: anEntry(), objects }]);
const waiting = aDraining(anObject('hub', { deletionTimestamp: DELETED }), dependents);
const failed = { ...waiting, dependents: undefined, hasFailed: true };
const afterDeleting = (creationTimestamp: string) => ({
  ...waiting,
  deleted: [{ entry: anEntry(), object: anObject('part', { creationTimestamp }) }],
});

test('a guard rests in proportion to what it waits for, unless it is deleting', () => {
  expect(restAfter([waiting, waiting])).toBe(100);
  expect(restAfter([afterDeleting(CREATED)])).toBe(0);
});

test('a guard rests for a second once it has deleted something that was made again', () => {
  expect(restAfter([afterDeleting('2026-01-03T00:00:00Z')])).toBe(1000);
});

test('a guard rests in proportion to its failures, for ten seconds at most', () => {
  expect(restAfter([failed, failed])).toBe(20);
  expect(restAfter(Array.from({ length: 10_000 }, () => failed))).toBe(10_000);
});
