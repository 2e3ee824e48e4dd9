// Names and times that others wrote. A damaged one must not reach a request, a timer or the status.

const NAME = /^[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?$/;
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[-+]\d\d:\d\d)$/;
const CLOCK_SKEW_MS = 60_000;
const END_OF_TIME = Date.parse('9999-12-31T23:59:59Z');

/** Whether text could name a node, a template or a Machine. */
export function isName(text: string | undefined): text is string {
  return text !== undefined && NAME.test(text);
}

/** An RFC 3339 time that a status could hold. `Date.parse` alone takes almost anything for one. */
export function timeIn(text = ''): number | undefined {
  const time = TIME.test(text) ? Date.parse(text) : Number.NaN;
  return time >= 0 && time <= END_OF_TIME ? time : undefined;
}

/** Whether something can have happened at a time, allowing for another machine's fast clock. */
export function isPlausible(time: number | undefined, now: number): boolean {
  return time !== undefined && time <= now + CLOCK_SKEW_MS;
}
