// What a policy asks for by itself, from its spec and the time alone. So downtime loses nothing.
import { timestamp } from '@deckhands/kit';
import type { Policy } from '../api/policy.ts';
import { MANUAL, WINDOW } from '../api/record.ts';
import { parseWindow, type Window } from '../api/windows.ts';

export interface Timetable {
  /** The manual hold and the open window, by cause. Each has its end, if that is known. */
  readonly ends: ReadonlyMap<string, string | undefined>;
  /** When the next pause begins, after any that is under way. */
  readonly nextStart: string | undefined;
  /** When the present pause ends, or else the next. */
  readonly nextEnd: string | undefined;
  /** When to work this out again, or `Infinity`. */
  readonly changesAt: number;
}

/** Windows that always overlap never end, so following them has to. */
const MAX_LOOKUPS = 1000;

export function timetableOf(
  { paused, until, windows: given = [] }: Pick<Policy['spec'], 'paused' | 'until' | 'windows'>,
  now: number,
): Timetable {
  const windows = given.map(parseWindow);
  const startAfter = (time: number): number =>
    Math.min(...windows.map((each) => each.startAfter(time)));
  const manualEnd = paused ? Math.max(until ? Date.parse(until) : Infinity, now) : now;
  const open = runFrom(windows, now);
  const present = manualEnd > open.end ? runFrom(windows, manualEnd) : open;
  const nextStart = present.hasEnd ? startAfter(present.end) : Infinity;
  const shown = present.end > now ? present : runFrom(windows, nextStart);

  const ends = new Map<string, string | undefined>();
  if (manualEnd > now) ends.set(MANUAL, textOf(manualEnd));
  if (open.end > now) ends.set(WINDOW, open.hasEnd ? textOf(open.end) : undefined);
  return {
    ends,
    nextStart: textOf(nextStart),
    nextEnd: shown.hasEnd ? textOf(shown.end) : undefined,
    changesAt: Math.min(
      manualEnd > now ? manualEnd : Infinity,
      open.end > now ? open.end : startAfter(now),
    ),
  };
}

/** How far windows that touch or overlap reach from a time. With no end in sight, at least so far. */
function runFrom(windows: readonly Window[], time: number): { end: number; hasEnd: boolean } {
  let lookups = 0;
  const reachOf = (window: Window, from: number): number => {
    const startAfter = (after: number): number => (lookups++, window.startAfter(after));
    // Halving finds the last opening, of which a long window may have thousands.
    let [last, limit] = [startAfter(from - window.length), from];
    if (last > from) return from;
    while (startAfter(last) <= limit) {
      const middle = Math.floor((last + limit) / 2);
      const next = startAfter(middle);
      if (next <= limit) last = next;
      else limit = middle;
    }
    return last + window.length;
  };

  let end = time;
  while (end < Infinity && lookups < MAX_LOOKUPS) {
    const from = end;
    end = Math.max(from, ...windows.map((window) => reachOf(window, from)));
    if (end === from) return { end, hasEnd: true };
  }
  return { end, hasEnd: false };
}

const LAST_TIME = Date.parse('9999-12-31T23:59:59Z');

function textOf(time: number): string | undefined {
  return time <= LAST_TIME ? timestamp(Math.ceil(time / 1000) * 1000) : undefined;
}
