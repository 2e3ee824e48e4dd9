// What a scenario's file has started. It all ends with that file.
import type { TestProcess } from '@deckhands/testkit';

const TAIL_LINES = 40;

const cleanUps: (() => unknown)[] = [];
const logs: { name: string; process: TestProcess; from: number }[] = [];

/** Runs `cleanUp` when the file's tests are over. */
export function defer(cleanUp: () => unknown): void {
  cleanUps.push(cleanUp);
}

/** Ends a process with the file, and shows its log when a test fails. */
export function supervise(name: string, process: TestProcess): TestProcess {
  logs.push({ name, process, from: 0 });
  defer(() => process.stop('SIGKILL'));
  return process;
}

/** The end of what each process has logged since the last call. */
export function takeLogs(): string {
  const tails = logs.map((log) => {
    const text = log.process.output.slice(log.from).trimEnd();
    log.from = log.process.output.length;
    const lines = text.split('\n').slice(-TAIL_LINES);
    return text && `--- ${log.name} ---\n${lines.map((line) => line.slice(0, 600)).join('\n')}\n`;
  });
  return tails.join('');
}

/** Ends everything, the latest first. */
export async function cleanUpAll(): Promise<void> {
  for (const cleanUp of cleanUps.splice(0).toReversed()) await cleanUp();
}
