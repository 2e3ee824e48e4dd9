import { expect, test } from 'vitest';
import { checkSpec } from './check-spec.ts';

const prod = { kind: 'Cluster', name: 'prod', namespace: 'a' };
const bad = { matchLabels: { 'a=b,c': 'd' } };
const window = (schedule, rest) => ({ windows: [{ schedule, duration: '1h', ...rest }] });

test.for([
  ['spec.source: give either', { source: { kind: 'Cluster' } }],
  ['spec.source: give either', { source: { ...prod, selector: {} } }],
  ['spec.source: it must be a Cluster API kind', { source: { ...prod, apiVersion: 'v1' } }],
  ['spec.source: name and namespace', { source: { kind: 'Cluster', name: 'prod' } }],
  ['spec.source.selector: "a=b,c"', { source: { kind: 'Cluster', selector: bad } }],
  ['spec.namespaceSelector: "a=b,c"', { namespaceSelector: bad }],
  [
    'spec.windows.0: schedule "0 25 * * *" is not a cron schedule: Invalid value for hour',
    window('0 25 * * *'),
  ],
  ['needs five fields', window('0 0 22 * * SAT')],
  ['needs five fields', window('2027-01-01T00:00:00')],
  ['needs five fields', window('@every 1h')],
  ['needs five fields', window('')],
  ['is not a cron schedule', window('@reboot')],
  ['put the zone in timeZone', window('CRON_TZ=UTC 0 22 * * SAT')],
  ['schedule "0 0 30 2 *" never comes', window('0 0 30 2 *')],
  ['timeZone "Europe/Berln" is not a zone', window('@daily', { timeZone: 'Europe/Berln' })],
  ['duration must be from 1s', window('@daily', { duration: '0' })],
  ['give either start and end', window('@daily', { end: '2027-01-01T00:00:00Z' })],
  ['spec.targets.0: give at most one', { targets: [{ names: ['a'], selector: {} }] }],
  ['spec.targets.0: without a source', { targets: [{}] }],
])('a spec that got past the server is refused with %j', ([message, spec]) => {
  expect(() => checkSpec({ metadata: {}, spec: { targets: [], ...spec } })).toThrow(message);
});
