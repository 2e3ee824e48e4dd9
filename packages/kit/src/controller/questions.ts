// Live reads that know their own age, and the facts that follow from them.
import { formatDuration } from '../api/time.ts';
import { Unavailable } from '../cache/unavailable.ts';
import { abortable, onAbort, sharedAbortController } from '../client/waiting.ts';
import type { LiveReads } from './reader.ts';

/** No write is sent later than this after the oldest read that it rests on was sent. */
export const MAX_AGE_MS = 5000;

/** For this long after it arrives, an answer serves every write that needs it. */
const SHARED_FOR_MS = 500;

/** Only `true` holds. Text says why it does not. */
export type Truth = boolean | string;

/** What a question needs of its run. */
export interface QuestionScope {
  readonly signal: AbortSignal;
  readonly liveReads: (signal: AbortSignal) => LiveReads;
  /** The cache may never show what the server has shown, so nothing else may wake the run. */
  readonly retry: () => void;
  /** Has the run wait for a read, but only if somebody awaits it. */
  readonly optional: <T>(read: Promise<T>) => Promise<T>;
}

/** A value from the server, with the monotonic times at which it was asked for and arrived. */
export interface Answer<T> {
  readonly value: T;
  readonly askedAt: number;
  readonly answeredAt: number;
}

/** The reads of a question took longer than their answer would be good for. */
export class TooSlow extends Unavailable {
  constructor() {
    super('Disconnected', `A live read took more than ${formatDuration(MAX_AGE_MS)}`);
  }
}

/** Live reads whose answer is shared while it is fresh. Nothing is read until it is needed. */
export class Question<T> {
  readonly #read: (live: LiveReads) => T | Promise<T>;
  readonly #scope: QuestionScope;
  #latest: Promise<Answer<T>> | undefined;
  #staleAt = 0;

  constructor(read: (live: LiveReads) => T | Promise<T>, scope: QuestionScope) {
    this.#read = read;
    this.#scope = scope;
  }

  /** A fresh answer. Throws `Unavailable` if the reads fail or are too slow. */
  answer(): Promise<T> {
    return this.#scope.optional(this.#ask().then(({ value }) => value));
  }

  /** A fact that follows from the answer. `test` runs again before each write. */
  premise(description: string, test: (answer: T) => Truth | Promise<Truth>): Premise {
    const ask = async (): Promise<Answer<Test>> => {
      const answer = await this.#ask();
      return { ...answer, value: () => test(answer.value) };
    };
    return new Premise(description, ask, this.#scope);
  }

  /** A failure is shared too, or each of a thousand writes would wait for its own. */
  #ask(): Promise<Answer<T>> {
    if (this.#latest && performance.now() < this.#staleAt) return this.#latest;
    this.#staleAt = Infinity;
    return (this.#latest = this.#askServer());
  }

  async #askServer(): Promise<Answer<T>> {
    const { signal: runSignal, liveReads, retry } = this.#scope;
    const askedAt = performance.now();
    const reads = sharedAbortController();
    const timer = setTimeout(() => reads.abort(new TooSlow()), MAX_AGE_MS);
    const stopListening = onAbort(runSignal, () => reads.abort(runSignal.reason));
    try {
      const read = async (): Promise<T> => this.#read(liveReads(reads.signal));
      const value = await abortable(read(), reads.signal);
      const answeredAt = performance.now();
      // The timer cannot fire while the process is frozen or busy.
      if (answeredAt - askedAt >= MAX_AGE_MS) throw new TooSlow();
      this.#staleAt = Math.min(answeredAt + SHARED_FOR_MS, askedAt + MAX_AGE_MS);
      return { value, askedAt, answeredAt };
    } catch (error) {
      this.#staleAt = performance.now() + SHARED_FOR_MS;
      if (error instanceof TooSlow) retry();
      throw error;
    } finally {
      clearTimeout(timer);
      stopListening();
    }
  }
}

type Test = () => Truth | Promise<Truth>;

/** A fact about the cluster that a write rests on. `ctx.premise` makes one. */
export class Premise {
  /** Completes the sentence "It must be that ...". */
  readonly description: string;
  /** @internal Gives the test, bound to a fresh answer. */
  readonly ask: () => Promise<Answer<Test>>;
  /** @internal Has the run tried again. */
  readonly retry: () => void;
  readonly #optional: QuestionScope['optional'];

  constructor(description: string, ask: () => Promise<Answer<Test>>, scope: QuestionScope) {
    this.description = description;
    this.ask = ask;
    this.retry = scope.retry;
    this.#optional = scope.optional;
  }

  /** Whether it holds now. A write that follows at once shares the answer. */
  holds(): Promise<boolean> {
    const judge = async ({ value: test }: Answer<Test>): Promise<boolean> => {
      const holds = (await test()) === true;
      if (!holds) this.retry();
      return holds;
    };
    return this.#optional(this.ask().then(judge));
  }
}

/** Whether an answer has grown stale, and would be quick to replace. */
export function isWorthAskingAgain({ askedAt, answeredAt }: Answer<unknown>): boolean {
  return answeredAt - askedAt < SHARED_FOR_MS && performance.now() - answeredAt >= SHARED_FOR_MS;
}
