import fc from 'fast-check';
import { expect, test } from 'vitest';
import { freeze } from '../api/json.ts';
import { conditionsOf, getCondition, removeCondition, saysTheSame, setCondition } from './list.ts';
import { summarize } from './summarize.ts';

const [EARLY, LATE] = ['2026-01-01T00:00:00Z', '2026-01-02T03:04:05Z'];
const [early, late] = [new Date(EARLY), new Date(Date.parse(LATE) + 678)];
const failing = { type: 'Ready', status: false, reason: 'Slow', message: 'wait' };

test('a standard condition has a reason, a message and a generation, and no severity', () => {
  const update = { type: 'A', status: false, reason: 'R', observedGeneration: 3 };
  expect(setCondition(undefined, { ...update, severity: 'Error' }, { now: late })).toStrictEqual([
    { ...update, status: 'False', message: '', lastTransitionTime: LATE },
  ]);
  expect(() => setCondition([], { type: 'A', status: true })).toThrow('A needs a reason');
});

test.each([
  [{ status: false }, { status: 'False', severity: 'Warning' }],
  [
    { status: false, severity: 'Info' },
    { status: 'False', severity: 'Info' },
  ],
  [{ status: true, severity: 'Error', observedGeneration: 3 }, { status: 'True' }],
  [
    { status: 'Unknown', reason: 'R', message: '' },
    { status: 'Unknown', reason: 'R' },
  ],
] as const)('the severity dialect stores %j as %j', (update, stored) => {
  const list = setCondition([], { type: 'A', ...update }, { dialect: 'severity', now: late });
  expect(list).toStrictEqual([{ type: 'A', ...stored, lastTransitionTime: LATE }]);
});

test.each([
  [{}, EARLY, EARLY],
  [{ observedGeneration: 2 }, EARLY, EARLY],
  [{ reason: 'Other' }, EARLY, LATE],
  [{ message: 'other' }, EARLY, LATE],
  [{ severity: 'Error' }, EARLY, LATE],
  [{ status: 'Unknown' }, LATE, LATE],
] as const)('after %j the time is %s if standard, and %s with severity', (change, ...expected) => {
  const times = (['standard', 'severity'] as const).map((dialect) => {
    const list = setCondition([], failing, { dialect, now: early });
    const [changed] = setCondition(list, { ...failing, ...change }, { dialect, now: late });
    return changed?.lastTransitionTime;
  });
  expect(times).toEqual(expected);
});

test.each([
  ['standard', 1024, 32_768],
  ['severity', 256, 10_240],
] as const)('the %s dialect cuts a reason at %i and a message at %i', (dialect, ...limits) => {
  const long = { ...failing, reason: 'R'.repeat(5000), message: 'm'.repeat(50_000) };
  const [cut] = setCondition([], long, { dialect });
  expect([cut?.reason?.length, cut?.message?.length]).toEqual(limits);
});

test('a condition keeps its place, a new one goes last, and the list given is not changed', () => {
  const list = freeze(['Z', 'Ready', 'A'].map((type) => ({ type, status: 'True' as const })));
  const set = setCondition(setCondition(list, failing), { ...failing, type: 'B' });
  expect(set.map(({ type }) => type)).toEqual(['Z', 'Ready', 'A', 'B']);
  expect(getCondition(set, 'Ready')?.status).toBe('False');
  expect(removeCondition(list, 'Ready')).toEqual([list[0], list[2]]);
  expect(getCondition(undefined, 'Ready')).toBeUndefined();
});

test('an unreadable status is Unknown, and an entry with no type is left out', () => {
  const good = { type: 'A', status: 'True' };
  const odd = { type: 'B', status: true, reason: 7, severity: '', lastTransitionTime: null };
  const conditions = [null, 'A', odd, { status: 'True' }, good];
  const read = conditionsOf({ status: { conditions } });
  expect(read).toStrictEqual([{ type: 'B', status: 'Unknown' }, good]);
  expect(conditionsOf({ old: conditions }, ['old'])).toEqual(read);
  expect(conditionsOf({ status: { conditions: 'none' } })).toEqual([]);
});

test("whatever others wrote, it survives, and a summary of it is cautious and fits the server's limits", () => {
  const anything = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.string({ unit: 'binary' }));
  const theirs = fc.record(
    {
      type: fc.constantFrom('A', '__proto__'),
      status: fc.oneof(fc.constantFrom('True', 'False'), anything),
      severity: fc.oneof(fc.constantFrom('', 'constructor', 'Info'), anything),
      reason: anything,
      message: anything,
    },
    { requiredKeys: ['type'] },
  );
  const holds = fc.property(fc.array(fc.oneof(theirs, anything)), (list: any) => {
    const set = setCondition(freeze(list), summarize(list, { of: ['A'] }));
    const { status, reason } = getCondition(set, 'Ready')!;
    const said = list.filter((item) => item?.type === 'A').map((item) => item.status);
    expect(status === 'True').toBe(said.length > 0 && said.every((each) => each === 'True'));
    expect(reason).toMatch(/^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$/);
    expect(removeCondition(set, 'Ready')).toEqual(list);
  });
  fc.assert(holds, { seed: 1, numRuns: 1000 });
});

test.each([
  ['Waiting:For_2', 'Waiting:For_2'],
  ['node not-ready', 'NodeNotReady'],
  ['404', 'Code404'],
  ['準備', 'Unspecified'],
])('the reason %j is stored as %s', (reason, stored) => {
  expect(setCondition([], { ...failing, reason })[0]?.reason).toBe(stored);
});

test('copies that disagree are Unknown, and setting their type leaves one', () => {
  const well = { type: 'Ready', reason: 'AsExpected', message: 'All is well' };
  const list = (['True', 'False'] as const).map((status) => ({ ...well, status }));
  expect(getCondition(list, 'Ready')).toMatchObject({
    status: 'Unknown',
    reason: 'ReadyUnknown',
    message: 'Ready is listed twice, with different statuses',
  });
  expect(getCondition([list[0]!, list[0]!], 'Ready')).toEqual(list[0]);
  expect(setCondition(list, failing)).toMatchObject([{ reason: 'Slow' }]);
});

test('an empty field says the same as an absent one', () => {
  const bare = { type: 'A', status: 'True' } as const;
  expect(saysTheSame(bare, { ...bare, message: '', observedGeneration: 0 })).toBe(true);
  expect(saysTheSame(bare, undefined)).toBe(false);
});
