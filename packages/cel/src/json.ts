import { celList, celMap, type CelUint, type CelValue } from '@bufbuild/cel';
import { charge } from './budget.ts';

type Key = bigint | string | boolean | CelUint;
type Read = (json: unknown) => CelValue;

const INT_RANGE = 2 ** 63;

/**
 * Presents JSON as CEL values, touching only what is read. A reader serves one evaluation, so
 * nothing is converted twice within it and nothing is kept after it.
 */
export function jsonReader(): Read {
  const seen = new Map<object, CelValue>();
  return function read(json: unknown): CelValue {
    if (typeof json === 'string' || typeof json === 'boolean') return json;
    if (typeof json === 'number') {
      return Number.isInteger(json) && Math.abs(json) < INT_RANGE ? BigInt(json) : json;
    }
    if (json === null || json === undefined) return null;
    if (typeof json !== 'object') throw new TypeError(`a ${typeof json} is not JSON`);
    let value = seen.get(json);
    if (value === undefined) {
      if (Array.isArray(json)) charge(json.length / 2);
      value = Array.isArray(json) ? celList(json.map(read)) : celMap(new Fields(json, read));
      seen.set(json, value);
    }
    return value;
  };
}

/** An object's own fields as a map. As in JSON, a field set to `undefined` is not there. */
class Fields implements ReadonlyMap<Key, CelValue> {
  readonly #json: object;
  readonly #read: Read;
  #converted: Map<Key, CelValue> | undefined;

  constructor(json: object, read: Read) {
    this.#json = json;
    this.#read = read;
  }

  get #all(): Map<Key, CelValue> {
    if (this.#converted) return this.#converted;
    // Counting is work too, which an exhausted budget must not start again and again.
    charge(1);
    const fields = Object.entries(this.#json).filter(([, field]) => field !== undefined);
    charge(2 * fields.length);
    return (this.#converted = new Map(fields.map(([key, field]) => [key, this.#read(field)])));
  }

  get size(): number {
    return this.#all.size;
  }

  get(key: Key): CelValue | undefined {
    if (typeof key !== 'string' || !Object.hasOwn(this.#json, key)) return undefined;
    const field: unknown = Reflect.get(this.#json, key);
    return field === undefined ? undefined : this.#read(field);
  }

  has(key: Key): boolean {
    return this.get(key) !== undefined;
  }

  keys(): MapIterator<Key> {
    // The evaluator scans every key whenever an integer is not found.
    charge(this.size / 4);
    return this.#all.keys();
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
