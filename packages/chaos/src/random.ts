import { createHash } from 'node:crypto';

/** A stream of choices that depends only on its seed. */
export class Random {
  readonly #seed: string;
  #draws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** A stream of its own, so that how often one part draws does not change what another gets. */
  fork(name: string): Random {
    return new Random(`${this.#seed}/${name}`);
  }

  /** A whole number from `low` to `high`, both included. */
  between(low: number, high: number): number {
    const hash = createHash('sha256')
      .update(`${this.#seed}#${this.#draws++}`)
      .digest();
    return low + (hash.readUInt32BE() % (high - low + 1));
  }

  /** True in this share of draws. */
  chance(share: number): boolean {
    return this.between(0, 999) < share * 1000;
  }

  /** One of the items, or `undefined` if there are none. */
  pick<T>(items: readonly [T, ...T[]]): T;
  pick<T>(items: readonly T[]): T | undefined;
  pick<T>(items: readonly T[]): T | undefined {
    return items[this.between(0, Math.max(items.length - 1, 0))];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result: T[] = [];
    for (const item of items) result.splice(this.between(0, result.length), 0, item);
    return result;
  }
}
