import { startProcess } from '@deckhands/testkit';
import { expect, test } from 'vitest';

test('user code compiles with no casts, and a wrong field or condition name does not', async () => {
  const compiler = startProcess('npx', ['--no', '--', 'tsc', '--project', import.meta.dirname]);
  const { code } = await compiler.exited;
  expect({ code, output: compiler.stdout }).toEqual({ code: 0, output: '' });
});

test('the error for a condition that was never declared names the option to add', async () => {
  const project = `${import.meta.dirname}/forgetful`;
  const compiler = startProcess('npx', ['--no', '--', 'tsc', '--project', project]);
  await compiler.exited;
  expect(compiler.stdout.trim()).toMatch(/^.*"Ready".* the controller's `conditions` option.*$/);
});
