import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compile, limits } from './index.ts';

const holds = (source, object = {}) =>
  compile(source, { variables: ['object'], returns: 'boolean' })({ object });
const check = (property: fc.IProperty<any>, numRuns = 200) =>
  fc.assert(property, { seed: 12, numRuns });

/** Whether a value holds no integer that JSON may have rounded, which an expression cannot read. */
const isExact = (value): boolean =>
  typeof value === 'number'
    ? Math.abs(value) < 2 ** 53 || Math.abs(value) > 2 ** 63
    : typeof value !== 'object' || Object.values(value ?? {}).every(isExact);

function outcomeOf(source, object) {
  try {
    return JSON.stringify(holds(source, object));
  } catch (error) {
    return String(error);
  }
}

const piecesOf = (pieces: string[], maxLength = 12) =>
  fc.string({ unit: fc.constantFrom(...pieces), maxLength, size: 'max' });

/** Text that is full of what means something to the scanner. */
const awkward = piecesOf([...'"\'\\/([{}])ra é'.split(''), '//', '\u00A0', '😀']);

/** A text, and one of the ways to write it. */
const literal = fc
  .tuple(awkward, fc.constantFrom('"', "'", '"""', "'''"), fc.boolean())
  .map(([text, quote, isRaw]) => {
    if (!isRaw) return { text, source: quote + text.replaceAll(/["'\\]/g, '\\$&') + quote };
    const plain = text.replaceAll(quote[0]!, '');
    return { text: plain, source: `r${quote}${plain}${quote}` };
  });

test('strings and comments are text, and hide no bracket from the nesting limit', () => {
  check(
    fc.property(literal, awkward, ({ text, source }, comment) => {
      const nested = (n) =>
        `object.text == ${source} // ${comment}\n&& ${'('.repeat(n)}true${')'.repeat(n)} //${comment}`;
      expect(holds(nested(limits.nesting), { text })).toBe(true);
      expect(() => holds(nested(limits.nesting + 1), { text })).toThrow('brackets nest');
    }),
  );
});

test('any source over any JSON gives a boolean or a CelError that fits a status', () => {
  const { expression } = fc.letrec<{ expression: string; compound: string }>((tie) => ({
    expression: fc.oneof(
      fc.constantFrom(...`object object.a object.status 1 -1 2u 0.5 'a' b'a' null true`.split(' ')),
      literal.map(({ source }) => source),
      tie('compound'),
    ),
    compound: fc
      .tuple(
        fc.constantFrom(
          ...'+ - / % == < in && ||'.split(' ').map((operator) => `(A ${operator} B)`),
          ...'size int double string timestamp duration type'.split(' ').map((f) => `${f}(A)`),
          ...'matches split join format charAt substring'.split(' ').map((f) => `(A).${f}(B)`),
          ...'(A)[B] [A,B] {A:B} has((A).a) (A).all(x,B) (A).map(x,B) condition(A,B)'.split(' '),
        ),
        tie('expression'),
        tie('expression'),
      )
      .map(([form, A, B]) => form.replaceAll(/[AB]/g, (hole) => (hole === 'A' ? A : B))),
  }));
  const damaged = fc
    .tuple(expression, fc.nat(40), awkward)
    .map(([source, at, text]) => source.slice(0, at) + text + source.slice(at + 1));
  const object = fc.record({ a: fc.jsonValue(), status: fc.jsonValue() });
  check(
    fc.property(fc.oneof(expression, damaged), object, (source, value) => {
      expect(outcomeOf(source, value)).toMatch(/^(?:true|false|CelError: \P{Surrogate}{1,256})$/u);
    }),
    1500,
  );
});

test('any key is an ordinary key, and any value equals its copy', () => {
  const key = fc.oneof(fc.constantFrom('__proto__', 'constructor', '$typeName'), awkward);
  check(
    fc.property(key, fc.json(), (name, json) => {
      fc.pre(isExact(JSON.parse(json)));
      const map = () => JSON.parse(`{${JSON.stringify(name)}: [${json}]}`);
      const source = `object.a == object.b && object.a.map(k, k) == [object.name] && object.name in object.a && !(object.name in object.none)`;
      expect(holds(source, { name, a: map(), b: map(), none: {} })).toBe(true);
    }),
  );
});

test('numbers and times are read back from their text', () => {
  const date = fc.date({
    min: new Date('0001-01-01T00:00:00Z'),
    max: new Date('9999-12-31T23:59:59Z'),
    noInvalidDate: true,
  });
  const time = compile('object', { variables: ['object'], returns: 'timestamp' });
  const integer = fc.bigInt({ min: 1n - 2n ** 63n, max: 2n ** 63n - 1n });
  check(
    fc.property(integer, fc.double({ noNaN: true }).filter(isExact), date, (whole, real, at) => {
      expect(holds(`int('${whole}') == ${whole}`)).toBe(true);
      expect(holds(`double('${real}') == double(object.real)`, { real })).toBe(true);
      expect(time({ object: at.toISOString() })).toEqual(at);
    }),
  );
});

test('a split loses nothing, whatever its limit', () => {
  const text = piecesOf(['a', 'b', '😀']);
  const limit = fc.constantFrom(-1, 1, 2, 3);
  check(
    fc.property(text, piecesOf(['a', 'b'], 2), limit, (whole, by, n) => {
      const source = 'object.whole.split(object.by, object.n).join(object.by) == object.whole';
      expect(holds(source, { whole, by, n })).toBe(true);
    }),
  );
});

test('a pattern pays at least for its repeats, however they are grouped', () => {
  const group = fc.constantFrom('(X)', '(?:X)', '(X|b)', '(X)\\Q\\E', '(?i:[{)]X)');
  check(
    fc.property(group, group, fc.integer({ min: 10, max: 31 }), (inner, outer, n) => {
      const repeated = (form, part) => `${form.replace('X', part)}{1,${n}}`;
      const pattern = repeated(outer, repeated(inner, 'a'));
      const text = 'a'.repeat(Math.ceil((2 * limits.cost) / n ** 2));
      expect(() => holds('object.text.matches(object.pattern)', { text, pattern })).toThrow('cost');
    }),
  );
});
