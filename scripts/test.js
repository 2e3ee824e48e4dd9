// Tests three packages at a time. The slow ones go first, so that none is left to run alone.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';

/** @param {string} parent */
const foldersIn = (parent) => readdirSync(parent).map((name) => `${parent}/${name}`);

const slowest = ['packages/kit', 'packages/chaos', ...foldersIn('apps')];
const slow = ['packages/bench', 'packages/testkit'];
const waiting = new Set([...slowest, ...slow, ...foldersIn('packages')]).values();
/** @type {string[]} */
const failed = [];

async function testInTurn() {
  for (const folder of waiting) {
    const args = ['scripts/turbo.js', 'run', 'test:run', '--only', `--filter=./${folder}`];
    const [status] = await once(spawn(process.execPath, args, { stdio: 'inherit' }), 'exit');
    if (status !== 0) failed.push(folder);
  }
}

await Promise.all([testInTurn(), testInTurn(), testInTurn()]);
if (failed.length > 0) {
  console.error(`Tests failed in ${failed.join(', ')}`);
  process.exitCode = 1;
}
