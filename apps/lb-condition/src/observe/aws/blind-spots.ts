import type { PollFailure } from '../failure.ts';
import { NotAllowed } from './calls.ts';

/** What an answer has had to do without, in sentences for its reader. */
export class BlindSpots {
  readonly #sentences: string[] = [];

  /** Gives `undefined` for a failure of the given class, by default that of an older IAM policy. */
  async tolerate<T>(
    what: string,
    request: Promise<T>,
    Failure: typeof PollFailure = NotAllowed,
  ): Promise<T | undefined> {
    try {
      return await request;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.#sentences.push(`Cannot see ${what}: ${error.message}`);
      return undefined;
    }
  }

  /** In an order that does not depend on which call failed first. */
  get all(): string[] {
    return [...new Set(this.#sentences)].toSorted();
  }
}
