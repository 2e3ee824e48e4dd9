import { expect, test } from 'vitest';
import { capped, pausedVerdict, ranked, readyVerdict } from './status.ts';

const problem = (reason, effect) => ({ object: 'a', reason, message: 'm', effect });

test.for([
  ['doubt', 'Unknown', 'False'],
  ['gap', 'False', 'False'],
  ['ready', 'True', 'False'],
  ['warning', 'True', 'True'],
])('a problem of the class %s leaves Paused %s and Ready %s', ([effect, paused, ready]) => {
  const problems = [problem('Why', effect)];
  expect(pausedVerdict(problems, ['asked'], 1).status).toBe(paused);
  expect(readyVerdict(problems).status).toBe(ready);
});

test('the list is capped, and a failure is not crowded out by waits', () => {
  const waits = Array.from({ length: 5000 }, () => problem('Waiting'));
  const list = capped(ranked([...waits, { ...problem('WriteFailed'), message: 'x'.repeat(1e5) }]));
  expect(list).toHaveLength(20);
  expect(list[0].reason).toBe('WriteFailed');
  expect(list[0].message).toHaveLength(1024);
});
