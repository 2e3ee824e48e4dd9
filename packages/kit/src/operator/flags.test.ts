import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { namespaceName } from '../api/schemas.ts';
import { runCommandLine } from './command-line.ts';
import { durationBetween, integerBetween } from './flag-schemas.ts';
import { operator } from './operator.ts';

const time = durationBetween('100ms', '1h');
const flags = {
  poll: { value: 'TIME', schema: time.prefault('1m'), description: 'Poll.' },
  grace: { value: 'TIME', schema: time.default(90_000), description: 'Bear.' },
  rate: { value: 'N', schema: integerBetween(1, 99).default(5), description: 'Limit.' },
  zones: {
    schema: z
      .string()
      .default('a,b')
      .transform((text) => text.split(',')),
    description: 'Spread.',
  },
  skip: {
    value: 'NAME',
    schema: namespaceName,
    short: 's',
    repeatable: true,
    description: 'Skip.',
  },
  wait: { value: 'TIME', schema: time, bare: '10m', description: 'Wait.' },
  plain: { value: 'TEXT', description: 'Say.' },
} as const;
const DEFAULTS = { poll: 60_000, grace: 90_000, rate: 5, zones: ['a', 'b'], skip: [] };

function declare(own = flags) {
  const controllers = vi.fn(() => []);
  return { name: 'maps', flags: own, controllers };
}

test.each([
  ['crds', {}],
  ['crds --poll 1.5s --rate=99 --zones c', { poll: 1500, rate: 99, zones: ['c'] }],
  ['crds -s a --skip b -s=c -sd', { skip: ['a', 'b', 'c', 'd'] }],
  ['--wait crds', { wait: 600_000 }],
  ['crds --wait', { wait: 600_000 }],
  ['--wait 5s crds', { wait: 5000 }],
  ['crds --wait=5s --plain 5s', { wait: 5000, plain: '5s' }],
])('"%s" gives checked values, and defaults for the rest', async (line, values) => {
  const options = declare();
  expect(await runCommandLine(options, line.split(' '))).toMatchObject({ code: 0 });
  expect(options.controllers.mock.lastCall[0].flags).toStrictEqual({ ...DEFAULTS, ...values });
});

test.each([
  ['poll', '5', 'must be a duration from 100ms to 1h, with its unit'],
  ['poll', '99ms', 'must be a duration from 100ms to 1h'],
  ['poll', '1h1s', 'must be a duration from 100ms to 1h'],
  ['poll', '9999999h', '"9999999h" is longer than 292 years'],
  ['wait', '', 'must be a duration'],
  ['rate', '1e1', 'must be a whole number from 1 to 99'],
  ['rate', '100', 'must be a whole number from 1 to 99'],
  ['skip', 'A', "must be a namespace's name"],
])('--%s=%s is refused by name, on the command line and in a method', async (name, text, why) => {
  const message = `--${name} "${text}": ${why}`;
  expect(await runCommandLine(declare(), [`--${name}=${text}`])).toEqual({
    code: 2,
    error: expect.stringContaining(message),
  });
  for (const method of ['start', 'plan', 'release', 'crds', 'rbac']) {
    await expect(operator(declare())[method]({ flags: { [name]: text } })).rejects.toThrow(message);
  }
});

test('a method refuses a flag that was not declared', async () => {
  await expect(operator(declare()).crds({ flags: { pol: '1s' } })).rejects.toThrow('no --pol');
});

test('a default that its own schema refuses, as one from the environment may be, is an error', async () => {
  const options = declare({ home: { schema: namespaceName.prefault('A'), description: 'Live.' } });
  expect((await runCommandLine(options, ['crds'])).error).toContain('--home: must be a namespace');
});

test('--help shows each default as one would type it', async () => {
  const { out } = await runCommandLine(declare(), ['--help']);
  expect(out.replaceAll(/ +/g, ' ')).toContain(`
 --poll TIME Poll. Default: 1m.
 --grace TIME Bear. Default: 1m30s.
 --rate N Limit. Default: 5.
 --zones VALUE Spread. Default: a,b.
 --skip NAME Skip. Also -s. Repeatable.
 --wait[=TIME] Wait. Alone, it means 10m.
 --plain TEXT Say.
`);
});
