import { messageOf } from '@deckhands/kit';
import type { Problem, UnknownReason } from '../api/reasons.ts';

/** A poll of AWS cannot be begun or completed. Its reason and message are fit for a condition. */
export class PollFailure extends Error {
  override readonly name = 'PollFailure';
  readonly problem: Problem;

  constructor(reason: UnknownReason, message: string) {
    super(message);
    this.problem = { reason, message };
  }
}

/** Checks someone else's data. Whatever `check` throws becomes a `PollFailure`. */
export function checked<T>(reason: UnknownReason, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw new PollFailure(reason, messageOf(error));
  }
}
