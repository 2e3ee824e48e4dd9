import fc from 'fast-check';
import { expect, test } from 'vitest';
import { warningsOf } from './http.ts';

test('any warnings are read back from the one header that Node joins them into', () => {
  const unit = fc.constantFrom('a', 'é', '😀', '"', '\\', ', ', '299 - "');
  const holds = fc.property(fc.array(fc.string({ unit })), (texts) => {
    const sent = texts.map((text) => `299 - "${text.replaceAll(/["\\]/g, '\\$&')}"`).join(', ');
    const headers = { warning: Buffer.from(sent).toString('latin1') };
    expect(warningsOf({ headers } as never)).toEqual(texts);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
