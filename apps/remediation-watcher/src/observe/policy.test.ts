import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkWith, ladder } from '../../test/simulation.ts';
import { MAX_IN_FLIGHT } from '../api/names.ts';
import { policyOf } from './policy.ts';

// Broken specs are tried in test/spec.test.ts, against both the CRD and the controller.

test.each(['', 'two', '-1', '1.5', '101%'])('max-in-flight "%s" is refused by name', (cap) => {
  expect(policyOf(checkWith({}, { [MAX_IN_FLIGHT]: cap })).problem.message).toContain(
    MAX_IN_FLIGHT,
  );
});

test('an empty escalation list beside a template counts as absent', () => {
  expect(policyOf(checkWith({ escalatingRemediations: [] })).steps).toHaveLength(1);
});

test('a duration that Go could not hold is refused', () => {
  expect(() => policyOf(checkWith({ healthyDelay: '9999999h' }))).toThrow('292 years');
});

test('any value in any field gives a policy, or an error that names the field', () => {
  const valid = checkWith({
    ...ladder({ Reboot: '1m' }),
    selector: { matchLabels: { a: 'b' } },
    unhealthyConditions: [{ type: 'Ready', status: 'False', duration: '1s' }],
    healthyDelay: '1s',
    stormCooldownDuration: '1s',
    pauseRequests: [],
  });
  const field = fc.constantFrom(...Object.keys(valid.spec));
  const value = fc.oneof(
    fc.jsonValue(),
    fc.nat().map((hours) => `${hours}h`),
    fc
      .dictionary(fc.constantFrom('a b', 'constructor', 'a/b/c'), fc.constant('x'))
      .map((matchLabels) => ({ matchLabels })),
  );
  const problemOf = (spec) => {
    try {
      policyOf({ ...valid, spec });
    } catch (error) {
      return error.message;
    }
    return undefined;
  };
  fc.assert(
    fc.property(field, value, (name, content) => {
      const problem = problemOf({ ...valid.spec, [name]: content });
      expect(problem?.match(/^spec\.\w+/)?.[0]).toBe(problem && `spec.${name}`);
    }),
    { numRuns: 500 },
  );
});
