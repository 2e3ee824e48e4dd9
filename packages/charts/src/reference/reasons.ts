// The tables of reasons, from the unions in an operator's api/reasons.ts.
import { readFileSync } from 'node:fs';
import { inRepository } from '../paths.ts';
import { code, table } from './markdown.ts';

/** A comment, and the members that it explains. */
const ROW = /\/\*\*([^]*?)\*\/((?:\s*\| '\w+')+)/g;

/** The source in which an operator declares its reasons. */
export function catalogueOf(app: string): string {
  return readFileSync(inRepository(`apps/${app}/src/api/reasons.ts`), 'utf8');
}

/** A row for each comment in a union. A tag, such as `@severity Info`, becomes a column. */
export function reasonsTable(catalogue: string, type: string): string {
  const union = new RegExp(String.raw`type ${type} =(\s*/\*\*[^]*?');$`, 'm').exec(catalogue)?.[1];
  if (!union) throw new Error(`api/reasons.ts has no type ${type} that begins with a comment`);
  const rows = Array.from(union.matchAll(ROW), ([, comment = '', members = '']) => {
    const [meaning = '', ...tags] = comment.replaceAll(/\s*\n\s*\*?\s*/g, ' ').split(/ @(?=\w)/);
    return {
      reasons: code(...(members.match(/\w+/g) ?? [])),
      meaning: meaning.trim(),
      tags: new Map(tags.map(columnAndCell)),
    };
  });
  const columns = [...new Set(rows.flatMap(({ tags }) => [...tags.keys()]))];
  return table(
    ['Reason', ...columns, 'Meaning'],
    rows.map(({ reasons, tags, meaning }) => [
      reasons,
      ...columns.map((column) => tags.get(column) ?? ''),
      meaning,
    ]),
  );
}

function columnAndCell(tag: string): [string, string] {
  const [name = '', ...words] = tag.trim().split(' ');
  return [name.charAt(0).toUpperCase() + name.slice(1), words.join(' ')];
}
