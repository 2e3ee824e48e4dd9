import { existsSync, readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A path below the root of the repository. */
export function inRepository(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

/** A chart's folder, or a file in it. */
export function inChart(name: string, file = ''): string {
  return inRepository(`charts/${name}/${file}`);
}

/** An operator's bundle, which its image runs. */
export function bundleOf(name: string): string {
  return inRepository(`apps/${name}/dist/main.js`);
}

/** The charts named on the command line, or else all. */
export function chosenCharts(): string[] {
  const all = readdirSync(inRepository('apps')).filter((name) => existsSync(inChart(name)));
  const named = process.argv.slice(2);
  const unknown = named.find((name) => !all.includes(name));
  if (unknown !== undefined) throw new Error(`${unknown} is not one of ${all.join(', ')}`);
  return named.length > 0 ? named : all;
}
