import { startProcess } from '@deckhands/testkit';
import { expect, test } from 'vitest';

test('user code compiles with no casts, and a wrong field or condition name does not', async () => {
  const compiler = startProcess('npx', ['--no', '--', 'tsc', '--project', import.meta.dirname]);
  const { code } = await compiler.exited;
  expect({ code, output: compiler.stdout }).toEqual({ code: 0, output: '' });
});
