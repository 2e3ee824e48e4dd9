import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { OPERATORS } from './scenarios/index.ts';

/** What `--help` prints. */
export const USAGE = `Usage: npm run chaos -- [OPERATOR...] [FLAGS]

Operators: ${OPERATORS.join(', ')} (all)

Flags:
  --seeds N       How many seeds to run for each operator (1)
  --seed N        The first of them (1)
  --jobs N        How many run at once (1)
  --bundle FILE   Runs this build of one operator, such as one with a safeguard removed
  --history       Prints the history of seeds that pass too`;

/** The command line, checked. */
export interface Options {
  readonly operators: readonly string[];
  readonly seeds: readonly number[];
  readonly jobs: number;
  readonly bundle: string | undefined;
  readonly history: boolean;
}

/** Throws an error that names the mistake. */
export function parseOptions(args: string[]): Options {
  const one = { type: 'string', default: '1' } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      seeds: one,
      seed: one,
      jobs: one,
      bundle: { type: 'string' },
      history: { type: 'boolean' },
    },
  });
  const count = (flag: 'seeds' | 'seed' | 'jobs'): number => {
    if (/^[1-9]\d{0,5}$/.test(values[flag])) return Number(values[flag]);
    throw new Error(`--${flag} must be a whole number from 1 to 999999, not "${values[flag]}"`);
  };
  const unknown = positionals.find((name) => !OPERATORS.includes(name));
  if (unknown !== undefined) throw new Error(`There is no operator called ${unknown}`);
  if (values.bundle && positionals.length !== 1) throw new Error('--bundle needs one operator');
  const first = count('seed');
  return {
    operators: positionals.length > 0 ? positionals : OPERATORS,
    seeds: Array.from({ length: count('seeds') }, (_, index) => first + index),
    jobs: count('jobs'),
    bundle: values.bundle && resolve(values.bundle),
    history: values.history ?? false,
  };
}
