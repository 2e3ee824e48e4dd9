import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { parse } from './parse.ts';

test('any key of a map is checked and kept', () => {
  const key = fc.constantFrom('a', '__proto__', 'constructor', 'toString');
  const mapOf = (value) => fc.array(fc.tuple(key, value)).map(Object.fromEntries);
  const schema = z.array(z.record(z.string(), z.record(z.string(), z.string())));
  const holds = fc.property(fc.array(mapOf(mapOf(fc.string()))), key, (maps, bad) => {
    expect(JSON.stringify(parse(schema, maps, 'maps'))).toBe(JSON.stringify(maps));
    expect(() => parse(schema, [{ a: { [bad]: 1 } }], 'maps')).toThrow(`maps.0.a.${bad}: Invalid`);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});

test('a field that objects inherit can be optional', () => {
  const schema = z.object({ constructor: z.string().optional(), valueOf: z.int().default(1) });
  expect(JSON.stringify(parse(schema, {}, 'spec'))).toBe('{"valueOf":1}');
});

test('an error stays short, however long the bad keys are', () => {
  const value = { ['k'.repeat(100_000)]: 1 };
  expect(() => parse(z.strictObject({}), value, 'spec')).toThrow(/^spec: Unrecognized.{0,1024}$/);
});
