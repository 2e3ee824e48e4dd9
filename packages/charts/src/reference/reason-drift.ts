// Types hold most reasons to an operator's catalogue. This finds the rest, and those that nothing gives.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRepository } from '../paths.ts';

const WORD = /'([A-Z][A-Za-z]+)'/g;
/** Libraries whose reasons an operator may pass on. */
const LIBRARIES = ['packages/kit', 'packages/health', 'packages/cel'];

/** How the reasons in a reference page differ from those in the source. */
export function reasonDrift(
  app: string,
  page: string,
): { undocumented: string[]; unknown: string[] } {
  const own = sourceOf(`apps/${app}`);
  const all = [own, ...LIBRARIES.map(sourceOf)].join('\n');
  const spelt = new Set(all.match(/\w+/g));
  // The kit answers NotSynced by reconciling again, so nobody sees it.
  const shown = reasonsGiven(own, all).filter((reason) => reason !== 'NotSynced');
  return {
    undocumented: shown.filter((reason) => !page.includes(`\`${reason}\``)),
    unknown: reasonsListed(page).filter((reason) => !spelt.has(reason)),
  };
}

/** The words that `source` assigns to a `reason`, or passes as one. */
export function reasonsGiven(source: string, declarations: string): string[] {
  const assigned = captures(source, /\breason(?::| =) ('\w+'|.*? \? '\w+'(?: : '\w+')?)/g);
  const declared =
    /(?:function (\w+)|const (\w+) = |class (\w+) [^]{0,300}?constructor)\(([^()]*?)\breason: /g;
  const passed = [...declarations.matchAll(declared)].flatMap(([, a, b, c, before = '']) => {
    const skipped = `(?:[^,()]*,){${before.split(',').length - 1}}`;
    return captures(source, new RegExp(String.raw`\b${a ?? b ?? c}\(${skipped}\s*('\w+')`, 'g'));
  });
  // In `a === 'X' ? 'Y' : 'Z'`, the first is only compared.
  const text = [...assigned, ...passed].join().replaceAll(/[=!]== '\w+'/g, '');
  return [...new Set(captures(text, WORD))].toSorted();
}

/** The words in every column of a page that is headed Reason. */
function reasonsListed(page: string): string[] {
  return (page.match(/(?:^\|.*\n)+/gm) ?? []).flatMap((table) => {
    const [header = [], ...rows] = table.split('\n').map((line) => line.split('|'));
    const column = header.findIndex((cell) => cell.trim() === 'Reason');
    return rows.flatMap((cells) => captures(cells[column] ?? '', /`([A-Z]\w+)`/g));
  });
}

function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, first = '']) => first);
}

function sourceOf(folder: string): string {
  const root = inRepository(`${folder}/src`);
  return readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => /(?<!\.test|api\/reasons)\.ts$/.test(file))
    .map((file) => readFileSync(join(root, file), 'utf8'))
    .join('\n');
}
