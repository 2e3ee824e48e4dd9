import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseSwitches } from './switch-file.ts';
import { switchFor } from './switches.ts';

const file = (...entries) => `switches: [${entries.map((each) => `{${each}}`).join(', ')}]`;

test('each form gives its path, and values are read as Kubernetes reads them', () => {
  expect(
    parseSwitches(
      file(
        'group: a.io, kind: "*", annotation: a.io/paused, value: "yes"',
        'group: b.io, kind: "*", field: spec.b.paused, value: yes',
        'group: c.io, kind: "*", list: spec.holds, value: us',
      ),
    ),
  ).toMatchObject([
    { path: ['metadata', 'annotations', 'a.io/paused'], value: 'yes', mode: 'equals' },
    { path: ['spec', 'b', 'paused'], value: true, mode: 'equals' },
    { path: ['spec', 'holds'], value: 'us', mode: 'entry' },
  ]);
});

test("a kind's own switch comes before its group's", () => {
  const switches = parseSwitches(
    file(
      'group: a.io, kind: "*", field: spec.a, value: 1',
      'group: a.io, kind: B, field: spec.b, value: 2',
    ),
  );
  expect(['A', 'B'].map((kind) => switchFor(switches, { group: 'a.io', kind }).value)).toEqual([
    1, 2,
  ]);
});

test('any value comes through as it was written, in YAML or JSON, with any line ending', () => {
  const value = fc.oneof(
    fc.string({ unit: 'grapheme' }).filter((text) => !/[‘“\u00a0]/.test(text)),
    fc.integer(),
    fc.boolean(),
  );
  const format = fc.constantFrom(JSON.stringify, (content) =>
    stringify(content, { version: '1.1' }),
  );
  fc.assert(
    fc.property(value, format, fc.constantFrom('\n', '\r\n', '\r'), (given, write, ending) => {
      const text = write({
        switches: [{ group: 'a.io', kind: 'A', field: 'spec.a', value: given }],
      });
      expect(parseSwitches(text.replaceAll('\n', ending))[0].value).toBe(given);
    }),
  );
});

test('a curly quote or a no-break space is refused by name, and not taken for part of a value', () => {
  expect(() => parseSwitches('switches:\n  - value: “true”')).toThrow('curly quote at line 2');
  expect(() => parseSwitches('switches:\u00a0[]')).toThrow('no-break space at line 1');
});

test('no content gives a switch outside spec and the annotations', () => {
  const path = fc.oneof(
    fc.jsonValue(),
    fc.stringMatching(/^(spec|metadata|status)?(\.\w{0,3}){0,2}$/),
  );
  fc.assert(
    fc.property(fc.constantFrom('annotation', 'field', 'list'), path, (key, given) => {
      const text = JSON.stringify({
        switches: [{ group: 'a.io', kind: 'A', [key]: given, value: 'a' }],
      });
      let result;
      try {
        result = parseSwitches(text)[0].path.join('.');
      } catch (error) {
        result = error.message;
      }
      expect(result).toMatch(/^(spec\.\w|metadata\.annotations\.\w|file\.switches\.0)/);
    }),
  );
});

test('a file that was given by mistake is not quoted', () => {
  expect(() => parseSwitches('users:\n  token: secret: [')).toThrow(/^(?!.*secret).*line 2/s);
});

const good = 'group: a.io, kind: "*", field: spec.a, value: 1';

test.for([
  [
    'switches.0.value: an annotation holds text',
    file('group: a.io, kind: "*", annotation: a, value: true'),
  ],
  [
    'switches.0.group: must be an API group',
    file('group: a.io/v1, kind: "*", field: spec.a, value: 1'),
  ],
  ['must be a path below spec', file('group: a.io, kind: "*", field: metadata.name, value: a')],
  ['exactly one of', file(`${good}, list: spec.b`)],
  ['exactly one of', file('group: a.io, kind: "*", value: 1')],
  [
    "is pause-handler's own",
    file('group: a.io, kind: "*", annotation: deckhands.dev/pause-record, value: a'),
  ],
  ['"kinds"', file(`${good}, kinds: [A]`)],
  ['has two switches', file(good, good)],
  ['must be a YAML map with the key switches', ''],
  ['switches.0.kind', file('group: a.io, field: spec.a, value: 1')],
  ['must be a kind such as', file('group: a.io, kind: database, field: spec.a, value: 1')],
  ['line 1', 'switches: ['],
])('a mistake is refused with %j', ([message, text]) => {
  expect(() => parseSwitches(text)).toThrow(message);
});
