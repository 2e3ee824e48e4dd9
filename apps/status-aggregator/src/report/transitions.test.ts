import { expect, test } from 'vitest';
import { transitionOf } from './transitions.ts';

const conditions = (...texts: string[]): any[] =>
  texts.map((text) => {
    const [type, status, reason = 'AsExpected', message = 'Said'] = text.split(' ');
    return { type, status, reason, message };
  });
const WELL = conditions('Ready True', 'Progressing False', 'Degraded False');
const ROLLING = conditions(
  'Ready False RollingOut',
  'Progressing True RollingOut',
  'Degraded False',
);
const FAILING = conditions(
  'Ready False ErrImagePull',
  'Progressing True ErrImagePull',
  'Degraded False',
);

test.each([
  [undefined, WELL, 'Normal Ready=True: Said'],
  [WELL, ROLLING, 'Normal Ready=False, Progressing=True: Said'],
  [ROLLING, FAILING, 'Normal Ready=False: Said'],
  [
    FAILING,
    FAILING.with(2, conditions('Degraded True ErrImagePull')[0]),
    'Warning Degraded=True: Said',
  ],
  [WELL, WELL.with(0, conditions('Ready Unknown Forbidden')[0]), 'Warning Ready=Unknown: Said'],
  [ROLLING, ROLLING.with(0, conditions('Ready False RollingOut Further')[0]), undefined],
])('a transition is one Event, and a new message is none: %#', (stored, found, wanted) => {
  const event = transitionOf(stored, found);
  expect(event && `${event.type} ${event.message}`).toBe(wanted);
});
