import { expect, test } from 'vitest';
import { parseOptions } from './options.ts';

test('--seeds counts on from --seed, for every operator unless some are named', () => {
  expect(parseOptions(['--seed', '7', '--seeds', '2']).seeds).toEqual([7, 8]);
  expect(parseOptions([]).operators).toHaveLength(5);
  expect(parseOptions(['hub-finalizer']).operators).toEqual(['hub-finalizer']);
});

test.each([
  [['--seeds', '0'], '--seeds must be a whole number'],
  [['hub'], 'no operator called hub'],
  [['--bundle', 'main.js'], '--bundle needs one operator'],
])('%j is refused with its cause', (args, cause) => {
  expect(() => parseOptions(args)).toThrow(cause);
});
