// What a rule can say about one object.

/** The questions that are asked of every object. */
export type Aspect = 'Available' | 'Progressing' | 'Degraded' | 'Upgradeable';

/** Something that is wrong with one object. No faults means that it is well. */
export interface Fault {
  /** It is not available, is progressing, is degraded, or cannot be upgraded. */
  readonly type: Aspect;
  /** One CamelCase word. */
  readonly reason: string;
  /** One line of at most 256 bytes. */
  readonly message: string;
  /** The object gives no answer to the question. */
  readonly unknown?: boolean;
  /** It is normal for a while, and a fault only if it lasts. */
  readonly ifItLasts?: boolean;
  /** Its message tells of progress, so that while starts again when the message changes. */
  readonly restartsOnChange?: boolean;
}

/** What a condition, phase or count means for an object. */
export type Outcome = (reason: string, message: string) => Fault[];

const MAX_MESSAGE_BYTES = 256;

/** A fault whose message, which may be somebody else's text, is one short line. */
export function fault(type: Aspect, reason: string, message: string): Fault {
  const line = shortened(message).replaceAll(/[\s\p{Cc}]+/gu, ' ');
  return { type, reason, message: line.trim() || reason };
}

/** The object gives no answer to a question. */
export function unknown(type: Aspect, reason: string, message: string): Fault {
  return { ...fault(type, reason, message), unknown: true };
}

/** Nothing is wrong. */
export const well: Outcome = () => [];

/** It does not work. */
export const down: Outcome = (...why) => [fault('Available', ...why)];

/** It works, but not as it should. */
export const degraded: Outcome = (...why) => [fault('Degraded', ...why)];

/** It is changing, or waits by design, for however long. */
export const underway: Outcome = (...why) => [fault('Progressing', ...why)];

/** It is on its way, and of no use yet. */
export const notYet: Outcome = (...why) => [...down(...why), ...underway(...why)];

/** Nobody can tell whether it works. */
export const unclear: Outcome = (...why) => [unknown('Available', ...why)];

/** Its controller is at work, and has yet to say whether it works. */
export const undecided: Outcome = (...why) => [...unclear(...why), ...underway(...why)];

/** Its controller has yet to catch up, which is progress for a while and then staleness. */
export const catchingUp: Outcome = (reason, message) => [
  ...underway(reason, message),
  { ...fault('Degraded', 'SourceStale', message), ifItLasts: true },
];

/** No controller has said what it should. */
export function unreported(what = 'status'): Fault[] {
  const why = ['NoStatus', `has no ${what} yet`] as const;
  return [...unclear(...why), ...catchingUp(...why)];
}

/** Somebody else's reason, if it is the short word that a reason should be. */
export function reasonOr(reason: string | undefined, fallback: string): string {
  return reason !== undefined && /^[A-Za-z]\w{0,63}$/.test(reason) ? reason : fallback;
}

const utf8 = new TextEncoder();
const room = new Uint8Array(MAX_MESSAGE_BYTES);

function shortened(given: string): string {
  const text = given.slice(0, MAX_MESSAGE_BYTES + 1).replaceAll(/\p{Surrogate}/gu, '\uFFFD');
  if (utf8.encodeInto(text, room).read === text.length) return text;
  return `${text.slice(0, utf8.encodeInto(text, room.subarray(3)).read)}...`;
}
