// Starts the real programs, and ours.
import { bundleOf } from '@deckhands/bench/programs';
import { installChart } from '@deckhands/charts/vitest';
import {
  startProcess,
  tempFolder,
  type Cluster,
  type Env,
  type ProcessOptions,
  type TestProcess,
} from '@deckhands/testkit';
import { defer, supervise } from './lifetime.ts';
import { supplied } from './supplied.ts';

/** One of our operators, installed from its chart. */
export interface Operator {
  /** The latest process. */
  readonly process: TestProcess;
  /** Starts it again, after `process.stop()`. */
  start(): void;
}

/** How a command ended. */
export interface Result {
  readonly code: number | null;
  readonly stdout: string;
  /** Both streams. */
  readonly output: string;
}

/** How to run a supplied program. */
export interface RealOptions extends ProcessOptions {
  /** A command that prepares something, and then runs the program that follows it. */
  readonly wrapper?: readonly string[];
}

/** Starts a supplied program, with a home of its own and no variable of the user's but PATH. */
export function startReal(
  project: string,
  program: string,
  args: readonly string[],
  { env, wrapper = [], ...options }: RealOptions = {},
): TestProcess {
  const path = supplied(project, program);
  const home = scratchFolder();
  const inherited = Object.keys(process.env).filter((name) => !/^(PATH|KUBECONFIG)$/.test(name));
  const [command = path, ...rest] = [...wrapper, path, ...args];
  const child = startProcess(command, rest, {
    cwd: home,
    ...options,
    env: {
      ...Object.fromEntries(inherited.map((name) => [name, undefined])),
      HOME: home,
      TMPDIR: home,
      AWS_EC2_METADATA_DISABLED: 'true',
      ...env,
    },
  });
  return supervise(`${project}/${program}`, child);
}

/** Installs an operator's chart, and runs its bundle with that chart's account and arguments. */
export async function startOperator(
  cluster: Cluster,
  name: string,
  values: Record<string, unknown> = {},
  env: Env = {},
): Promise<Operator> {
  const { kubeconfig, args } = await installChart(cluster, name, values);
  const start = (): TestProcess => startOurs(name, args, { KUBECONFIG: kubeconfig, ...env });
  const operator = {
    process: start(),
    start: (): void => void (operator.process = start()),
  };
  return operator;
}

/** Starts an operator's bundle with any arguments, such as those of a command. */
export function startOurs(name: string, args: readonly string[], env: Env): TestProcess {
  return supervise(name, startProcess(process.execPath, [bundleOf(name), ...args], { env }));
}

/** Waits for a command to end. */
export async function resultOf(command: TestProcess): Promise<Result> {
  const { code } = await command.exited;
  return { code, stdout: command.stdout, output: command.output };
}

/** An empty folder that goes with the scenario's file. */
export function scratchFolder(): string {
  const folder = tempFolder();
  defer(() => folder.remove());
  return folder.path;
}
