import { expect, test } from 'vitest';
import { Pacer } from './pacer.ts';

test('progress waits for the interval, and says when that ends', () => {
  const pacer = new Pacer<number>(1000);
  pacer.show('draining', 9, 0);
  expect(pacer.show('draining', 8, 999)).toEqual({ value: 9, waitMs: 1 });
  expect(pacer.show('draining', 7, 1000)).toEqual({ value: 7 });
});

test('a new gist shows at once, and no change asks for nothing', () => {
  const pacer = new Pacer<number>(1000);
  pacer.show('draining', 9, 0);
  expect(pacer.show('draining', 9, 1)).toEqual({ value: 9 });
  expect(pacer.show('released', 0, 2)).toEqual({ value: 0 });
});
