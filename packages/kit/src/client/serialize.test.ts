import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InexactInteger } from './errors.ts';
import { serialize } from './serialize.ts';

test('any 64-bit integer that was read is written back with the same digits, or refused', async () => {
  const integer = fc.oneof(
    fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
    fc.bigInt({ min: 2n ** 53n - 9n, max: 2n ** 53n + 9n }),
  );
  const holds = fc.asyncProperty(integer, async (id) => {
    const text = `{"id":${id}}`;
    const written = await Promise.resolve(JSON.parse(text))
      .then(serialize)
      .catch((error) => error);
    const isSafe = id > -(2n ** 53n) && id < 2n ** 53n;
    expect(written).toEqual(isSafe ? text : new InexactInteger('id'));
    expect(serialize({ id })).toBe(text);
  });
  await fc.assert(holds, { seed: 1, examples: [[2n ** 63n - 1n], [-(2n ** 63n)]] });
});

test('beyond 64 bits a number is a float and is written, and a bigint is refused', () => {
  expect(serialize({ a: 1e300, b: 0.5 })).toBe('{"a":1e+300,"b":0.5}');
  expect(() => serialize({ id: 2n ** 63n })).toThrow(InexactInteger);
});
