import { messageOf } from './text.ts';

/** Why something is not as it should be, in the two fields that conditions and Events have. */
export interface Problem<Reason extends string = string> {
  /** One CamelCase word. */
  readonly reason: Reason;
  readonly message: string;
}

/** A field or flag has a value that cannot be used. Trying again cannot mend that. */
export class InvalidField extends Error {
  override readonly name = 'InvalidField';
}

/** Runs the code that reads a field or flag. What it throws becomes an `InvalidField` with that name. */
export function inField<T>(field: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw new InvalidField(`${field}: ${messageOf(cause)}`, { cause });
  }
}
