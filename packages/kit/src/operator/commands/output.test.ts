import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { render } from './output.ts';

test('a tree shows which branch each line belongs to', () => {
  const children = [
    { label: 'a', children: [{ label: 'a1' }, { label: 'a2' }] },
    { label: ['b ', { text: 'stuck', tone: 'bad' }], children: [{ label: 'b1' }] },
  ];
  expect(render([{ label: 'root', children }, '', 'Next'], false)).toBe(`root
├─ a
│  ├─ a1
│  └─ a2
└─ b stuck
   └─ b1

Next
`);
});

test('whatever the text, it keeps to its line, and colour is the only escape and moves no column', () => {
  const text = fc.string({
    unit: fc.constantFrom(...'a [2J\u001b\u009b\n\r\t\b\u202e\u2028'.split('')),
  });
  const holds = fc.property(text, (given) => {
    const toned = { text: given, tone: 'good' };
    const table = { columns: [given, 'B'], rows: [[toned, 'b']] };
    const blocks = [given, table, { label: toned, children: [{ label: given }] }];
    const plain = render(blocks, false);
    expect(plain).toMatch(/^([ -~└─]*\n){5}$/);
    const coloured = stripVTControlCharacters(render(blocks, true));
    expect(coloured.replaceAll(/ +$/gm, '')).toBe(plain);
  });
  fc.assert(holds, { seed: 1, numRuns: 300 });
});
