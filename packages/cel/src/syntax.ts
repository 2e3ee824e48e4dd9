import { parse } from '@bufbuild/cel';
import { abbreviate, CelError } from './error.ts';
import { limits } from './limits.ts';

/** A node of the syntax tree. */
export type Expr = NonNullable<ReturnType<typeof parse>['expr']>;

const LINE_BREAK = /\r\n?|\n/;
const RAW_STRING = /[rR](?:"""[^]*?"""|'''[^]*?'''|"[^"\n]*"|'[^'\n]*')/;
const STRING = /("""|'''|"|')(?:\\[^]|[^\\])*?\1/;
const COMMENT = /\/\/[^\r\n]*/;
const BRACKET = /[()[\]{}]/;
const NOT_ASCII = /[^\t\n\f\r -~]/;
const TOKEN = new RegExp(
  [RAW_STRING, STRING, COMMENT, BRACKET, NOT_ASCII].map((part) => part.source).join('|'),
  'g',
);

/** Refuses source that is too long. */
export function checkLength(source: string): void {
  if (source.length > limits.length) {
    throw new CelError(
      'TooComplex',
      `expression has ${source.length} characters; the limit is ${limits.length}`,
    );
  }
}

/** Parses source, refusing what nests too deep before the recursive parser sees it. */
export function parseSource(source: string): Expr {
  const code = scan(source).trimEnd();
  if (code === '') throw new CelError('Syntax', 'syntax error: the expression is empty');
  try {
    return required(parse(code).expr);
  } catch (error) {
    throw syntaxError(code, error);
  }
}

/** Protobuf types every child as optional, though the parser always sets it. */
export function required(expr: Expr | undefined): Expr {
  if (!expr) throw new CelError('Syntax', 'syntax error: the expression is incomplete');
  return expr;
}

/** The nodes directly below this one. */
export function children({ exprKind: { case: kind, value } }: Expr): Expr[] {
  switch (kind) {
    case 'selectExpr':
      return [required(value.operand)];
    case 'callExpr':
      return value.target ? [value.target, ...value.args] : value.args;
    case 'listExpr':
      return value.elements;
    case 'structExpr':
      return value.entries.flatMap(({ keyKind, value: entry }) =>
        keyKind.case === 'mapKey' ? [keyKind.value, required(entry)] : [required(entry)],
      );
    case 'comprehensionExpr':
      return [
        value.iterRange,
        value.accuInit,
        value.loopCondition,
        value.loopStep,
        value.result,
      ].map(required);
    default:
      return [];
  }
}

/** The text of a node such as `object.status.phase`, if it is only names and dots. */
export function dottedName({ exprKind: { case: kind, value } }: Expr): string | undefined {
  if (kind === 'identExpr') return value.name;
  if (kind !== 'selectExpr' || value.testOnly) return undefined;
  const parent = dottedName(required(value.operand));
  return parent && `${parent}.${value.field}`;
}

/** Checks nesting, and blanks comments, since the parser refuses one at the end or two in a row. */
function scan(source: string): string {
  let depth = 0;
  return source.replace(TOKEN, (token: string, _quote: unknown, offset: number) => {
    if (token.startsWith('//')) return ' '.repeat(token.length);
    if (token.length === 1 && NOT_ASCII.test(token)) throw strayCharacter(source, offset);
    if (')]}'.includes(token)) depth--;
    if ('([{'.includes(token) && ++depth > limits.nesting) {
      throw new CelError('TooComplex', `brackets nest more than ${limits.nesting} deep`);
    }
    return token;
  });
}

/** Pasted text brings curly quotes and no-break spaces, which look right when they are quoted. */
function strayCharacter(source: string, offset: number): CelError {
  const lines = source.slice(0, offset).split(LINE_BREAK);
  const code = source.codePointAt(offset)?.toString(16).toUpperCase().padStart(4, '0');
  const cause = `the character U+${code} is allowed only inside a string`;
  return errorAt(lines.length, (lines.at(-1)?.length ?? 0) + 1, cause);
}

function syntaxError(code: string, error: unknown): CelError {
  const message = error instanceof Error ? error.message : String(error);
  const position = /^<input>:(\d+):(\d+):/.exec(message);
  if (!position) return new CelError('Syntax', `syntax error: ${message}`);
  const [line, column] = [Number(position[1]), Number(position[2])];
  const rest = code.split(LINE_BREAK)[line - 1]?.slice(column - 1);
  const cause = rest ? `cannot parse ${JSON.stringify(abbreviate(rest, 40))}` : 'unexpected end';
  return errorAt(line, column, cause);
}

function errorAt(line: number, column: number, cause: string): CelError {
  return new CelError('Syntax', `syntax error at line ${line}, column ${column}: ${cause}`);
}
