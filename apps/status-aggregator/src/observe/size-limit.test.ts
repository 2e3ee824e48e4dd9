import { expect, test } from 'vitest';
import { tooLarge } from './size-limit.ts';

const selecting = (length, source = {}): any => ({
  source,
  evidence: { objects: Array.from({ length }) },
});

test('of too many objects, counted once for each rule, only the large sources are refused', () => {
  const small = selecting(5000);
  const ruled = (count) => selecting(count, { rules: [{}, {}] });
  expect(tooLarge([small, ruled(10_000)])).toEqual([]);
  expect(tooLarge([small, ruled(10_001)])).toEqual([ruled(10_001)]);
});
