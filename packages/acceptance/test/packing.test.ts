import { expect, test } from 'vitest';
import { tarballOf } from './support/outside.ts';
import { APPS, PUBLISHED, read, ROOT } from './support/repository.ts';
import { run } from './support/run.ts';

const names = PUBLISHED.map(({ name }) => name);
const npx = (...args: string[]) => run(['npx', '--no', '--', ...args], { cwd: ROOT });

test('the four libraries and the operators are published, and nothing else', () => {
  expect(names).toEqual(['cel', 'health', 'kit', 'testkit', ...APPS]);
});

test.each(PUBLISHED)('$name has its README and the licence, and no tests', async (each) => {
  const tar = (flags: string, ...files: string[]) =>
    run(['tar', flags, tarballOf(each.name), ...files], {});
  expect(await tar('-xzOf', 'package/LICENSE')).toBe(read('LICENSE'));
  expect(await tar('-xzOf', 'package/README.md')).toBe(read(each.folder, 'README.md'));
  expect(await tar('-tzf')).not.toMatch(/\.test\.|^package\/(src|test)\//m);
});

test.each(names)('publint has nothing to say of %s', async (name) => {
  expect(await npx('publint', 'run', '--strict', tarballOf(name))).toContain('All good');
});

// An operator has a bin and nothing to import, so it has no types to check.
test.each(names.filter((name) => !APPS.includes(name)))(
  'every export of %s has types that Node and bundlers resolve',
  async (name) => {
    const flags = ['--profile=esm-only', '--no-definitely-typed', '--format=ascii'];
    expect(await npx('attw', tarballOf(name), ...flags)).toMatch(/node16 \(from ESM\): .*\(ESM\)/);
  },
);
