import { expect, test } from 'vitest';
import { anObject, anEntry, DELETED } from '../../test/samples.ts';
import { dependentsIn, type Selection } from '../observe/dependents.ts';
import { dueAmong, haveGone } from './waves.ts';

const [a, b] = [anObject('a'), anObject('b')];
const waiting = (wave: number, ...objects: Selection['objects']) => ({
  entry: anEntry({ wave }),
  objects,
});
const deleting = (wave: number, ...objects: Selection['objects']) => ({
  entry: anEntry({ wave, policy: 'Delete' }),
  objects,
});
const due = (...selections: Selection[]) =>
  dueAmong(dependentsIn(selections)).map(({ object }) => object.metadata.name);

test('only the lowest wave that has anything left is due', () => {
  expect(due(deleting(10, b), deleting(2, a), deleting(0))).toEqual(['a']);
  expect(due(waiting(0, a), deleting(1, b))).toEqual([]);
});

test('a terminating object holds its wave open, and is not deleted again', () => {
  expect(due(deleting(0, anObject('a', { deletionTimestamp: DELETED })), deleting(1, b))).toEqual(
    [],
  );
});

test('a wave that cannot be read holds later ones, and not earlier ones', () => {
  const unread = { ...waiting(1), problem: { reason: 'Forbidden', message: 'no' } };
  expect(due(unread, deleting(2, a))).toEqual([]);
  expect(due(unread, deleting(0, a))).toEqual(['a']);
  expect(haveGone(dependentsIn([unread]))).toBe(false);
});

test('an object that two entries select counts once, and Delete prevails within a wave', () => {
  expect(dependentsIn([waiting(0, a, b), deleting(0, a)]).remaining).toHaveLength(2);
  expect(due(waiting(0, a, b), deleting(0, a))).toEqual(['a']);
  expect(due(waiting(0, a), deleting(1, a))).toEqual([]);
});
