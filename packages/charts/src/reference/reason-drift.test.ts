import { expect, test } from 'vitest';
import { reasonDrift, reasonsGiven } from './reason-drift.ts';

test('a reason is found however it is given, and a word that is only compared is not', () => {
  const source = `
    function fault(type: Aspect, reason: string) {}
    class Failure extends Error { constructor(reason: string) {} }
    fault('Degraded', 'Passed'); new Failure('Thrown');
    ({ kind: 'Pod', reason: state === 'Compared' ? 'Either' : 'Or' });`;
  expect(reasonsGiven(source, source)).toEqual(['Either', 'Or', 'Passed', 'Thrown']);
});

test('a page drifts by lacking a reason, or by listing one that the code does not have', () => {
  const page = '| Reason | Meaning |\n| --- | --- |\n| `Cycle`, `MadeUp` | `Other` |\n';
  const { undocumented, unknown } = reasonDrift('hub-finalizer', page);
  expect(undocumented).toContain('TooManyPairs');
  expect(undocumented).not.toContain('Cycle');
  expect(unknown).toEqual(['MadeUp']);
});
