// The times at which a policy pauses by itself.
import { duration, messageOf, parseDuration, quoted, withRules } from '@deckhands/kit';
import { Cron } from 'croner';
import * as z from 'zod';

export const time = z.iso.datetime({ offset: true }).max(40);

export const pauseWindow = withRules(
  z.object({
    start: time.optional().describe('When a single window opens, such as 2027-12-24T00:00:00Z.'),
    end: time.optional().describe('When it closes.'),
    schedule: z
      .string()
      .max(200)
      .optional()
      .describe('When a repeating window opens, in cron format, such as "0 22 * * SAT".'),
    duration: duration.optional().describe('How long it stays open each time, such as 8h.'),
    timeZone: z
      .string()
      .max(64)
      .optional()
      .describe('The zone of the schedule, such as Europe/Berlin. Default: UTC.'),
  }),
  {
    rule: 'has(self.schedule) ? has(self.duration) && !has(self.start) && !has(self.end) : has(self.start) && has(self.end) && !has(self.duration) && !has(self.timeZone)',
    message: 'give either start and end, or schedule, duration and optionally timeZone',
  },
  {
    rule: '!has(self.start) || !has(self.end) || self.start < self.end',
    message: 'end must be after start',
  },
);

/** A window, in milliseconds. Each opening lasts equally long, whatever the clocks do meanwhile. */
export interface Window {
  readonly length: number;
  /** The first opening after a time, or `Infinity`. */
  startAfter(time: number): number;
}

const LONGEST_MS = 366 * 24 * 3_600_000;

/** Throws an error that starts with the field at fault. */
export function parseWindow(given: z.output<typeof pauseWindow>): Window {
  const { start, end, schedule, timeZone } = given;
  if (start && end && schedule === undefined) {
    const opening = Date.parse(start);
    const length = Date.parse(end) - opening;
    if (!(length > 0)) throw new Error('end must be after start');
    return { length, startAfter: (after) => (opening > after ? opening : Infinity) };
  }
  if (schedule === undefined || !given.duration || start || end) {
    throw new Error('give either start and end, or schedule and duration');
  }
  const length = parseDuration(given.duration);
  if (length < 1000 || length > LONGEST_MS) throw new Error('duration must be from 1s to 8784h');
  const startAfter = parseSchedule(schedule, timeZone);
  if (startAfter(0) === Infinity) throw new Error(`schedule ${quoted(schedule)} never comes`);
  return { length, startAfter };
}

/** A cron schedule, as the function that gives its first time after another. */
export function parseSchedule(schedule: string, timeZone = 'UTC'): Window['startAfter'] {
  try {
    Intl.DateTimeFormat('en', { timeZone });
  } catch {
    throw new Error(`timeZone ${quoted(timeZone)} is not a zone such as Europe/Berlin`);
  }
  try {
    if (schedule.includes('TZ=')) throw new Error('put the zone in timeZone');
    // The library would take a date for a schedule too.
    if (!/^\s*(@\w+|[^\s:]+(\s+[^\s:]+){4})\s*$/.test(schedule)) {
      throw new Error('it needs five fields: minute, hour, day, month and weekday');
    }
    const cron = new Cron(schedule.trim(), { timezone: timeZone });
    return (after) => cron.nextRun(new Date(after))?.getTime() ?? Infinity;
  } catch (cause) {
    const why = messageOf(cause).replace('CronPattern: ', '');
    throw new Error(`schedule ${quoted(schedule)} is not a cron schedule: ${why}`, { cause });
  }
}
