// A request's body as text, with every integer exact.
import { randomUUID } from 'node:crypto';
import { isList, isRecord, textAt } from '../api/json.ts';
import { InexactInteger } from './errors.ts';

/** The server keeps integers exact up to here, and anything larger as a float, just as we do. */
const INT64_RANGE = 2 ** 63;

/**
 * JSON that means the same as YAML, which is how the server reads an apply. A bigint is written
 * exactly. A number that may have been rounded throws {@link InexactInteger}.
 */
export function serialize(body: unknown): string {
  // JSON.stringify cannot write a bigint, so each passes through it as marked text.
  let mark: string | undefined;
  const json = JSON.stringify(body, (_, value: unknown) => {
    if (isInexact(value)) throw new InexactInteger(inexactField(body));
    return typeof value === 'bigint' ? `${(mark ??= randomUUID())}${value}` : value;
  });
  const exact = mark ? json.replaceAll(new RegExp(`"${mark}(-?\\d+)"`, 'g'), '$1') : json;
  // YAML refuses these characters, or takes them for line breaks.
  return exact.replaceAll(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** An integer that parsing has rounded is never a safe one, so reads need not look out for any. */
function isInexact(value: unknown): boolean {
  if (typeof value === 'bigint') return BigInt.asIntN(64, value) !== value;
  if (typeof value !== 'number') return false;
  return Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) <= INT64_RANGE;
}

function inexactField(body: unknown): string {
  if (!isList(body)) return pathToInexact(body)?.replace(/^\./, '') ?? '';
  // Only a JSON patch is a list, and each of its steps says where it applies.
  const step = body.find((each) => pathToInexact(each) !== undefined);
  return `${textAt(step, ['path'])}${pathToInexact(step)?.replace(/^\.value/, '')}`;
}

function pathToInexact(value: unknown): string | undefined {
  if (isInexact(value)) return '';
  if (!isList(value) && !isRecord(value)) return undefined;
  for (const [key, child] of Object.entries(value)) {
    const rest = pathToInexact(child);
    if (rest !== undefined) return `${isList(value) ? `[${key}]` : `.${key}`}${rest}`;
  }
  return undefined;
}
