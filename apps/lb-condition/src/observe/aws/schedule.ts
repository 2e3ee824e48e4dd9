// When to ask again.
import { pause } from '@deckhands/kit/internal';
import type { AwsSettings } from './model.ts';

const QUIET_MS = 50;
const LONGEST_GATHERING_MS = 1000;

/** Waits while a list is still growing, so that a fleet shares its first round at start-up. */
export async function untilQuiet(arrivals: readonly unknown[], signal: AbortSignal): Promise<void> {
  for (let waitedMs = 0; waitedMs < LONGEST_GATHERING_MS; waitedMs += QUIET_MS) {
    const { length } = arrivals;
    await pause(QUIET_MS, signal);
    if (arrivals.length === length) return;
  }
}

/** The short interval doubles with each further failure in a row, up to the long one. */
export function intervalFor(settings: AwsSettings, isSettled: boolean, failures: number): number {
  const shortMs = settings['transition-interval'] * 2 ** Math.max(failures - 1, 0);
  return Math.min(isSettled ? Infinity : shortMs, settings['poll-interval']);
}

/** The next time on a fixed grid, so that clusters which began apart come to share a round. */
export function nextPollAt(after: number, everyMs: number, offsetMs: number): number {
  return Math.round((Math.floor((after - offsetMs) / everyMs) + 1) * everyMs + offsetMs);
}
