import { timestamp } from '@deckhands/kit';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ladder, MINUTE, START, Simulation } from '../../test/simulation.ts';
import { NodeHealthCheck } from '../api/check.ts';
import { HEALTHY_SINCE, NODE_NAME, TEMPLATE_NAME, TIMED_OUT } from '../api/names.ts';
import { isName, timeIn } from './untrusted.ts';

const STORABLE_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/;
const anyDate = fc.date({ noInvalidDate: true });
const damaged = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.nat(300_000).map(String),
  anyDate.map((date) => date.toISOString()),
  fc.constantFrom('9999-12-31T23:59:59-10:00', '0000-01-01T00:00:00+10:00', 'x'.repeat(200_000)),
);

test('an RFC 3339 time is read exactly, in any zone', () => {
  const date = fc.date({ min: new Date(1e8), max: new Date('9000'), noInvalidDate: true });
  fc.assert(
    fc.property(date, (time) => {
      expect(timeIn(time.toISOString())).toBe(+time);
      expect(timeIn(time.toISOString().replace('Z', '+01:30'))).toBe(time - 90 * MINUTE);
    }),
  );
});

test('a name can only be one segment of a path', () => {
  const text = fc.string({
    unit: fc.constantFrom('a', '1', '-', '.', '/', '%', '?', 'é', '\n'),
    maxLength: 3,
  });
  fc.assert(
    fc.property(text.filter(isName), (name) => {
      expect(new URL(`https://example.com/${encodeURIComponent(name)}`).pathname).toBe(`/${name}`);
    }),
  );
  expect(['a'.repeat(253), 'a'.repeat(254)].map(isName)).toEqual([true, false]);
});

test('whatever an annotation on an object says, the status can be stored and the object goes', () => {
  const key = fc.constantFrom(HEALTHY_SINCE, NODE_NAME, TEMPLATE_NAME, TIMED_OUT);
  fc.assert(
    fc.property(key, damaged, (annotation, value) => {
      const sim = new Simulation({ healthyDelay: '5m' }).fail('n1').recover('n1');
      sim.objects[0].metadata.annotations[annotation] = value;
      const text = JSON.stringify(sim.settle().status);
      const times = [...text.matchAll(/"(?:started|timedOut|\w+Timestamp)":"(.*?)"/g)];
      expect(times.filter(([, time]) => !STORABLE_TIME.test(time))).toEqual([]);
      expect(text.length).toBeLessThan(2000);
      expect(sim.wait(7 * MINUTE).running).toEqual([]);
    }),
    { numRuns: 300 },
  );
});

test("a node whose clock is years ahead is timed by the operator's", () => {
  const ahead = -1e11;
  const sim = new Simulation({ healthyDelay: '1m' }).ready('False', ['n1'], ahead);
  expect(sim.events('n1')).toContain(`until ${timestamp(START + 5 * MINUTE)}`);
  expect(sim.wait(6 * MINUTE).running).toEqual(['n1:reboot']);
  expect(sim.ready('True', ['n1'], ahead).wait(2 * MINUTE).running).toEqual([]);
});

test("the longest timeout gives a lease that fits the server's 32 bits", () => {
  const { spec } = new Simulation(ladder({ Reboot: '2000000h' })).fail('n1').leases.get('n1');
  expect(spec.leaseDurationSeconds).toBeLessThan(2 ** 31);
});

test("a long pause request is cut short in each node's Event, and their number is limited", () => {
  const sim = new Simulation({ pauseRequests: ['x'.repeat(1e6)] }).fail('n1');
  expect(sim.events('n1').length).toBeLessThan(1024);
  const spec = { ...sim.check.spec, pauseRequests: Array.from({ length: 257 }, String) };
  expect(() => NodeHealthCheck.definition.validate(spec)).toThrow(/pauseRequests.*256/);
});
