import { describe, expect, expectTypeOf, test } from 'vitest';
import { CelError, compile, limits } from './index.ts';

function frozen(json) {
  return JSON.parse(json, (_, value) => Object.freeze(value));
}

const boolean = (source) => compile(source, { variables: ['object'], returns: 'boolean' });
const holds = (source, object = {}) => boolean(source)({ object: frozen(JSON.stringify(object)) });
const time = (source, object = {}) =>
  compile(source, { variables: ['object'], returns: 'timestamp' })({ object });

function failure(run) {
  try {
    return `answered ${String(run())}`;
  } catch (error) {
    if (!(error instanceof CelError)) throw error;
    return `${error.code}: ${error.message}`;
  }
}

describe('compiling', () => {
  test.each([
    [
      'object.a &&\n  object.b = 1',
      'Syntax: syntax error at line 2, column 12: cannot parse "= 1"',
    ],
    ['(true', 'Syntax: syntax error at line 1, column 6: unexpected end'],
    [
      'true &&\r\n "é" ==\u00A0“é”',
      'Syntax: syntax error at line 2, column 8: the character U+00A0 is allowed only inside a string',
    ],
    [' // nothing', 'Syntax: syntax error: the expression is empty'],
    ['"\\ud800"', 'Syntax: syntax error: surrogate code points are not allowed'],
    ['9223372036854775808 > 0', 'Syntax: syntax error: an integer does not fit in 64 bits'],
    ['Pod{a: 1}', 'Syntax: syntax error: "Pod{…}" is not supported'],
    ['true || self.a', 'UnknownVariable: unknown variable "self"; available: object'],
    ['constructor', 'UnknownVariable: unknown variable "constructor"; available: object'],
    ['[1].all(x, true) && x', 'UnknownVariable: unknown variable "x"; available: object'],
    ['x.all(x, true)', 'UnknownVariable: unknown variable "x"; available: object'],
    ['true || now()', 'UnknownFunction: unknown function "now"'],
    ['has(object)', 'UnknownFunction: wrong call of "has"; use has(value.field)'],
    ['trim("a")', 'UnknownFunction: wrong call of "trim"; use string.trim()'],
    ['"a".trim(1)', 'UnknownFunction: wrong call of "trim"; use string.trim()'],
  ])('refuses %j and names the cause, each time', (source, expected) => {
    expect(failure(() => boolean(source))).toBe(expected);
    expect(failure(() => boolean(source))).toBe(expected);
  });

  test.each([
    ['length', (n) => `'${'a'.repeat(n - 8)}' != ''`],
    ['nesting', (n) => `${'('.repeat(n)}true${')'.repeat(n)}`],
    ['chain', (n) => `${'1+'.repeat(n - 2)}1 > 0`],
  ])('allows %s up to its limit and no further', (limit, build) => {
    expect(holds(build(limits[limit]))).toBe(true);
    expect(failure(() => boolean(build(limits[limit] + 1)))).toMatch(/^TooComplex/);
  });

  test('brackets in strings and comments are text, and so are slashes in strings', () => {
    const open = '('.repeat(50);
    expect(holds(`// it's ${open}\n// two\n'\\'${open}' != r'\\' + """"${open}""" // end`)).toBe(
      true,
    );
    expect(holds(`'https://a'.size() == 9`)).toBe(true);
  });

  test('one source is judged afresh for other variables or another result', () => {
    const source = 'object.owner == target.name';
    const match = compile(source, { variables: ['object', 'target'], returns: 'boolean' });
    const text = compile(source, { variables: ['object', 'target'], returns: 'string' });
    const bindings = { object: { owner: 'a' }, target: { name: 'a' } };
    expect(match(bindings)).toBe(true);
    expect(failure(() => text(bindings))).toBe('WrongResultType: expected a string, got bool');
    expect(failure(() => boolean(source))).toMatch(/^UnknownVariable/);
    expectTypeOf(match).returns.toEqualTypeOf<boolean>();
  });
});

