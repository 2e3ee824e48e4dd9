import { expect, test } from 'vitest';
import { capped, pausedCondition, ranked, readyCondition } from './conditions.ts';

const problem = (reason, impact) => ({ object: 'a', reason, message: 'm', impact });

test.for([
  ['PausedUnknown', 'Unknown', 'False'],
  ['PausedFalse', 'False', 'False'],
  ['ReadyFalse', 'True', 'False'],
  ['None', 'True', 'True'],
])('a problem with the impact %s leaves Paused %s and Ready %s', ([impact, paused, ready]) => {
  const problems = [problem('Why', impact)];
  expect(pausedCondition(problems, ['asked'], 1, {}, new Date()).status).toBe(paused);
  expect(readyCondition(problems).status).toBe(ready);
});

test('the list is capped, and a failure is not crowded out by waits', () => {
  const waits = Array.from({ length: 5000 }, () => problem('Waiting'));
  const list = capped(ranked([...waits, { ...problem('WriteFailed'), message: 'x'.repeat(1e5) }]));
  expect(list).toHaveLength(20);
  expect(list[0].reason).toBe('WriteFailed');
  expect(list[0].message).toHaveLength(1024);
});
