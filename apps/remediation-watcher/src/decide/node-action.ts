// Whether a NodeAction may touch its node, and what a drain does with each pod.
import { compileSelector, hasFinalizer, isTerminating } from '@deckhands/kit';
import type { Node } from '@deckhands/kit/kinds';
import { EXCLUDE } from '../api/names.ts';
import { TERMINATION, type BlockingPod, type NodeAction } from '../api/node-action.ts';
import type { NodeActionReason } from '../api/reasons.ts';
import type { ObservedAction, SeenPod } from '../observe/node-action.ts';
import { ruleFor } from '../observe/policy.ts';

/** A NodeAction's `Succeeded` condition. Only Unknown can change again. */
export interface Result {
  readonly status: boolean | 'Unknown';
  readonly reason: NodeActionReason;
  readonly message: string;
}

/** The result of a Delete whose Node is on its way out. */
export const DELETED: Result = {
  status: true,
  reason: 'NodeDeleted',
  message: 'The Node has been deleted',
};

/** Why an action must leave its node alone, for good or for now, if it must. */
export function whyNotToAct(observed: ObservedAction): Result | undefined {
  const { spec, found, createdAt, timedOutAt } = observed;
  const isDelete = spec.action === 'Delete';
  if (timedOutAt !== undefined) return failed('TimedOut', 'Its step has ended');
  if (found && Date.parse(found.metadata.creationTimestamp) > createdAt) {
    return failed('NodeReplaced', 'The Node of this name is newer than the action');
  }
  if (isDelete && (!found || isTerminating(found))) return DELETED;
  if (!found) return failed('NodeNotFound', 'The Node does not exist');
  if (isDelete && !hasFinalizer(found, TERMINATION)) {
    const message = `The Node lacks the finalizer ${TERMINATION}, so nothing would terminate its machine, and its pods could run twice`;
    return failed('MachineWouldSurvive', message);
  }
  const why = whyHeld(observed, found);
  return why === undefined
    ? undefined
    : { status: 'Unknown', reason: 'Held', message: `Nothing is done while ${why}` };
}

/** An object can outlast its cause: under healthyDelay, after a restore, or for a moment after a recovery. */
function whyHeld({ check, isOrphan, policy }: ObservedAction, node: Node): string | undefined {
  if (check === undefined && !isOrphan) return undefined;
  if (!policy) return 'no check owns it';
  const { labels } = node.metadata;
  if (policy.pauseRequests.length > 0) return 'its check is paused';
  if (policy.isObserveOnly) return 'its check only observes';
  if (labels?.[EXCLUDE] === 'true') return 'its node is excluded';
  if (!compileSelector(policy.selector).matches(labels)) return 'its node is not selected';
  const isIll = node.status?.conditions?.some((condition) => ruleFor(condition, policy));
  return isIll ? undefined : 'its node is healthy';
}

function failed(reason: NodeActionReason, message: string): Result {
  return { status: false, reason, message };
}

/** How long a working kubelet may take to confirm that it has killed a pod. */
const CONFIRMS_WITHIN_MS = 30_000;

/** The pods that a drain has yet to get rid of. */
export interface Drain {
  readonly toEvict: readonly SeenPod[];
  /** Those that it can only wait for. */
  readonly blocking: readonly BlockingPod[];
}

/** Sorts a node's pods as `kubectl drain --ignore-daemonsets` does. */
export function drainOf(spec: NodeAction['spec'], pods: readonly SeenPod[], now: number): Drain {
  const toEvict: SeenPod[] = [];
  const blocking: BlockingPod[] = [];
  for (const pod of pods) {
    if (pod.isMirror || pod.controllerKind === 'DaemonSet') continue;
    // A dead kubelet never confirms that a pod has stopped. The end of its machine will settle that.
    const overdueMs = now - Date.parse(pod.metadata.deletionTimestamp ?? '');
    if (overdueMs > 0 && spec.action === 'Delete') continue;
    const reason =
      overdueMs > CONFIRMS_WITHIN_MS
        ? 'it is still terminating after its grace period'
        : whyNotToEvict(spec, pod);
    if (reason) blocking.push(blockedBy(pod, reason));
    else toEvict.push(pod);
  }
  return { toEvict, blocking };
}

/** What is said of a pod that has been told to stop. */
export const TERMINATING = 'it is terminating';

/** A pod, with why it is still there. */
export function blockedBy({ metadata: { namespace, name } }: SeenPod, reason: string): BlockingPod {
  return { namespace, name, reason };
}

function whyNotToEvict(spec: NodeAction['spec'], pod: SeenPod): string | undefined {
  if (isTerminating(pod)) return TERMINATING;
  if (pod.hasEnded) return undefined;
  if (!pod.controllerKind && !spec.evictUnmanagedPods) {
    return 'it has no controller, and evictUnmanagedPods is off';
  }
  return pod.hasEmptyDir && !spec.deleteEmptyDirData
    ? 'it has an emptyDir volume, and deleteEmptyDirData is off'
    : undefined;
}
