// A cordon is one flag that anybody may set, so ours comes with an annotation, in the same write.
import {
  hasAnnotation,
  isTerminating,
  listAt,
  setAnnotation,
  timestamp,
  valueAt,
} from '@deckhands/kit';
import type { Node } from '@deckhands/kit/kinds';
import { CORDONED_AT } from '../api/node-action.ts';

/** Cordons a draft, unless somebody already has. */
export function cordon(node: Node): void {
  if (node.spec?.unschedulable) return;
  node.spec = { ...node.spec, unschedulable: true };
  setAnnotation(node, CORDONED_AT, timestamp(Date.now()));
}

/** Lifts a draft's cordon, if it is ours. A Node that is being deleted must stay empty. */
export function uncordon(node: Node): void {
  if (!hasAnnotation(node, CORDONED_AT)) return;
  if (!isTerminating(node) && !wasCordonedAgain(node)) delete node.spec?.unschedulable;
  setAnnotation(node, CORDONED_AT, undefined);
}

/** Whoever lifts our cordon and sets their own leaves the annotation, but the server notes who set what. */
function wasCordonedAgain({ metadata }: Node): boolean {
  return listAt(metadata, ['managedFields']).some(
    (writer) =>
      valueAt(writer, ['fieldsV1', 'f:spec', 'f:unschedulable']) &&
      !valueAt(writer, ['fieldsV1', 'f:metadata', 'f:annotations', `f:${CORDONED_AT}`]),
  );
}
