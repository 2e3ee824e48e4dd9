// What must happen once faults stop.
import { pause } from '@deckhands/kit/internal';
import { waitFor } from '@deckhands/testkit';
import type { Rig } from './rig.ts';

/** How long convergence may take. It covers a request that times out, and the longest backoff. */
const BOUND_MS = 60_000;
const QUIET_MS = 1200;

/** Waits until nothing is left to put right, and returns how many milliseconds that took. */
export async function converge({ play, history, leader }: Rig): Promise<number> {
  const began = performance.now();
  const isSettled = async (): Promise<boolean> => {
    await history.caughtUp();
    const left = leader() ? await play.unsettled(history.now) : ['no replica leads'];
    if (left.length > 0) throw new Error(left.join('; '));
    return true;
  };
  await waitFor('everything to converge', isSettled, { timeoutMs: BOUND_MS });
  return performance.now() - began;
}

/**
 * Throws unless the operator comes to rest, and a new leader that looks at everything afresh finds
 * nothing to write. A retry may still be owed to the first one, so it has three chances.
 */
export async function requireRest(rig: Rig): Promise<void> {
  const { replicas, isWrite, note } = rig;
  // Events are sent late by design, and a new leader repeats those that describe a state.
  const writesSince = (time: number): string[] =>
    replicas
      .flatMap(({ proxy }) => proxy.matching(isWrite))
      .filter(({ arrivedAt, path }) => arrivedAt >= time && !/\/events(\/|$)/.test(path))
      .map(({ method, path }) => `${method} ${path}`);

  for (let chances = 3; ; chances--) {
    const began = performance.now();
    note('The leader hands over');
    await rig.leader()?.end('SIGTERM');
    await rig.history.caughtUp();
    await waitFor('a new leader', rig.leader);
    await pause(QUIET_MS);
    await converge(rig);
    const writes = writesSince(began);
    if (writes.length === 0) return;
    if (chances === 1) throw new Error(`It still writes when settled: ${writes.join(', ')}`);
  }
}
