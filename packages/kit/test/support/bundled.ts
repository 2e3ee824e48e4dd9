// Runs an operator in this folder as a real process.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startProcess } from '@deckhands/testkit';
import { build } from 'esbuild';
import { afterAll } from 'vitest';

export async function bundled(name) {
  const folder = mkdtempSync(join(tmpdir(), `${name}-`));
  const bundle = join(folder, `${name}.mjs`);
  afterAll(() => rmSync(folder, { recursive: true }));
  await build({
    stdin: {
      contents: `import { program } from './${name}.ts'; await program.main();`,
      resolveDir: import.meta.dirname,
    },
    outfile: bundle,
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: {
      js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);",
    },
  });

  const launch = (args, env = {}, input = '') =>
    startProcess(process.execPath, [bundle, ...args], { env, input });
  async function command(args, env, input) {
    const child = launch(args, env, input);
    const { code } = await child.exited;
    return { code, stdout: child.stdout, output: child.output };
  }
  return { folder, launch, command };
}
