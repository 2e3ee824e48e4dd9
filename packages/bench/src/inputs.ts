import { createHash } from 'node:crypto';

/** 64 hex digits that depend only on the arguments. */
export function seededHex(seed: number, ...path: readonly (string | number)[]): string {
  return createHash('sha256')
    .update(JSON.stringify([seed, ...path]))
    .digest('hex');
}

/** A whole number from 0 up to `limit`, which depends only on the arguments. */
export function seededBelow(
  limit: number,
  seed: number,
  ...path: readonly (string | number)[]
): number {
  return Number.parseInt(seededHex(seed, ...path).slice(0, 12), 16) % limit;
}

/** 0, 1, 2 and so on, `count` in all. */
export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
