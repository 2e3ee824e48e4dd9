import { celEnv, celType, parse, plan, type CelValue } from '@bufbuild/cel';
import { corrections } from './corrections.ts';
import { abbreviate, CelError, wellFormed } from './error.ts';

/** What an expression gives for each choice of `returns`. */
export interface Results {
  boolean: boolean;
  string: string;
  /** From a CEL timestamp or an RFC 3339 string, to the millisecond. */
  timestamp: Date;
}

const toRfc3339 = plan(celEnv({ funcs: corrections }), parse('string(timestamp(value))'));

/** For each choice of `returns`, takes the value that an expression gave, or refuses it. */
export const resultReaders: { [R in keyof Results]: (value: CelValue) => Results[R] } = {
  boolean(value) {
    if (typeof value !== 'boolean') throw wrongType('a boolean', celType(value).name);
    return value;
  },
  string(value) {
    if (typeof value !== 'string') throw wrongType('a string', celType(value).name);
    return wellFormed(value);
  },
  timestamp(value) {
    const { name } = celType(value);
    const isTime = name === 'string' || name === 'google.protobuf.Timestamp';
    const text = isTime ? toRfc3339({ value }) : undefined;
    if (typeof text === 'string') return new Date(text);
    const got = typeof value === 'string' ? JSON.stringify(abbreviate(value, 40)) : name;
    throw wrongType('a timestamp or an RFC 3339 string', got);
  },
};

function wrongType(expected: string, got: string): CelError {
  return new CelError('WrongResultType', `expected ${expected}, got ${got}`);
}
