/** Why an expression has no answer. The first four come from `compile`, the rest from evaluating. */
export type CelErrorCode =
  | 'Syntax'
  | 'TooComplex'
  | 'UnknownVariable'
  | 'UnknownFunction'
  | 'MissingField'
  | 'WrongResultType'
  | 'CostExceeded'
  | 'EvaluationFailed';

const MAX_MESSAGE_LENGTH = 256;

/** An expression was refused or has no answer. The message is short and stable, to suit a status. */
export class CelError extends Error {
  override readonly name = 'CelError';
  readonly code: CelErrorCode;

  constructor(code: CelErrorCode, message: string) {
    super(wellFormed(abbreviate(message, MAX_MESSAGE_LENGTH)));
    this.code = code;
  }
}

/** Cuts text to `length` characters, never inside a surrogate pair. */
export function abbreviate(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Replaces half a character, which `substring` can leave, as the API server would on storing it. */
export function wellFormed(text: string): string {
  return text.replaceAll(/\p{Surrogate}/gu, '\uFFFD');
}
