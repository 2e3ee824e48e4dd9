import { formatDuration } from '../api/time.ts';
import type { Confirmed } from './context.ts';

// No longer than the shortest Retry-After, so a throttled write is confirmed again and not resent.
const SHELF_LIFE_MS = 1000;

/** For a perishable write, a fence that closes when the reads behind it are too old. */
export function perishing({ perishable }: Confirmed): (() => void) | undefined {
  if (!perishable) return undefined;
  const confirmedAt = performance.now();
  return () => {
    // A timer can fire a little early.
    if (performance.now() - confirmedAt < SHELF_LIFE_MS - 10) return;
    const limit = formatDuration(SHELF_LIFE_MS);
    throw new Error(`A write was not accepted within ${limit} of the reads that confirmed it`);
  };
}
