import { InvalidField } from '../api/problem.ts';

/** A failure that trying again cannot mend. An owned `Ready` goes False until something changes. */
export class TerminalError extends Error {
  override readonly name = 'TerminalError';
  /** The reason for `Ready`, in one CamelCase word. */
  readonly reason: string;

  constructor(reason: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}

/** Whether only a change can mend a failure. */
export function isTerminal(error: unknown): boolean {
  return error instanceof TerminalError || error instanceof InvalidField;
}

/** A run passed its deadline. */
export class ReconcileTimeout extends Error {
  override readonly name = 'ReconcileTimeout';
}

/** The reconciled object went in mid-run, so there is nothing left to do. */
export class ObjectGone extends Error {
  override readonly name = 'ObjectGone';
}