describe('evaluating', () => {
  test.each([
    ['object.status.phase == "Up"', 'MissingField: no such field: object.status'],
    ['object.spec.size > 1', 'MissingField: no such field: object.spec.size'],
    ['object.spec["a/b"] == ""', 'MissingField: no such field: a/b'],
    ['has(object.status.phase)', 'MissingField: no such field: object.status'],
    ['object.spec.n', 'WrongResultType: expected a boolean, got int'],
    ['"false"', 'WrongResultType: expected a boolean, got string'],
    ['1 / object.spec.n > 0', 'EvaluationFailed: int divide by zero'],
    ['int("") > 0', 'EvaluationFailed: cannot convert "" to int'],
    ['uint("0x1") > 1u', 'EvaluationFailed: cannot convert "0x1" to uint'],
    ['double("1Gi") > 0.0', 'EvaluationFailed: cannot convert "1Gi" to double'],
    ['duration("") > duration("1s")', 'EvaluationFailed: cannot convert "" to duration'],
  ])('%s is an error, never false', (source, expected) => {
    expect(failure(() => holds(source, { spec: { n: 0 } }))).toBe(expected);
  });

  test.each([
    `object.n + 1 == 3 && type(object.n) == int && object.list[object.n - 1] % 2 == 0`,
    `object.ratio * 2.0 == 1.0 && type(object.huge) == double && object.none == null`,
    `!has(object.none) && !('none' in object)`,
    `object.missing || true`,
    `object.list.map(x, object.list.filter(y, y <= x)) == [[1], [1, 2]]`,
    `object.list.exists_one(x, x == 2) && object.list + [3] == [1, 2, 3] && [].map(x, x) == []`,
    `object.labels == {'a': 'b'} && object.labels.all(k, {k: 1}[k] == 1)`,
    `'a=b=c'.split('=', 2) == ['a', 'b=c'] && 'a=b'.split('=', 0) == [] && 'a😀'.split('') == ['a', '😀']`,
    `'aaa'.replace('a', '$&', -1) == '$&$&$&' && 'aaa'.replace('a', 'b', 2) == 'bba'`,
    `'ab'.replace('', '-') == '-a-b-' && 'aa'.replace('a', 'b', 0) == 'aa'`,
    `'%s: %d'.format(['n', object.n]).upperAscii() == 'N: 2' && strings.quote('a') == '"a"'`,
    `int('-12') == -12 && uint('7') == 7u && double('1.5e1') == 15.0 && ['a', 'b'].join('/') == 'a/b'`,
    `timestamp(86400) == timestamp('1970-01-02T00:00:00Z') && type(timestamp(0)) == google.protobuf.Timestamp`,
    `'Web-1'.matches('(?i)^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')`,
  ])('%s', (source) => {
    const object = { n: 2, ratio: 0.5, huge: 1e30, none: null, list: [1, 2], labels: { a: 'b' } };
    expect(holds(source, object)).toBe(true);
  });

  test.each(['__proto__', '$typeName', 'constructor', 'toString'])(
    '%s is an ordinary key',
    (key) => {
      const object = frozen(`{"${key}": "google.protobuf.Value", "in": [{"${key}": {"a": 1}}]}`);
      const source = `object['${key}'].size() == 21 && object['in'][0] == {'${key}': {'a': 1}}`;
      expect(boolean(source)({ object })).toBe(true);
      expect(holds(`'${key}' in object`)).toBe(false);
    },
  );

  test('only what the expression reads is touched', () => {
    const spec = {
      get unread() {
        throw new Error('read');
      },
      n: 1,
    };
    expect(boolean('object.spec.n == 1')({ object: { spec } })).toBe(true);
  });

  test('a variable without a value is an error, even under has', () => {
    expect(failure(() => boolean('has(object.a)')({ object: undefined }))).toBe(
      'EvaluationFailed: variable "object" has no value',
    );
  });

  test('a message stays short whatever the data', () => {
    const message = failure(() => holds('object[object.key]', { key: '😀'.repeat(5000) }));
    expect(message).toMatch(/^MissingField: no such field: (😀){100,128}…$/u);
  });

  test('half a character reaches neither a result nor a message', () => {
    const half = `'😀'.substring(1)`;
    expect(compile(half, { variables: [], returns: 'string' })({})).toBe('\uFFFD');
    expect(failure(() => holds(`object[${half}]`))).toBe('MissingField: no such field: \uFFFD');
  });

  test('data that nests as deep as the API server allows is an error at worst', () => {
    const deep = JSON.parse(`${'['.repeat(9990)}${']'.repeat(9990)}`);
    expect(failure(() => boolean('object.deep == object.deep')({ object: { deep } }))).toMatch(
      /^(EvaluationFailed|answered true)/,
    );
  });

  test('a timestamp may be a CEL timestamp or an RFC 3339 string', () => {
    const object = { at: '2025-01-01T02:00:00.123456+02:00' };
    expect(time('object.at', object)).toEqual(new Date('2025-01-01T00:00:00.123Z'));
    expect(time('timestamp(object.at) + duration("1h")', object)).toEqual(
      new Date('2025-01-01T01:00:00.123Z'),
    );
  });

  test.each([
    '"2025-01-01"',
    '"2025-01-01T00:00:00"',
    '"2025-02-30T00:00:00Z"',
    '"2025-01-01T24:00:00Z"',
    '""',
    '1',
    'null',
  ])('%s is not a timestamp', (source) => {
    expect(failure(() => time(source))).toMatch(/^WrongResultType: expected a timestamp/);
  });
});

