import { expect, test } from 'vitest';
import { startsMissedRun } from './missed-run.ts';

test.for([
  ['no run is missed', '01:59', {}, false],
  ['a run is missed', '06:00', {}, true],
  ['its deadline has passed', '06:00', { startingDeadlineSeconds: 3600 }, false],
  ['its deadline has not', '02:30', { startingDeadlineSeconds: 3600 }, true],
  ['its zone is ahead', '01:30', { timeZone: 'Europe/Berlin' }, true],
  ['its schedule cannot be read', '06:00', { schedule: '@every 1h' }, undefined],
])('when %s, a resume at %s with %j starts a Job: %s', ([, time, spec, expected]) => {
  const cronJob = {
    metadata: { creationTimestamp: '2025-01-01T00:00:00Z' },
    spec: { schedule: '0 2 * * ?', ...spec },
    status: { lastScheduleTime: '2026-01-01T02:00:00Z' },
  };
  expect(startsMissedRun(cronJob, Date.parse(`2026-01-02T${String(time)}:00Z`))).toBe(expected);
});
