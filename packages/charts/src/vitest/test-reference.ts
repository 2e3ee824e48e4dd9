import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { unformatted } from '../reference/markdown.ts';
import { freshReference, referenceOf, WRITE_REFERENCE } from '../reference/page.ts';
import { reasonDrift } from '../reference/reason-drift.ts';

/** Declares the tests that an operator's REFERENCE.md has not drifted from its code. */
export function testReference(name: string): void {
  const page = readFileSync(referenceOf(name), 'utf8');

  test(`the reference's fields, flags, reasons and metrics are as \`${WRITE_REFERENCE}\` writes them`, async () => {
    expect(unformatted(page)).toBe(unformatted(await freshReference(name)));
  });

  test('the reference explains the reasons that the code gives, and no others', () => {
    expect(reasonDrift(name, page)).toEqual({ undocumented: [], unknown: [] });
  });
}
