// Objects and kinds that are known only at run time.
import { hasAnnotation, type Frozen, type Kind, type KubeObject } from '@deckhands/kit';
import { DELETE_FOR_MOVE_ANNOTATION } from '@deckhands/kit/kinds';

/** An object of any kind, as it was read. */
export type ReadObject = Frozen<KubeObject>;

/** Whether `clusterctl move` has copied an object, and wiped this one's annotations to delete it. */
export function isMoved(object: ReadObject): boolean {
  return hasAnnotation(object, DELETE_FOR_MOVE_ANNOTATION);
}

/** The kind that `kindText` wrote. */
export function parseKindText(text: string): Kind {
  const [kind = '', ...group] = text.split('.');
  return { group: group.join('.'), kind };
}
