import fc from 'fast-check';
import { expect, test } from 'vitest';
import { timetableOf } from './timetable.ts';

const at = (text) => Date.parse(`${text}:00Z`);
const short = (time) => new Date(time).toISOString().slice(0, 16);
const berlin = (schedule, duration) => ({ schedule, duration, timeZone: 'Europe/Berlin' });

/** When a policy starts and stops pausing, if it runs only when it asks to. */
function edges(spec, from, last = Infinity) {
  const found = [];
  let [now, wasPaused] = [at(from), false];
  while (now <= last && now < Infinity) {
    const { ends, changesAt } = timetableOf(spec, now);
    if (ends.size > 0 !== wasPaused) found.push(short(now));
    expect(changesAt).toBeGreaterThan(now);
    [now, wasPaused] = [changesAt, ends.size > 0];
  }
  return found;
}

test.for([
  [
    'keeps its local time when the clocks go forward',
    berlin('0 22 * * SAT', '8h'),
    ['2026-03-28T21:00', '2026-03-29T05:00', '2026-04-04T20:00', '2026-04-05T04:00'],
  ],
  [
    'in the hour that is skipped opens as the clocks change',
    berlin('30 2 * * *', '1h'),
    ['2026-03-28T01:30', '2026-03-28T02:30', '2026-03-29T01:00', '2026-03-29T02:00'],
  ],
  [
    'in the hour that is repeated opens once',
    berlin('30 2 * * *', '10m'),
    ['2026-10-25T00:30', '2026-10-25T00:40', '2026-10-26T01:30', '2026-10-26T01:40'],
  ],
  [
    'with no zone is in UTC',
    { schedule: '@daily', duration: '90m' },
    ['2026-01-01T00:00', '2026-01-01T01:30', '2026-01-02T00:00'],
  ],
  [
    'that reopens before it closes is one pause',
    { schedule: '0 * * * MON-FRI', duration: '1h' },
    ['2026-01-05T00:00', '2026-01-10T00:00', '2026-01-12T00:00'],
  ],
])('a window %s', ([, window, expected]) => {
  const before = short(at(expected[0]) - 3_600_000);
  expect(edges({ windows: [window] }, before, at(expected.at(-1)))).toEqual(expected);
});

test('a manual hold and windows are ORed, and the status shows the end of them all', () => {
  const spec = {
    paused: true,
    until: '2026-01-01T12:00:00+02:00',
    windows: [
      { start: '2026-01-01T09:00:00Z', end: '2026-01-01T11:00:00Z' },
      { start: '2026-01-02T09:00:00Z', end: '2026-01-02T11:00:00Z' },
    ],
  };
  expect(edges(spec, '2026-01-01T08:00')).toEqual([
    '2026-01-01T08:00',
    '2026-01-01T11:00',
    '2026-01-02T09:00',
    '2026-01-02T11:00',
  ]);
  const shown = (time) => {
    const { nextStart, nextEnd } = timetableOf(spec, at(time));
    return [nextStart, nextEnd];
  };
  expect(shown('2026-01-01T08:00')).toEqual(['2026-01-02T09:00:00Z', '2026-01-01T11:00:00Z']);
  expect(shown('2026-01-01T11:00')).toEqual(['2026-01-02T09:00:00Z', '2026-01-02T11:00:00Z']);
  expect(shown('2026-01-02T11:00')).toEqual([undefined, undefined]);
});

test.for([
  [{ paused: true, windows: [berlin('@daily', '1h')] }],
  [{ windows: [berlin('* * * * *', '8784h')] }],
  [{ windows: [berlin('* * * * *', '1m')] }],
])('%j pauses with no end in sight', ([spec]) => {
  const { ends, nextStart, nextEnd } = timetableOf(spec, at('2026-01-01T12:00'));
  expect([[...ends.values()], nextStart, nextEnd]).toEqual([[undefined], undefined, undefined]);
});

test('after any downtime, a policy pauses exactly if it would have without', () => {
  const window = fc.record({
    schedule: fc.constantFrom('30 2 * * *', '0 1-3 * * *', '15 2 * * SUN', '0 0 * * *'),
    duration: fc.constantFrom('10m', '1h', '150m', '20h'),
    timeZone: fc.constantFrom('Europe/Berlin', 'America/Santiago', 'Australia/Lord_Howe'),
  });
  const day = fc.constantFrom('2026-03-28', '2026-04-04', '2026-09-05', '2026-10-03', '2026-10-24');
  fc.assert(
    fc.property(window, day, fc.nat(2 * 24 * 12), (given, from, steps) => {
      const spec = { windows: [given] };
      const now = at(`${from}T00:00`) + steps * 300_000;
      const passed = edges(spec, `${from}T00:00`, now);
      expect(timetableOf(spec, now).ends.size).toBe(passed.length % 2);
    }),
    { numRuns: 40 },
  );
});
