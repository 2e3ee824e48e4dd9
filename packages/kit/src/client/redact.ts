// Takes secrets out of what a server says, before it reaches a log, an Event or a condition.
import { isList, isRecord } from '../api/json.ts';

const HIDDEN = '[hidden]';

/** Each pattern's first group stays, and the rest of its match goes. */
const ECHOES = [
  // A patch that gives an undecodable object is answered with that whole object.
  /(Invalid value: )"(?:\{\\"|map\[)(?:[^"\\]|\\.)*"/g,
  // A gateway may repeat the request's headers.
  /\b(Bearer |authorization\W{1,4}Basic )[\w.~+/=-]{12,}/gi,
  /()\beyJ[\w-]+\.[\w-]+\.[\w-]*/g,
];

// How Go prints a value that it did not expect. Nothing marks where that ends.
const SECRET_ECHOES = [...ECHOES, /(\bgot |\bmap: |(?=\bmap\[)).*/gs];

const SECRET_PATH = /\/api\/v1\/namespaces\/[^/]+\/secrets(\/|$)/;

/** A refusal's body, less what it repeats of objects and credentials. `request` has its path. */
export function redacted(body: unknown, request: string): unknown {
  const echoes = SECRET_PATH.test(request) ? SECRET_ECHOES : ECHOES;
  const clean = (value: unknown): unknown => {
    if (typeof value === 'string') {
      return echoes.reduce((text, echo) => text.replaceAll(echo, `$1${HIDDEN}`), value);
    }
    if (isList(value)) return value.map(clean);
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, clean(field)]));
  };
  return clean(body);
}
