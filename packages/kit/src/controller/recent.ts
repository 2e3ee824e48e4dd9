const REUSE_MS = 500;

/** A live read that many writes share. It is made on first use, and again once 0.5 s old. */
export class Recent<T> {
  readonly #read: () => Promise<T>;
  #answer: Promise<T> | undefined;
  #staleAt = Infinity;

  constructor(read: () => Promise<T>) {
    this.#read = read;
  }

  /** Whether the answer has grown too old for a write that cannot be undone. */
  get isStale(): boolean {
    return performance.now() >= this.#staleAt;
  }

  /** An answer that is not stale. */
  fresh(): Promise<T> {
    if (this.isStale) [this.#answer, this.#staleAt] = [undefined, Infinity];
    return this.last();
  }

  /** The latest answer, however old. */
  last(): Promise<T> {
    return (this.#answer ??= this.#read().finally(() => {
      this.#staleAt = performance.now() + REUSE_MS;
    }));
  }
}
