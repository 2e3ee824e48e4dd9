import { expect, test } from 'vitest';
import { startsOf } from './starts.ts';

const day = (number) => `2026-01-0${number}T00:00:00Z`;

/** One process, as a function from a run's day, causes and holds to its starts. */
function newProcess(reported) {
  let remembered;
  return (today, causes, heldSince = []) => {
    const holds = heldSince.map((number) => ({ cause: 'held', since: day(number) }));
    remembered = startsOf(
      holds,
      causes,
      remembered,
      { pausedSince: reported },
      new Date(day(today)),
    );
    return Object.fromEntries(remembered);
  };
}

test('a pause is as old as its oldest hold, and another does not inherit that age', () => {
  expect(newProcess(day(1))(5, ['held', 'new'], [2, 1, 3])).toEqual({ held: day(1), new: day(5) });
});

test('a pause with no targets keeps its age over a restart, until it ends', () => {
  const run = newProcess(day(1));
  expect(run(2, ['empty'])).toEqual({ empty: day(1) });
  expect(run(3, ['empty', 'new'])).toEqual({ empty: day(1), new: day(3) });
  run(4, []);
  expect(run(5, ['empty'])).toEqual({ empty: day(5) });
});

test('a window that opened during downtime is not as old as the one before it', () => {
  const holds = [{ cause: 'window', since: day(1), until: day(2) }];
  const status = { pausedSince: day(1), nextEnd: day(2) };
  expect(startsOf(holds, ['window'], undefined, status, new Date(day(8))).get('window')).toBe(
    day(8),
  );
});
