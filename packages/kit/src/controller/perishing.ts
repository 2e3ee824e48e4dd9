import { formatDuration } from '../api/time.ts';

// No longer than the shortest Retry-After, so a throttled write is judged again and not resent.
const SHELF_LIFE_MS = 1000;

/** A write was not sent, because what it rested on had grown too old. */
export class Perished extends Error {
  override readonly name = 'Perished';
}

/** A fence that closes a second from now, for as long as `isPerishable` says so. */
export function perishing(isPerishable: () => boolean | undefined): () => void {
  const decidedAt = performance.now();
  return () => {
    // A timer can fire a little early.
    if (performance.now() - decidedAt < SHELF_LIFE_MS - 10 || !isPerishable()) return;
    const limit = formatDuration(SHELF_LIFE_MS);
    throw new Perished(`A write was not accepted within ${limit} of the reads that it rests on`);
  };
}
