import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RECORD_ANNOTATION, recordOf } from './record.ts';

const holder = { policy: 'a', cause: 'spec.paused', since: '2026-01-01T00:00:00Z' };
const good = { version: 1, path: ['spec', 'suspend'], written: true, holders: [holder] };
const open = (text) =>
  recordOf({
    apiVersion: 'a.b/v1',
    kind: 'Thing',
    metadata: { name: 'a', annotations: { [RECORD_ANNOTATION]: text } },
  });
const edited = (fields) => JSON.stringify({ ...good, ...fields });
const heldWith = (fields) => edited({ holders: [{ ...holder, ...fields }] });

test('any text gives a record that can be written back, or a short error', () => {
  const field = (...names) =>
    fc.dictionary(fc.constantFrom(...names), fc.jsonValue(), { maxKeys: 2 });
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.json(),
    field(...Object.keys(good), 'previous', 'created', 'protocol', 'constructor').map(edited),
    field(...Object.keys(holder)).map(heldWith),
  );
  fc.assert(
    fc.property(text, (given) => {
      const record = open(given);
      const isError = record instanceof Error;
      expect(isError ? record.message : JSON.stringify(open(JSON.stringify(record)))).toMatch(
        isError ? /^Its [ -~]{1,1000}$/ : JSON.stringify(record),
      );
    }),
  );
});

test.for([
  [
    'is nested more than',
    edited({ later: 0 }).replace(':0}', `:${'['.repeat(1e5)}${']'.repeat(1e5)}}`),
  ],
  ['record.previous', edited({ path: ['metadata', 'annotations', 'a'], previous: 1 })],
  ['record.object', edited({ version: 2 })],
  ['it names no holder', edited({ holders: [] })],
  ['record.protocol', edited({ protocol: 'capz' })],
  ['record.holders.0.since', heldWith({ since: `2026-01-01T00:00:00.${'0'.repeat(1e5)}Z` })],
  ['record.holders.0.cause', heldWith({ cause: 'Cluster.cluster.x-k8s.io/a/..' })],
  ['record.holders.0.cause', heldWith({ cause: `Cluster.cluster.x-k8s.io/a/${'a'.repeat(1e5)}` })],
])('a damaged record is refused with "%s"', ([message, text]) => {
  expect(open(text).message).toContain(message);
});
