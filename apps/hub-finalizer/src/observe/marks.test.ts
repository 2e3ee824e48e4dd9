import { qualifiedName, type KubeObject } from '@deckhands/kit';
import { thaw } from '@deckhands/kit/internal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aGuard, anObject } from '../../test/samples.ts';
import { holdsByLabel, keyOf, mark, unmark } from './marks.ts';

test('names that begin alike get valid keys that differ', () => {
  const stem = fc.oneof(fc.integer({ min: 50, max: 60 }), fc.nat(244));
  const endings = fc.uniqueArray(fc.stringMatching(/^[a-z]([-.]?[a-z0-9]){0,4}$/), {
    minLength: 2,
  });
  fc.assert(
    fc.property(stem, endings, (length, ends) => {
      const names = ends.map((end) => 'a'.repeat(length) + end);
      const keys = names.map((name) => qualifiedName.parse(keyOf(aGuard({}, { name }))));
      expect(new Set(keys).size).toBe(names.length);
    }),
  );
});

test.for([{}, { finalizer: 'example.com/custom' }, { mode: 'Deny' }] as const)(
  'unmarking undoes exactly what marking did, with %j',
  (spec) => {
    const theirs = {
      finalizers: ['example.com/theirs'],
      labels: { a: 'b' },
      annotations: { c: 'd' },
    };
    const [object, guard] = [anObject('hub', theirs), aGuard(spec)];
    const draft = thaw<KubeObject>(object);
    mark(draft, guard);
    expect(draft).not.toEqual(object);
    unmark(draft, guard);
    expect(draft).toEqual(object);
  },
);

test('a target restored from a backup must be labelled again', () => {
  const guard = aGuard({ mode: 'Deny' });
  const draft = thaw<KubeObject>(anObject('hub'));
  mark(draft, guard);
  expect(holdsByLabel(draft, guard)).toBe(true);
  draft.metadata.uid = 'restored';
  expect(holdsByLabel(draft, guard)).toBe(false);
});
