// Lines, tables and trees for people. Commands describe them as data, so that only this file can
// drive the terminal, and nobody's text can.
import { stripVTControlCharacters, styleText } from 'node:util';
import { printable } from '../../api/text.ts';
import { treeLines, type Tree as TreeOf } from '../../api/tree.ts';

const COLOURS = { good: 'green', bad: 'red', warning: 'yellow', quiet: 'dim' } as const;

type Span = string | { readonly text: string; readonly tone: keyof typeof COLOURS };

/** Text on one line. On a terminal, a part with a tone has its colour. */
export type Line = Span | readonly Span[];

/** Rows in aligned columns, under their headings. */
export interface Table {
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Line[])[];
}

/** A line, with branches below it. */
export type Tree = TreeOf<Line>;

/** A part of what a command prints. */
export type Block = Line | Table | Tree;

/** Whether a stream is a terminal whose user has not asked for plain text. */
export function takesColour({ isTTY }: { readonly isTTY?: boolean }): boolean {
  return isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}

/** Text that can neither drive a terminal nor pass for a further line of the output. */
export function oneLine(text: string): string {
  return printable(text.replaceAll(/[\t\n\r\u2028\u2029]+/g, ' '));
}

/** Blocks as text. */
export function render(blocks: readonly Block[], isColoured: boolean): string {
  const paint = (span: Span): string => {
    if (typeof span === 'string') return oneLine(span);
    const text = oneLine(span.text);
    return isColoured ? styleText(COLOURS[span.tone], text, { validateStream: false }) : text;
  };
  const draw: Draw = (line) => [line].flat().map(paint).join('');
  const lines = blocks.flatMap((block) => {
    if (typeof block === 'string') return draw(block);
    if ('rows' in block) return tableLines(block, draw);
    return 'label' in block ? treeLines(block, draw) : draw(block);
  });
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}

type Draw = (line: Line) => string;

function tableLines({ columns, rows }: Table, draw: Draw): string[] {
  const cells = [columns, ...rows].map((row) => row.map(draw));
  const widthOf = (cell = ''): number => stripVTControlCharacters(cell).length;
  const widths = columns.map((_, at) =>
    cells.reduce((widest, row) => Math.max(widest, widthOf(row[at])), 0),
  );
  const padded = (cell: string, at: number): string =>
    cell + ' '.repeat(Math.max((widths[at] ?? 0) - widthOf(cell), 0));
  return cells.map((row) => row.map(padded).join('   '));
}
