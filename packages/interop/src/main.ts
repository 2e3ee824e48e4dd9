import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isRerun, rerunIsolated } from '@deckhands/bench/isolation';
import { vitestArguments } from './options.ts';

const folder = fileURLToPath(new URL('../scenarios', import.meta.url));
const args = argumentsOrExit();
if (isRerun()) {
  const vitest = createRequire(import.meta.url)
    .resolve('vitest/package.json')
    .replace(/package\.json$/, 'vitest.mjs');
  const options = { cwd: folder, stdio: 'inherit' } as const;
  process.exitCode = spawnSync(process.execPath, [vitest, 'run', ...args], options).status ?? 1;
} else process.exitCode = await rerunIsolated();

function argumentsOrExit(): string[] {
  try {
    return vitestArguments(process.argv.slice(2), readdirSync(folder));
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    return process.exit(2);
  }
}
