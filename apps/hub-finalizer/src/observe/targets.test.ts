import { expect, test } from 'vitest';
import { aGuard, anObject } from '../../test/samples.ts';
import { targetsAmong, withMarked } from './targets.ts';

const many = (count: number) => Array.from({ length: count }, (_, index) => anObject(`${index}`));
const [kept, left] = [anObject('0'), anObject('left')];

test('the most targets that a guard takes on is 10,000', () => {
  expect(targetsAmong([], many(10_000)).targets).toHaveLength(10_000);
});

test.for([
  ['TooManyTargets', 10_001, undefined],
  ['FinalizerTaken', 2, { reason: 'FinalizerTaken', message: '' }],
] as const)(
  'with %s, a guard takes on nothing new, and still lets go',
  ([reason, count, clash]) => {
    expect(targetsAmong([kept, left], many(count), clash)).toMatchObject({
      problems: [{ reason }],
      targets: [
        { object: kept, isSelected: true },
        { object: left, isSelected: false },
      ],
    });
  },
);

test('a marked object is not deselected by a list that is behind', () => {
  const hub = anObject('hub');
  expect(withMarked([], [hub, left], aGuard())).toEqual([hub]);
});
