import { expect, test } from 'vitest';
import { startsMissedRun } from './missed-run.ts';

test.for([
  ['no run is missed', '2026-01-02T01:59Z', {}, false],
  ['a run is missed', '2026-01-02T06:00Z', {}, true],
  ['its deadline has passed', '2026-01-02T06:00Z', { startingDeadlineSeconds: 3600 }, false],
  ['its deadline has not', '2026-01-02T02:30Z', { startingDeadlineSeconds: 3600 }, true],
  ['its zone is ahead', '2026-01-02T01:30Z', { timeZone: 'Europe/Berlin' }, true],
  ['its schedule cannot be read', '2026-01-02T06:00Z', { schedule: '@every 1h' }, undefined],
])('when %s, a resume at %s with %j starts a Job: %s', ([, time, spec, expected]) => {
  const cronJob = {
    metadata: { creationTimestamp: '2025-01-01T00:00:00Z' },
    spec: { schedule: '0 2 * * ?', ...spec },
    status: { lastScheduleTime: '2026-01-01T02:00:00Z' },
  };
  expect(startsMissedRun(cronJob, Date.parse(time))).toBe(expected);
});
