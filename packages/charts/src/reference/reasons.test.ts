import { expect, test } from 'vitest';
import { reasonsTable } from './reasons.ts';

const CATALOGUE = `
/** Not a row. */
export type HealthReason =
  /** All is well; nothing is left. */
  | 'Well'
  | 'Fine'
  /**
   * It is missing,
   * or has gone.
   * @severity Warning, then Error
   */
  | 'Gone';

export type OtherReason =
  /** Another table's. */
  | 'Other';
`;

test('a union gives a row for each comment, and a column for each tag', () => {
  expect(reasonsTable(CATALOGUE, 'HealthReason').split('\n')).toEqual([
    '| Reason | Severity | Meaning |',
    '| --- | --- | --- |',
    '| `Well`, `Fine` |  | All is well; nothing is left. |',
    '| `Gone` | Warning, then Error | It is missing, or has gone. |',
  ]);
});

test('a type that is not there is an error, and no empty table', () => {
  expect(() => reasonsTable(CATALOGUE, 'Reason')).toThrow('has no type Reason');
});
