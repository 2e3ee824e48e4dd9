// NHC's webhook listens on every interface, and no flag changes that. So a run that includes a
// real controller happens whole in a network namespace that has only loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';

const MARK = 'DECKHANDS_BENCH_ISOLATED';

/** Whether {@link rerunIsolated} started this process. */
export function isRerun(): boolean {
  return MARK in process.env;
}

/** Runs this command again in a new network namespace, and returns its exit code. */
export async function rerunIsolated(): Promise<number> {
  const withLoopback = ['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  const command = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const child = spawn('unshare', ['--net', '--map-root-user', ...withLoopback, ...command], {
    stdio: 'inherit',
    env: { ...process.env, [MARK]: '1' },
  });
  process.on('SIGTERM', () => child.kill());
  await once(child, 'exit');
  return child.exitCode ?? 1;
}

/** Throws unless every address of this network namespace is a loopback one. */
export function requireIsolation(interfaces = networkInterfaces()): void {
  for (const [name, addresses = []] of Object.entries(interfaces)) {
    if (addresses.some(({ internal }) => !internal)) {
      throw new Error(`Real controllers run only with nothing but loopback, and ${name} is up`);
    }
  }
}
