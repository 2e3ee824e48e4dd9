import { kindOf, type AnyObject, type Key, type Kind } from '@deckhands/kit';
import { keyText, kindText } from '@deckhands/kit/internal';

type Objects = ReadonlyMap<string, AnyObject>;

/** Every stored object, between one change and the next. Each is in its storage version. */
export class Moment {
  readonly #byKind: ReadonlyMap<string, Objects>;
  readonly #previous: Moment | undefined;

  constructor(byKind: ReadonlyMap<string, Objects> = new Map(), previous?: Moment) {
    this.#byKind = byKind;
    this.#previous = previous;
  }

  /** Every moment that led to this one, and then this one. What a restore undid is not among them. */
  lineage(): Moment[] {
    const moments: Moment[] = [this];
    for (let each = this.#previous; each; each = each.#previous) moments.push(each);
    return moments.toReversed();
  }

  get(kind: Kind, key: Key): AnyObject | undefined {
    return this.#byKind.get(kindText(kind))?.get(keyText(key));
  }

  list(kind: Kind): AnyObject[] {
    return [...(this.#byKind.get(kindText(kind))?.values() ?? [])];
  }

  /** The next moment, in which an object has been stored or has gone. */
  with(object: AnyObject, isStored: boolean): Moment {
    const kind = kindText(kindOf(object));
    const objects = new Map(this.#byKind.get(kind));
    if (isStored) objects.set(keyText(object.metadata), object);
    else objects.delete(keyText(object.metadata));
    return new Moment(new Map(this.#byKind).set(kind, objects), this);
  }
}

/** Whether an object is of a kind, in any version. */
export function isOf(kind: Kind, object: AnyObject): boolean {
  return kindText(kindOf(object)) === kindText(kind);
}
