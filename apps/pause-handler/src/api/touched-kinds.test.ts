import { kindText } from '@deckhands/kit/internal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseKindText } from './object.ts';
import { setTouchedKinds, touchedKinds } from './touched-kinds.ts';

const kind = fc.record({
  group: fc.domain(),
  kind: fc.stringMatching(/^[A-Z][-A-Za-z0-9]{0,62}$/),
});

test('touched kinds are read back from either copy, whatever has become of the other', () => {
  const damage = fc.oneof(
    fc.constantFrom(undefined, '', Array(257).fill('A.b').join(',')),
    fc.string({ unit: 'binary' }).map((text) => `${text} `),
  );
  fc.assert(
    fc.property(fc.uniqueArray(kind, { selector: kindText }), damage, (kinds, text) => {
      const policy = { metadata: {} };
      setTouchedKinds(policy, kinds.map(kindText));
      const moved = { metadata: policy.metadata };
      const replaced = {
        ...policy,
        metadata: { annotations: { 'deckhands.dev/pause-kinds': text } },
      };
      for (const each of [moved, replaced]) {
        expect(touchedKinds(each).toSorted()).toEqual(kinds.map(kindText).toSorted());
      }
      expect(kinds.map(kindText).map(parseKindText)).toEqual(kinds);
    }),
  );
});
