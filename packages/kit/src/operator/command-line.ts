import { messageOf, printable } from '../api/text.ts';
import { parseArguments, type Invocation } from './arguments.ts';
import { UsageError } from './flags.ts';
import { crdsOf, rolesOf } from './manifests.ts';
import type { Flags, OperatorOptions } from './options.ts';
import { plan, type PlanEntry } from './plan.ts';
import { describePlan, toYaml } from './print.ts';
import { release } from './release.ts';
import { controllersOf } from './setup.ts';
import { start, type RunningOperator } from './start.ts';
import { helpText } from './usage.ts';

/** What a command leaves on standard output and standard error, and its exit code. */
export interface CommandResult {
  readonly code: 0 | 1 | 2;
  readonly out?: string;
  readonly error?: string;
}

/** Carries out a command line. Exit code 1 is a failure, and 2 a mistake in the command line. */
export async function runCommandLine<F extends Flags>(
  options: OperatorOptions<F>,
  argv: readonly string[],
): Promise<CommandResult> {
  try {
    return await runCommand(options, parseArguments(argv, options.flags));
  } catch (error) {
    const said = `${options.name}: ${printable(messageOf(error))}\n`;
    if (error instanceof UsageError)
      return { code: 2, error: `${said}See ${options.name} --help.\n` };
    return { code: 1, error: said };
  }
}

async function runCommand<F extends Flags>(
  options: OperatorOptions<F>,
  { command, output, settings }: Invocation<F>,
): Promise<CommandResult> {
  const canRelease = async (): Promise<boolean> =>
    options.release !== undefined ||
    (await controllersOf(options, settings)).some(({ finalizer }) => finalizer);
  const report = async (entries: PlanEntry[]): Promise<CommandResult> => ({
    code: entries.some(({ error }) => error !== undefined) ? 1 : 0,
    out:
      output === 'json'
        ? `${printable(JSON.stringify(entries, undefined, 2))}\n`
        : await describePlan(entries),
  });

  switch (command) {
    case 'help':
      return { code: 0, out: helpText(options, await canRelease()) };
    case 'version':
      return { code: 0, out: `${options.version ?? '0.0.0'}\n` };
    case 'crds':
      return { code: 0, out: await toYaml(crdsOf(await controllersOf(options, settings))) };
    case 'rbac':
      return {
        code: 0,
        out: await toYaml(rolesOf(options.name, await controllersOf(options, settings), settings)),
      };
    case 'plan':
      return report(await plan(options, settings));
    case 'release':
      if (await canRelease()) return report([await release(options, settings)]);
      return {
        code: 2,
        error: `${options.name} leaves nothing behind, so it has no release command.\n`,
      };
    case 'run':
      return untilSignalled(await start(options, settings));
  }
}

async function untilSignalled(running: RunningOperator): Promise<CommandResult> {
  // Once only, so that a second signal ends the process at once.
  for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => void running.stop());
  // The log already says why it failed.
  return {
    code: await running.done.then(
      () => 0 as const,
      () => 1 as const,
    ),
  };
}
