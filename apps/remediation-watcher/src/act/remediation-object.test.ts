import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutValues } from './remediation-object.ts';

test("a refusal keeps its field and cause, and loses the spec's values, quoted or not", () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), (text) => {
      const password = `pw#${text}`;
      const message = `spec.args: ${JSON.stringify(password)} is bad: ${password}`;
      const spec = { args: [{ '--password': password }, null, 1] };
      expect(withoutValues(message, spec)).toBe('spec.args: "***" is bad: ***');
    }),
  );
});