describe('conditions', () => {
  const having = (...conditions) => ({ status: { conditions } });

  test('a condition is found by type, with its other fields', () => {
    const object = having(
      { type: 'Synced', status: 'True' },
      { type: 'Ready', status: 'False', reason: 'Down', observedGeneration: 2 },
    );
    expect(holds(`hasCondition(object, 'Ready')`, object)).toBe(true);
    expect(holds(`hasCondition(object, 'Ready', 'False')`, object)).toBe(true);
    expect(holds(`hasCondition(object, 'Ready', 'True')`, object)).toBe(false);
    const fields = `{'type': 'Ready', 'status': 'False', 'reason': 'Down', 'message': '', 'observedGeneration': 2}`;
    expect(holds(`condition(object, 'Ready') == ${fields}`, object)).toBe(true);
  });

  test.each([{}, { status: null }, { status: {} }, { status: { conditions: null } }, having()])(
    'an absent condition reads as Unknown in %j',
    (object) => {
      expect(holds(`hasCondition(object, 'Ready')`, object)).toBe(false);
      expect(holds(`hasCondition(object, 'Ready', 'Unknown')`, object)).toBe(false);
      const fields = `{'type': 'Ready', 'status': 'Unknown', 'reason': '', 'message': ''}`;
      expect(holds(`condition(object, 'Ready') == ${fields}`, object)).toBe(true);
    },
  );

  test.each([
    [{ status: 'ok' }, 'status is not a map'],
    [{ status: { conditions: {} } }, 'status.conditions is not a list'],
    [having('Ready'), 'an item of status.conditions is not a map'],
    [having({ type: 'Ready', status: true }), "a condition's status is not a string"],
    [
      having({ type: 'Ready', status: 'True' }, { type: 'Ready', status: 'False' }),
      'the condition Ready is listed twice, with different statuses',
    ],
  ])('a malformed status is an error: %j', (object, cause) => {
    expect(failure(() => holds(`hasCondition(object, 'Ready', 'True')`, object))).toBe(
      `EvaluationFailed: ${cause}`,
    );
  });

  test('a misspelt status is an error', () => {
    expect(failure(() => holds(`hasCondition(object, 'Ready', 'true')`))).toMatch(/not "true"$/);
  });
});

describe('an integer that JSON may have rounded', () => {
  const object = frozen(
    '{"id": 9007199254740993, "ids": [-9223372036854775807], "safe": 9007199254740991, "vast": 1e19}',
  );

  test.each([
    ['object.id == 9007199254740992', 'id'],
    [`string(object['id']) != ''`, 'id'],
    ['object.ids.exists(each, each < 0)', 'ids'],
    [`object == {'id': 1, 'ids': 1, 'safe': 1, 'vast': 1}`, 'id'],
  ])('gives %s no answer', (source, field) => {
    expect(failure(() => boolean(source)({ object }))).toBe(
      `EvaluationFailed: ${field} holds an integer too large to be read exactly`,
    );
  });

  test.each([
    'object.safe == 9007199254740991 && object.vast == 1e19',
    `size(object) == 4 && object.exists(key, key == 'safe')`,
    'true || object.id > 0',
  ])('does not stop %s', (source) => {
    expect(boolean(source)({ object })).toBe(true);
  });
});
