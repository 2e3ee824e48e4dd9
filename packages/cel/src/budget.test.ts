import { expect, test } from 'vitest';
import { compile, onOneBudget } from './index.ts';

const numbers = Array.from({ length: 5000 }, (_, index) => index);
const object = {
  numbers,
  huge: Array.from({ length: 600_000 }, () => 0),
  text: 'a'.repeat(100_000),
  keys: Object.fromEntries(numbers.map((index) => [`k${index}`, index])),
  status: { conditions: numbers.map((index) => ({ type: `T${index}`, status: 'True' })) },
};

const holds = (source) =>
  compile(source, { variables: ['object'], returns: 'boolean' })({ object });
const each = (body) => `object.numbers.all(a, ${body})`;
const doubled = (seed, step) => `[${seed}]${`.map(x, ${step})`.repeat(40)}`;
const cubic = each('object.numbers.all(b, object.numbers.all(c, true))');

test.each([
  ['nested loops', cubic],
  ['an overrun that || would absorb', `${cubic} || true`],
  ['an overrun that && would absorb', `${cubic} && false`],
  ['an overrun that exists would absorb', `[1, 2].exists(n, n == 2 || ${cubic})`],
  ['loops of nothing but errors', each('object.numbers.exists(b, a.x || a.y || a.z)')],
  ['loops that end at their first step', each('object.numbers.exists(b, true)')],
  ['a doubling string', `${doubled('"ab"', 'x + x')} == []`],
  ['doubling bytes', `${doubled('b"ab"', 'x + x')} == []`],
  ['a doubling list', `${doubled('[1]', 'x + x')} == []`],
  ['comparing shared lists', `${doubled('1', '[x, x]')} == ${doubled('1', '[x, x]')}`],
  [
    'searching shared maps',
    `${doubled('1', '{1: x, 2: x}')}[0] in ${doubled('1', '{1: x, 2: x}')}`,
  ],
  ['formatting shared lists', `'%s'.format(${doubled('1', '[x, x]')}) == ''`],
  ['a multiplying replace', `object.text.replace('a', object.text.substring(90000)) == ''`],
  ['a multiplying join', `object.numbers.map(n, '').join(object.text) == ''`],
  ['a quadratic search', `object.text.lastIndexOf(object.text.substring(50000) + 'b') > 0`],
  ['converting a huge list', 'size(object.huge) > 0'],
  ['repeated splits', each(`object.text.split('') != []`)],
  ['repeated case changes', each(`object.text.upperAscii() != ''`)],
  ['repeated long keys', each('{object.text: true}[object.text]')],
  ['repeated scans of keys', each('!(a in object.keys)')],
  ['repeated scans of conditions', each(`!hasCondition(object, 'Ready')`)],
  ['repeated time zones', each(`timestamp(a).getHours('Europe/Oslo') >= 0`)],
  ['repeated number formats', each(`'%f'.format([1.5]) != ''`)],
  ['a pattern that expands', `''.matches('(${'ab'.repeat(500)}){1000}')`],
  ['a pattern that hides its expansion', `''.matches(r'(${'ab'.repeat(500)})\\Q\\E{1000}')`],
  ['a large pattern over long text', `object.text.matches('a.{900}b')`],
  ['repeated Unicode classes', each(`!''.matches(r'(?i)[\\pL\\p{Lu}]')`)],
  ['repeated case folding', each(`!''.matches(r'(?i)[B-\\x{1e900}]')`)],
])('the budget stops %s', (_, source) => {
  expect(() => holds(source)).toThrow(
    expect.objectContaining({
      code: 'CostExceeded',
      message: 'evaluation exceeds the cost limit of 250000',
    }),
  );
});

test.each([
  each('a >= 0 && object.numbers[a] == a'),
  'object.numbers.filter(n, n % 2 == 0).map(n, string(n)).join(",").size() > 5000',
  'object.keys.all(key, key.startsWith("k") && object.keys[key] >= 0)',
  '!object.text.contains("CrashLoopBackOff")',
  `!'${'a'.repeat(100)}!'.matches('^(a+)+$')`,
])('the budget allows %s', (source) => {
  expect(holds(source)).toBe(true);
});

test('each evaluation has its own budget, and leaves stack traces as they were', () => {
  const { stackTraceLimit } = Error;
  expect(() => holds(cubic)).toThrow('cost limit');
  for (let round = 0; round < 20; round++) expect(holds(each('a >= 0'))).toBe(true);
  expect(Error.stackTraceLimit).toBe(stackTraceLimit);
});

test('evaluations on one budget exhaust it together, and the next starts afresh', () => {
  const times = (length) => () => Array.from({ length }, () => holds(each('a >= 0')));
  expect(() => onOneBudget(times(20))).toThrow('cost limit');
  expect(() => onOneBudget(() => [0, 1, 2, 3].map(() => onOneBudget(times(5))))).toThrow('cost');
  expect(onOneBudget(times(2))).toEqual([true, true]);
  expect(times(20)()).not.toContain(false);
});
