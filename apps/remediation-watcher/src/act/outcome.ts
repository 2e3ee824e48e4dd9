import type { Action } from '../decide/decision.ts';

/** What came of an action. */
export interface Outcome {
  readonly node: string;
  readonly action: Action;
  /** With `gone` there was nothing to act on. With `postponed` nothing is wrong, but it must wait. */
  readonly result: 'done' | 'gone' | 'postponed' | 'failed';
  /** Why it was postponed, or how it failed. */
  readonly message?: string;
}

/** Ends an action that somebody else has got ahead of. */
export class Postponed extends Error {
  override readonly name = 'Postponed';
}
