// Objects and kinds that are known only at run time.
import {
  hasAnnotation,
  kindOf,
  type Frozen,
  type Kind,
  type KubeObject,
  type Reference,
} from '@deckhands/kit';
import { keyText, kindText } from '@deckhands/kit/internal';
import { DELETE_FOR_MOVE_ANNOTATION } from '@deckhands/kit/kinds';

/** An object of any kind, as it was read. */
export type ReadObject = Frozen<KubeObject>;

/** Whether `clusterctl move` has copied an object, and wiped this one's annotations to delete it. */
export function isMoved(object: ReadObject): boolean {
  return hasAnnotation(object, DELETE_FOR_MOVE_ANNOTATION);
}

/** How a record names its object. A name survives a move, and a uid does not. */
export function objectId(object: Reference): string {
  return `${kindText(kindOf(object))}/${keyText(object.metadata)}`;
}

/** The kind that `kindText` wrote. */
export function parseKindText(text: string): Kind {
  const [kind = '', ...group] = text.split('.');
  return { group: group.join('.'), kind };
}
