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
