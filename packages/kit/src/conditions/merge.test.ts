import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Condition } from '../api/condition.ts';
import { getCondition, saysTheSame } from './list.ts';
import { mergeConditions } from './merge.ts';

const at = (second: number) => ({ lastTransitionTime: `2026-01-01T00:00:0${second}Z` });
const later = (condition: Condition): Condition => ({ ...condition, ...at(9) });
const listOf = (condition?: Condition) => (condition ? [condition] : []);

const shared = { type: 'X', status: 'False', reason: 'R', message: 'm', ...at(0) } as const;
const standard: Condition = { ...shared, observedGeneration: 1 };
const severity: Condition = { ...shared, severity: 'Info' };

// Each row differs in just one of the fields that its dialect compares.
describe.each<[string, Condition, Partial<Condition>, Partial<Condition>]>([
  ['standard status', standard, { status: 'True' }, { status: 'Unknown' }],
  ['standard reason', standard, { reason: 'Ours' }, { reason: 'Theirs' }],
  ['standard message', standard, { message: 'ours' }, { message: '' }],
  ['standard generation', standard, { observedGeneration: 2 }, { observedGeneration: 3 }],
  ['severity status', severity, { status: 'True' }, { status: 'Unknown' }],
  ['severity reason', severity, { reason: 'Ours' }, { reason: undefined }],
  ['severity message', severity, { message: 'ours' }, { message: 'theirs' }],
  ['severity severity', severity, { severity: 'Error' }, { severity: 'Warning' }],
])('a difference in %s', (_, B, ours, theirs) => {
  const A = { ...B, ...ours, ...at(1) };
  const other = { ...B, ...theirs, ...at(2) };
  const none = undefined;
  type Cell = Condition | undefined;

  test.each<[string, Cell, Cell, Cell, Cell, 'conflict'?]>([
    // Before, after, latest, the result if it is ours, and whether it conflicts if it is not.
    ['untouched, and still there', B, B, B, B],
    ['untouched, and changed by another', B, B, other, other],
    ['untouched, and removed by another', B, B, none, none],
    ['untouched, and added by another', none, none, other, other],
    ['added', none, A, none, A],
    ['added by both alike', none, A, later(A), later(A)],
    ['added by both differently', none, A, other, A, 'conflict'],
    ['changed', B, A, B, A],
    ['changed by both alike', B, A, later(A), later(A)],
    ['changed, and removed by another', B, A, none, A, 'conflict'],
    ['changed by both differently', B, A, other, A, 'conflict'],
    ['changed, and changed back by another', B, A, later(B), A, 'conflict'],
    ['removed', B, none, B, none],
    ['removed by both', B, none, none, none],
    ['removed, and changed back by another', B, none, later(B), none],
    ['removed, and changed by another', B, none, other, none, 'conflict'],
  ])('%s', (...[, before, after, latest, result, conflict]) => {
    const versions = { before: listOf(before), after: listOf(after), latest: listOf(latest) };
    const settled = { merged: listOf(result), conflicts: [] };
    expect(mergeConditions({ ...versions, owned: ['X'] })).toEqual(settled);
    expect(mergeConditions({ ...versions, owned: [] })).toEqual(
      conflict ? { merged: listOf(latest), conflicts: ['X'] } : settled,
    );
  });
});

test('an owned condition replaces every copy of its type', () => {
  const latest = ['True', 'False'].map((status) => ({ type: 'X', status }));
  const { merged } = mergeConditions({ before: [], after: [standard], latest, owned: ['X'] });
  expect(merged).toEqual([standard]);
});

test('entries that are not conditions pass through in place', () => {
  const latest = [null, { type: 'Odd', status: 'Maybe' }, 'text'];
  const { merged } = mergeConditions({ before: [], after: [standard], latest, owned: [] });
  expect(merged).toEqual([...latest, standard]);
});

test("any merge keeps others' entries and order, lands our own, and is settled after one go", () => {
  const types = ['A', 'B', 'C', 'D'];
  const condition = fc.record({
    type: fc.constantFrom(...types),
    status: fc.constantFrom('True', 'False'),
    reason: fc.constantFrom('One', 'Two'),
    lastTransitionTime: fc.constantFrom('early', 'late'),
  });
  const list = fc.uniqueArray(condition, { selector: ({ type }) => type });
  const versions = fc.record({
    before: list,
    after: list,
    latest: list,
    owned: fc.subarray(types),
  });

  const holds = fc.property(versions, (given) => {
    const { before, after, latest, owned } = given;
    const { merged, conflicts } = mergeConditions(given);
    const result = merged as Condition[];
    for (const type of types) {
      const [was, ours, theirs, now] = [before, after, latest, result].map((conditions) =>
        getCondition(conditions, type),
      );
      const isLeft = JSON.stringify(was) === JSON.stringify(ours) || conflicts.includes(type);
      expect(isLeft ? now === theirs : saysTheSame(now, ours)).toBe(true);
    }
    expect(conflicts.filter((type) => owned.includes(type))).toEqual([]);
    const order = result.map(({ type }) => type);
    const survivors = latest.map(({ type }) => type).filter((type) => order.includes(type));
    expect(order.slice(0, survivors.length)).toEqual(survivors);
    expect(new Set(order).size).toBe(order.length);
    expect(mergeConditions({ ...given, latest: merged })).toEqual({ merged, conflicts });
  });
  fc.assert(holds, { seed: 1, numRuns: 1000 });
});
