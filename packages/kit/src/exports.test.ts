import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';

test('every export has a doc comment', () => {
  const files = readdirSync(import.meta.dirname, { recursive: true, encoding: 'utf8' }).filter(
    (file) => file.endsWith('.ts') && !file.endsWith('.test.ts'),
  );
  const declaration =
    /(\S+)\n(?:\/\/.*\n)*export (?:async )?(?:function\*?|class|const|interface|type) (\w+)/g;
  const exported = files.flatMap((file) =>
    Array.from(
      readFileSync(join(import.meta.dirname, file), 'utf8').matchAll(declaration),
      ([, before, name]) => ({ file, name, before }),
    ),
  );
  expect(exported.length).toBeGreaterThan(100);
  const isOverload = ({ name }, index) => exported[index - 1]?.name === name;
  expect(exported.filter((it, index) => it.before !== '*/' && !isOverload(it, index))).toEqual([]);
});

test('every value of the root export is in the docs', async () => {
  const folder = join(import.meta.dirname, '../../../docs/kit');
  const pages = readdirSync(folder).map((page) => readFileSync(join(folder, page), 'utf8'));
  const code = pages.join('\n').match(/```[^]*?```|`.+?`/g);
  const words = new Set(code.join(' ').match(/\w+/g));
  expect(Object.keys(await import('./index.ts')).filter((name) => !words.has(name))).toEqual([]);
});
