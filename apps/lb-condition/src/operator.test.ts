import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flags } from './flags.ts';
import { lbCondition } from './operator.ts';

test('by default it polls gently, waits long and reads no Secret', () => {
  const defaults = Object.entries(flags).map(([name, { schema }]) => [
    name,
    schema.safeParse(undefined).data,
  ]);
  expect(Object.fromEntries(defaults)).toEqual({
    'poll-interval': 60_000,
    'transition-interval': 15_000,
    'grace-period': 180_000,
    'finalizer-deadline': 3_600_000,
    'aws-timeout': 20_000,
    'aws-requests-per-second': 5,
    'identity-secrets-namespace': undefined,
  });
});

test.each([
  ['poll-interval', '0'],
  ['transition-interval', '15'],
  ['grace-period', '-1s'],
  ['finalizer-deadline', '9999h'],
  ['aws-timeout', ''],
  ['aws-requests-per-second', '0'],
  ['identity-secrets-namespace', 'a,b'],
  ['identity-secrets-namespace', ''],
])('--%s refuses "%s" by name', async (flag, value) => {
  await expect(lbCondition.rbac({ flags: { [flag]: value } })).rejects.toThrow(
    `--${flag} "${value}": `,
  );
});

test('whatever a flag accepts, a timer can wait for, even twice over', () => {
  const flag = fc.constantFrom(
    'poll-interval',
    'grace-period',
    'aws-timeout',
    'aws-requests-per-second',
  );
  const text = fc.oneof(fc.string(), fc.stringMatching(/^[-+]?[\d.e]{1,12}(ms|s|h)?$/));
  const property = fc.property(flag, text, (name, value) => {
    const { data = 0 } = flags[name].schema.safeParse(value);
    expect(data >= 0 && data < 2 ** 30).toBe(true);
  });
  fc.assert(property, { numRuns: 1000 });
});
