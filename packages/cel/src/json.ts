import { celList, celMap, type CelUint, type CelValue } from '@bufbuild/cel';
import { charge } from './budget.ts';
import { CelError } from './error.ts';

type Key = bigint | string | boolean | CelUint;
/** `name` is the variable or field that holds the value. */
type Read = (json: unknown, name: string) => CelValue;

const INT_RANGE = 2 ** 63;

/**
 * Presents JSON as CEL values, touching only what is read. A reader serves one evaluation, so
 * nothing is converted twice within it and nothing is kept after it.
 */
export function jsonReader(): Read {
  const seen = new Map<object, CelValue>();
  return function read(json: unknown, name: string): CelValue {
    if (typeof json === 'string' || typeof json === 'boolean') return json;
    if (typeof json === 'number') return readNumber(json, name);
    if (json === null || json === undefined) return null;
    if (typeof json !== 'object') throw new TypeError(`a ${typeof json} is not JSON`);
    let value = seen.get(json);
    if (value === undefined) {
      if (Array.isArray(json)) charge(json.length / 2);
      value = Array.isArray(json)
        ? celList(json.map((item) => read(item, name)))
        : celMap(new Fields(json, read));
      seen.set(json, value);
    }
    return value;
  };
}

function readNumber(json: number, name: string): bigint | number {
  if (Number.isSafeInteger(json)) return BigInt(json);
  // Beyond an int's range, the API server holds a double too.
  if (!Number.isInteger(json) || Math.abs(json) > INT_RANGE) return json;
  throw new CelError('EvaluationFailed', `${name} holds an integer too large to be read exactly`);
}

/** An object's own fields as a map. As in JSON, a field set to `undefined` is not there. */
class Fields implements ReadonlyMap<Key, CelValue> {
  readonly #json: object;
  readonly #read: Read;
  #present: string[] | undefined;
  #converted: Map<Key, CelValue> | undefined;

  constructor(json: object, read: Read) {
    this.#json = json;
    this.#read = read;
  }

  get #keys(): string[] {
    if (this.#present) return this.#present;
    // Counting is work too, which an exhausted budget must not start again and again.
    charge(1);
    const fields = Object.entries(this.#json).filter(([, field]) => field !== undefined);
    charge(2 * fields.length);
    return (this.#present = fields.map(([key]) => key));
  }

  get #all(): Map<Key, CelValue> {
    return (this.#converted ??= new Map(this.#keys.map((key) => [key, this.get(key) ?? null])));
  }

  get size(): number {
    return this.#keys.length;
  }

  get(key: Key): CelValue | undefined {
    if (typeof key !== 'string' || !Object.hasOwn(this.#json, key)) return undefined;
    const field: unknown = Reflect.get(this.#json, key);
    return field === undefined ? undefined : this.#read(field, key);
  }

  has(key: Key): boolean {
    return this.get(key) !== undefined;
  }

  keys(): MapIterator<Key> {
    // The evaluator scans every key whenever an integer is not found.
    charge(this.size / 4);
    return this.#keys.values();
  }

  values(): MapIterator<CelValue> {
    return this.#all.values();
  }

  entries(): MapIterator<[Key, CelValue]> {
    return this.#all.entries();
  }

  forEach(visit: (value: CelValue, key: Key, map: ReadonlyMap<Key, CelValue>) => void): void {
    this.#all.forEach(visit);
  }

  [Symbol.iterator](): MapIterator<[Key, CelValue]> {
    return this.entries();
  }
}
