import { messageOf, type Problem } from '@deckhands/kit';

/** A poll of AWS cannot be begun or completed. Its reason and message are fit for a condition. */
export class PollFailure extends Error {
  override readonly name = 'PollFailure';
  readonly problem: Problem;

  constructor(reason: string, message: string) {
    super(message);
    this.problem = { reason, message };
  }
}

/** Checks someone else's data. Whatever `check` throws becomes a `PollFailure`. */
export function checked<T>(reason: string, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw new PollFailure(reason, messageOf(error));
  }
}
