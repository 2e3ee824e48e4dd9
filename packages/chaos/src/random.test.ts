import { expect, test } from 'vitest';
import { Random } from './random.ts';

const draws = (random) => Array.from({ length: 200 }, () => random.between(1, 3));

test('a seed fixes every choice, and a fork is not moved by its parent', () => {
  const used = new Random('one');
  expect(draws(used)).toEqual(draws(new Random('one')));
  expect(draws(used.fork('a'))).toEqual(draws(new Random('one').fork('a')));
  expect(draws(new Random('two'))).not.toEqual(draws(new Random('one')));
});

test('a range includes both its ends, and a shuffle loses nothing', () => {
  const random = new Random('one');
  expect(new Set(draws(random))).toEqual(new Set([1, 2, 3]));
  expect(random.shuffled([1, 2, 3, 4]).toSorted((a, b) => a - b)).toEqual([1, 2, 3, 4]);
});
