import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cycleThrough, mapEach, settleEach } from './collections.ts';
import { freeze, jsonEqual, setValueAt, thaw, valueAt } from './json.ts';
import { apiVersionOf, guessPlural, kindOf } from './kind.ts';
import { keyText, parseKey } from './object.ts';
import { scaled } from './schemas.ts';
import { listed, messageOf, truncate } from './text.ts';

test('__proto__ is an ordinary field of a path', () => {
  const root = {};
  expect(valueAt(root, ['__proto__'])).toBeUndefined();
  setValueAt(root, ['__proto__', 'a'], 1);
  expect(JSON.stringify(root)).toBe('{"__proto__":{"a":1}}');
  expect({}).not.toHaveProperty('a');
});

test('removing an absent field creates nothing on the way', () => {
  const root = {};
  setValueAt(root, ['a', 'b'], undefined);
  expect(root).toStrictEqual({});
});

test.each([
  [{ a: 1, b: undefined }, { a: 1 }, true],
  [{ a: null }, {}, false],
  [[], {}, false],
  [[1, 2], [2, 1], false],
  [new Set([1]), new Set([1]), true],
  [new Set([1]), new Set([2]), false],
  [new Map([['a', 1]]), new Map([['a', 2]]), false],
  [new Map([['a', 1]]), {}, false],
])('%o and %o are equal: %s', (a, b, expected) => {
  expect([jsonEqual(a, b), jsonEqual(b, a)]).toEqual([expected, expected]);
});

test('the deepest object that the server stores does not overflow the stack', () => {
  const nested = (leaf) => JSON.parse(`${'['.repeat(9999)}${leaf}${']'.repeat(9999)}`);
  expect(jsonEqual(freeze(nested(1)), nested(2))).toBe(false);
  expect(() => thaw(nested(1))).toThrow('nested too deeply');
});

test('half a character is replaced, as the server would replace it', () => {
  expect(truncate('a😀😀'.slice(0, -1), 100)).toBe('a😀\uFFFD');
});

test('cut text fits its limit and splits no character', () => {
  const texts = fc.string({ unit: 'binary' });
  const holds = fc.property(texts, fc.integer({ min: 3, max: 30 }), (text, limit) => {
    const cut = truncate(text, limit);
    expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(limit);
    expect(Buffer.from(cut).toString()).toBe(cut);
    expect(cut === text).toBe(Buffer.byteLength(text) <= limit);
  });
  fc.assert(holds, { seed: 1, numRuns: 500 });
});

test('a message names the first few, also of an error that has none of its own', () => {
  expect(listed(['a', 'b', 'c'], 2)).toBe('a, b and 1 more');
  expect(messageOf(new AggregateError([new Error('a'), 'b']))).toBe('a, b');
  expect(messageOf({ toString: 1 })).toBe('An object was thrown');
});

test('a percentage rounds up', () => {
  expect([scaled('51%', 3), scaled('7%', 100), scaled('0%', 9), scaled(4, 1)]).toEqual([
    2, 7, 0, 4,
  ]);
  expect(() => scaled('4', 10)).toThrow('neither a number nor a percentage');
});

test('a key and an apiVersion are read back as they were written', () => {
  const word = fc.string({ minLength: 1 }).filter((text) => !text.includes('/'));
  const holds = fc.property(fc.option(word, { nil: undefined }), word, (prefix, name) => {
    const key = { namespace: prefix, name };
    expect(parseKey(keyText(key))).toEqual(key);
    const kind = { group: prefix ?? '', version: name, kind: 'Backup' };
    expect(kindOf({ apiVersion: apiVersionOf(kind), kind: 'Backup' })).toEqual(kind);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});

test('regular plurals are guessed', () => {
  const plurals = ['Policy', 'Gateway', 'Ingress', 'Patch'].map(guessPlural);
  expect(plurals).toEqual(['policies', 'gateways', 'ingresses', 'patches']);
});

test('items are worked on a few at a time, fail alone, and keep their order', async () => {
  const active = new Set<number>();
  const work = async (item: number) => {
    const { size } = active.add(item);
    await Promise.resolve();
    active.delete(item);
    if (item === 2) throw new Error('two');
    return size;
  };
  const results = await settleEach([1, 2, 3, 4], work, 2);
  expect(results.map(({ item, ok }) => `${item} ${ok}`).join()).toBe(
    '1 true,2 false,3 true,4 true',
  );
  expect(Math.max(...results.map((result) => (result.ok ? result.value : 0)))).toBe(2);
});

test('of several failures the first in order is thrown, once every item has had its turn', async () => {
  const ended: string[] = [];
  const work = async (item: string) => {
    if (item === 'slow') await new Promise(setImmediate);
    ended.push(item);
    throw new Error(item);
  };
  await expect(mapEach(['slow', 'quick', 'last'], work, 2)).rejects.toThrow('slow');
  expect(ended).toEqual(['quick', 'last', 'slow']);
  expect(await mapEach([1, 2], (item) => Promise.resolve(item * 2))).toEqual([2, 4]);
});

test('the shortest cycle through a node is found, and a cycle elsewhere is not one', () => {
  const graph: Record<string, string> = { a: 'bc', b: 'c', c: 'a', d: 'a' };
  const cycle = (start: string) => cycleThrough(start, (node) => graph[node] ?? '', String);
  expect([cycle('a'), cycle('d')]).toEqual([['a', 'c', 'a'], undefined]);
});
