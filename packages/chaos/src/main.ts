import { messageOf, settleEach } from '@deckhands/kit';
import { parseOptions, USAGE, type Options } from './options.ts';
import { failureOf, tallyOf } from './report.ts';
import type { Subject } from './rig.ts';
import { subjectFor } from './scenarios/index.ts';
import { runTrial, type Trial } from './trial.ts';

const args = process.argv.slice(2);
if (args.includes('--help')) console.log(USAGE);
else {
  const options = optionsOrExit();
  for (const operator of options.operators) {
    await runSeeds(await subjectFor(operator, options.bundle), options);
  }
}

function optionsOrExit(): Options {
  try {
    return parseOptions(args);
  } catch (error) {
    console.error(`${messageOf(error)}\n\n${USAGE}`);
    return process.exit(2);
  }
}

async function runSeeds(subject: Subject, { seeds, jobs, history }: Options): Promise<void> {
  const { operator } = subject;
  const results = await settleEach(seeds, (seed) => runSeed(subject, seed, history), jobs);
  const trials = results.flatMap((result) => (result.ok ? [result.value] : []));
  for (const result of results) {
    if (!result.ok) console.log(`${operator} seed ${result.item} could not be run:`, result.error);
  }
  const passed = trials.filter(({ violations }) => violations.length === 0).length;
  console.log(`${tallyOf(trials)}\n${operator}: ${passed} of ${seeds.length} seeds passed\n`);
  if (passed < seeds.length) process.exitCode = 1;
}

async function runSeed(subject: Subject, seed: number, printsHistory: boolean): Promise<Trial> {
  const began = performance.now();
  const trial = await runTrial(subject, seed);
  const failure = failureOf(subject.operator, seed, trial);
  if (failure || printsHistory) console.log(failure || trial.transcript);
  const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(1)} s`;
  const { convergenceMs } = trial;
  const converged =
    convergenceMs === undefined ? '' : `, and converged in ${seconds(convergenceMs)}`;
  const verdict = `${failure ? 'FAILED' : 'passed'} in ${seconds(performance.now() - began)}`;
  console.log(`${subject.operator} seed ${seed} ${verdict}${converged}`);
  return trial;
}
