import { expect, test } from 'vitest';
import { vitestArguments } from './options.ts';

const files = ['flux.test.ts', 'keda.test.ts', 'vitest.config.js'];

test('names choose files, and what follows the first flag goes to vitest', () => {
  expect(vitestArguments([], files)).toEqual([]);
  expect(vitestArguments(['keda', '-t', 'flux'], files)).toEqual(['keda.test.ts', '-t', 'flux']);
});

test('an unknown name is refused, with the known ones', () => {
  expect(() => vitestArguments(['flux', 'kead'], files)).toThrow(
    'There is no scenario kead. Choose from flux, keda.',
  );
});
