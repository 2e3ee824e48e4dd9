import { expect, test } from 'vitest';
import { compileSelector, InvalidSelector } from './selector.ts';

const compile = (key: string, operator: string, values?: any) =>
  compileSelector({ matchExpressions: [{ key, operator, values }] });

test.each<[string, string, unknown, string]>([
  ['', 'Exists', [], 'not a valid label key'],
  ['a,b', 'Exists', [], 'not a valid label key'],
  ['__proto__', 'Exists', [], 'not a valid label key'],
  ['a'.repeat(64), 'Exists', [], 'not a valid label key'],
  [`${'a'.repeat(254)}/b`, 'Exists', [], 'not a valid label key'],
  ['a', 'Exists', ['b'], 'takes no values'],
  ['a', 'In', [], 'needs values'],
  ['a', 'NotIn', null, 'needs values'],
  ['a', 'in', ['b'], 'use In, NotIn, Exists or DoesNotExist'],
  ['a', 'In', ['b),c in (d'], 'not a valid value'],
  ['a', 'In', ['b'.repeat(64)], 'not a valid value'],
])('%# a malformed requirement is refused with its cause', (key, operator, values, cause) => {
  expect(() => compile(key, operator, values)).toThrow(InvalidSelector);
  expect(() => compile(key, operator, values)).toThrow(cause);
});

test.each<[any, string]>([
  [{ app: 'web' }, 'has no field "app"; use matchLabels'],
  ['app=web', 'must be an object'],
  [null, 'must be an object'],
  [{ matchLabels: ['app'] }, 'matchLabels must be a map'],
  [{ matchLabels: { app: null } }, 'put it in quotes'],
  [{ matchLabels: { tier: 1 } }, 'put it in quotes'],
  [{ matchExpressions: {} }, 'matchExpressions must be a list'],
  [{ matchExpressions: [null] }, 'needs text for its key and operator'],
  [{ matchExpressions: [{ key: 'a', operator: 'In', values: 'b' }] }, 'must be a list'],
])('%j is refused, and never taken to select something else', (selector, cause) => {
  expect(() => compileSelector(selector)).toThrow(InvalidSelector);
  expect(() => compileSelector(selector)).toThrow(cause);
});

test('order and repeats do not change the text', () => {
  const matchExpressions = [
    { key: 'b', operator: 'NotIn', values: ['2', '1', '2'] },
    { key: 'a', operator: 'In', values: ['1'] },
  ];
  const { text } = compileSelector({ matchLabels: { a: '1' }, matchExpressions });
  expect(text).toBe('a in (1),b notin (1,2)');
});

test('an object without labels passes only negative and empty selectors', () => {
  const selectors = [compileSelector(), compile('a', 'NotIn', ['']), compile('a', 'In', [''])];
  expect(selectors.map(({ matches }) => matches(undefined))).toEqual([true, true, false]);
});
