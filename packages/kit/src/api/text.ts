import { isRecord } from './json.ts';

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && error.message === '') {
    return listed(error.errors.map(messageOf), 3);
  }
  // An object with a field called `toString` cannot be turned into text.
  if (!isRecord(error)) return String(error);
  return typeof error.message === 'string' ? error.message : 'An object was thrown';
}

/** Someone else's text for a message: in quotes, with line breaks made visible, and kept short. */
export function quoted(text: string): string {
  return JSON.stringify(truncate(text, 320));
}

/** Text that cannot drive a terminal. Line breaks stay, and JSON keeps its meaning. */
export function printable(text: string): string {
  return text.replaceAll(
    /(?!\n)[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Names for a message, at most `limit` of them: `a, b, c and 7 more`. */
export function listed(names: readonly string[], limit = 5): string {
  const shown = names.slice(0, limit).join(', ');
  return names.length > limit ? `${shown} and ${names.length - limit} more` : shown;
}

/**
 * Cuts text to at most `maxBytes` of UTF-8, between characters, and marks the cut. Half a character
 * becomes U+FFFD, as it would on the server, so that the text equals what is stored.
 */
export function truncate(given: string, maxBytes: number): string {
  const text = given.replaceAll(/\p{Surrogate}/gu, '\uFFFD');
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - 3));
  return `${text.slice(0, read)}...`;
}

/** Orders text by code unit, so the same in every locale. */
export function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
