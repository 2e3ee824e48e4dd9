import { readFileSync } from 'node:fs';
import { imageFlags } from '@deckhands/bench/programs';
import { pause } from '@deckhands/kit/internal';
import { startProcess, type Env, type FaultProxy, type TestProcess } from '@deckhands/testkit';
import type { Stall } from './history/steps.ts';

const RESTART_MS = 200;

/** How a replica is started. */
export interface ReplicaOptions {
  readonly name: string;
  readonly proxy: FaultProxy;
  readonly command: readonly string[];
  readonly env: Env;
}

/** One pod: a process behind a proxy of its own, which is started again whenever it ends. */
export class Replica {
  readonly name: string;
  readonly proxy: FaultProxy;
  /** Each process so far, the present one last. */
  readonly processes: TestProcess[] = [];
  readonly freezes: Stall[] = [];
  /** The ends that no fault explains. */
  readonly crashes: string[] = [];
  readonly #stopped = new AbortController();
  readonly #supervised: Promise<void>;
  readonly #ended = new WeakSet<TestProcess>();

  constructor(options: ReplicaOptions) {
    this.name = options.name;
    this.proxy = options.proxy;
    this.#supervised = this.#supervise(options);
  }

  /** The identity under which the present process took the Lease, if it has. */
  get identity(): string | undefined {
    return /"identity":"(.+?)"/.exec(this.processes.at(-1)?.output ?? '')?.[1];
  }

  /** Ends the present process. Another takes its place. */
  async end(signal: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    const child = this.processes.at(-1);
    if (child) await (this.#ended.add(child), child.stop(signal));
  }

  /**
   * Stops the present process for as long as `meanwhile` takes. It is stopped while it waits, since
   * no fence can hold back the one write that is between its check and its system call.
   */
  async freeze(meanwhile: () => Promise<unknown>): Promise<void> {
    const child = this.processes.at(-1);
    while (isBusy(child)) await pause(1);
    const from = performance.now();
    child?.signal('SIGSTOP');
    try {
      await meanwhile();
    } finally {
      child?.signal('SIGCONT');
      this.freezes.push({ from, to: performance.now() });
    }
  }

  async stop(): Promise<void> {
    this.#stopped.abort();
    await this.end('SIGKILL');
    await this.#supervised;
  }

  async #supervise({ command, env }: ReplicaOptions): Promise<void> {
    const { signal } = this.#stopped;
    while (!signal.aborted) {
      const child = startProcess(process.execPath, [...imageFlags(), ...command], { env });
      this.processes.push(child);
      const { code } = await child.exited;
      const hasStoodDown = code === 1 && /"Lost the Lease"[^]*"Stopped"/.test(child.output);
      if (!hasStoodDown && !this.#ended.has(child)) {
        this.crashes.push(`${this.name} ended with code ${code}: ${child.output.slice(-2000)}`);
      }
      await pause(RESTART_MS, signal);
    }
  }
}

function isBusy(child: TestProcess | undefined): boolean {
  try {
    return /\) [RD] /.test(readFileSync(`/proc/${child?.pid}/stat`, 'utf8'));
  } catch {
    // It has ended.
    return false;
  }
}
