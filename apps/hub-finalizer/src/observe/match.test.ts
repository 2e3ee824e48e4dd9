import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anObject, anEntry } from '../../test/samples.ts';
import type { Entry, SeenObject } from '../api/guard.ts';
import { compileMatch, matching, mayRead, readsContent } from './match.ts';

const filter = (entry: Entry, objects: SeenObject[], target: SeenObject) =>
  matching(entry, objects, target, async () => {});
const hub = anObject('hub', {}, { spec: { id: 1 } });

/** An object that notes when an expression reads it. */
function watched(name: string, spec: object, log: string[]) {
  const get = () => (log.push(name), spec);
  return Object.defineProperty(anObject(name), 'spec', { get, enumerable: true });
}

test.for([
  ['object.metadata.name == target.spec.id', false],
  ['object.spec.size > 1', true],
  ["object['spec'].size > 1", true],
  ["hasCondition(object, 'Ready')", true],
  ['object.metadata2 == 1', true],
  ['[object].all(each, each.spec.on)', true],
] as const)('%s needs the whole object: %s', ([match, needs]) => {
  expect(readsContent(anEntry({ match }), 'object')).toBe(needs);
});

test('what an expression is said not to read cannot change its answer', () => {
  const variable = fc.constantFrom('object', 'target');
  const use = fc.constantFrom(
    '@.metadata.name == "a"',
    '@.spec.id == 1',
    '@ .metadata.name == "a"',
    '@["spec"].id == 1',
    '@.metadata2 == 1',
    'has(@.spec)',
    'size(@) > 3',
    '[@].all(each, has(each.spec))',
    '(@).spec.id == 1',
    '@// .metadata\n.spec.id == 1',
    '"@.metadata" != ""',
  );
  const term = fc.tuple(use, variable).map(([text, name]) => `(${text.replace('@', name)})`);
  const whole = anObject('a', {}, { spec: { id: 1 }, metadata2: 1 });
  fc.assert(
    fc.property(fc.array(term, { minLength: 1, maxLength: 3 }), (terms) => {
      const entry = anEntry({ match: terms.join(' == ') });
      const shown = (name: 'object' | 'target') =>
        readsContent(entry, name) ? whole : anObject(mayRead(entry, name) ? 'a' : 'another');
      const evaluate = compileMatch(entry.match!);
      expect(evaluate({ object: shown('object'), target: shown('target') })).toBe(
        evaluate({ object: whole, target: whole }),
      );
    }),
  );
});

test('a pair is judged once, and again when the target changes', async () => {
  const log: string[] = [];
  const objects = [watched('a', { id: 1 }, log), watched('b', { id: 2 }, log)];
  const entry = anEntry({ match: 'object.spec.id == target.spec.id' });
  const names = async (target: typeof hub) => {
    const found = await filter(entry, objects, target);
    return 'reason' in found ? found : found.map(({ metadata }) => metadata.name);
  };
  expect(await names(hub)).toEqual(['a']);
  log.length = 0;
  expect([await names(hub), log]).toEqual([['a'], []]);
  expect(await names(anObject('hub', {}, { spec: { id: 2 } }))).toEqual(['b']);
});

test('evaluation stops at the first object that exceeds the budget', async () => {
  const log: string[] = [];
  const items = Array.from({ length: 1000 }, (_, index) => index);
  const objects = [watched('a', { items }, log), watched('b', { items }, log)];
  const match = 'object.spec.items.all(x, object.spec.items.all(y, x + y >= 0))';
  const answer = await filter(anEntry({ match }), objects, hub);
  expect(answer).toMatchObject({ reason: 'CostExceeded' });
  expect(log).not.toContain('b');
});

test('an error quotes nothing when the target is a Secret', async () => {
  const secret = anObject(
    's',
    { annotations: { copy: 'hunter2' } },
    { apiVersion: 'v1', kind: 'Secret' },
  );
  const entry = anEntry({ match: 'int(target.metadata.annotations.copy) > 0' });
  expect(await filter(entry, [anObject('a')], secret)).toEqual({
    reason: 'ExpressionFailed',
    message: 'match fails on Part a: EvaluationFailed',
  });
});
