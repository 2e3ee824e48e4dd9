// An operator's REFERENCE.md, whose tables between markers are written from the code.
import { readFileSync } from 'node:fs';
import { inRepository } from '../paths.ts';
import { fieldsTable, schemasOf } from './fields.ts';
import { declaredBy, flagsTable, metricsTable } from './program.ts';
import { catalogueOf, reasonsTable } from './reasons.ts';

/** The command that writes those tables. */
export const WRITE_REFERENCE = 'npm run reference -w packages/charts';

const GENERATED = /<!-- generated: (.+?) -->[^]*?<!-- end -->/g;

/** Where an operator's reference is. */
export function referenceOf(app: string): string {
  return inRepository(`apps/${app}/REFERENCE.md`);
}

/** The page as it should be. A marker is `fields KIND [SIBLING]`, `flags [COMMAND]`, `reasons TYPE` or `metrics`. */
export async function freshReference(app: string): Promise<string> {
  const page = readFileSync(referenceOf(app), 'utf8');
  const absent = [...schemasOf(app).keys()].find((kind) => !page.includes(`: fields ${kind} `));
  if (absent) throw new Error(`${referenceOf(app)} has no <!-- generated: fields ${absent} -->`);
  const declared = await declaredBy(app);
  const tableFor = async (marker: string): Promise<string> => {
    const [what, ...words] = marker.split(' ');
    if (what === 'fields') return fieldsTable(app, words[0] ?? '', words[1]);
    if (what === 'flags') return flagsTable(app, declared, words);
    if (what === 'reasons') return reasonsTable(catalogueOf(app), words[0] ?? '');
    if (what === 'metrics') return metricsTable(declared);
    throw new Error(`${referenceOf(app)} has an unknown marker: ${marker}`);
  };
  const markers = Array.from(page.matchAll(GENERATED), ([, marker = '']) => marker);
  const tables = await Promise.all(markers.map(tableFor));
  return page.replaceAll(
    GENERATED,
    (_, marker: string) => `<!-- generated: ${marker} -->\n\n${tables.shift()}\n\n<!-- end -->`,
  );
}
