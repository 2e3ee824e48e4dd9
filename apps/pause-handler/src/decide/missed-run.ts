// Whether a suspended CronJob starts a Job the moment that it is resumed.
import { textAt, valueAt } from '@deckhands/kit';
import type { ReadObject } from '../api/object.ts';
import { parseSchedule } from '../api/windows.ts';

/** `undefined` if its schedule is one that only Kubernetes can read, such as `@every 1h`. */
export function startsMissedRun(cronJob: ReadObject, resumeAt: number): boolean | undefined {
  const last =
    textAt(cronJob, ['status', 'lastScheduleTime']) ?? cronJob.metadata.creationTimestamp;
  const deadline = Number(valueAt(cronJob, ['spec', 'startingDeadlineSeconds']) ?? Infinity);
  const earliest = Math.max(Date.parse(last ?? ''), resumeAt - deadline * 1000);
  try {
    const schedule = textAt(cronJob, ['spec', 'schedule']) ?? '';
    return parseSchedule(schedule, textAt(cronJob, ['spec', 'timeZone']))(earliest) <= resumeAt;
  } catch {
    return undefined;
  }
}
