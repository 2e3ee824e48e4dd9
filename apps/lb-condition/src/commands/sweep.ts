import { command, UsageError } from '@deckhands/kit';
import { judgeRegion } from '../decide/sweep.ts';
import { flags, time } from '../flags.ts';
import { allInOrder } from '../observe/aws/calls.ts';
import { regionName } from '../observe/limits.ts';
import type { Counting } from '../observe/sweep/groups.ts';
import { knownClusters } from '../observe/sweep/known.ts';
import { survey } from '../observe/sweep/survey.ts';
import { printSweep } from './sweep-output.ts';

const PROGRESS_LINES = 10;
const LEAST_PER_LINE = 10;

export const sweep = command({
  description: 'List what deleted clusters have left in this AWS account. It only reads.',
  flags: {
    region: {
      value: 'NAME',
      schema: regionName,
      repeatable: true,
      description: 'A region to look in.',
    },
    'aws-only': { description: 'Ask no management cluster, as when there is none any more.' },
    'min-age': time('0s', '30m', 'For how long a new API load balancer may have no instance.'),
    'aws-timeout': flags['aws-timeout'],
    'aws-requests-per-second': flags['aws-requests-per-second'],
  },
  async run(ctx) {
    const names = [...new Set(ctx.flags.region)];
    if (names.length === 0) throw new UsageError('Name each region to look in with --region');
    const known = ctx.flags['aws-only']
      ? undefined
      : await (await ctx.connect()).observe(knownClusters);
    const regions = await Promise.all(
      names.map(async (region) => {
        const progress = (line: string): void => ctx.progress(`${region}: ${line}`);
        progress('listing load balancers');
        const surveyed = await survey(region, known ?? [], ctx.flags, countingTo(progress));
        return judgeRegion(surveyed, new Date(), ctx.flags['min-age']);
      }),
    );
    const verdicts = regions.map(({ verdict }) => verdict);
    const ok = !verdicts.includes('Leftovers') && (verdicts.includes('Unknown') ? 'Unknown' : true);
    return { ok, result: { knownClusters: known?.length, regions } };
  },
  print: printSweep,
});

function countingTo(progress: (line: string) => void): Counting {
  return (step, promises) => {
    const { length } = promises;
    const every = Math.max(Math.ceil(length / PROGRESS_LINES), LEAST_PER_LINE);
    let done = 0;
    return allInOrder(
      promises.map(async (promise) => {
        const result = await promise;
        if (++done % every === 0 || done === length) progress(`${step}, ${done} of ${length}`);
        return result;
      }),
    );
  };
}
