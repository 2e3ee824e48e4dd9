// The remediator that is built in: the pods, kubelets and Karpenter around it, and what it promises.
import {
  edit,
  removeFinalizer,
  hasAnnotation,
  hasFinalizer,
  isTerminating,
  manifest,
  nameOf,
  reference,
  textAt,
  valueAt,
  type AnyObject,
} from '@deckhands/kit';
import { Node, Pod, PodDisruptionBudget } from '@deckhands/kit/kinds';
import { isOf, type Moment } from '../../history/moment.ts';
import type { Play, Stage, Step } from '../../scenario.ts';
import type { Controls } from './controls.ts';
import { isIll, MACHINES, NodeAction, remediationsIn, statusOf, TERMINATION } from './objects.ts';

const CORDONED_AT = 'deckhands.dev/cordoned-at';
const namespace = 'default';

/** Each machine has a pod that may go. m3 also has one that its budget guards, and one of a DaemonSet. */
const PODS = [
  ...MACHINES.map((node) => ({ node, name: `web-${node}`, owner: 'ReplicaSet' })),
  { node: 'm3', name: 'guarded', owner: 'ReplicaSet' },
  { node: 'm3', name: 'daemon', owner: 'DaemonSet' },
];

/** Creates what pods need, and the budget that allows no disruption. */
export async function prepareForPods({ user }: Stage): Promise<void> {
  await user.apply({
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    metadata: { namespace, name: 'default' },
  });
  const spec = { minAvailable: 1, selector: { matchLabels: { pod: 'guarded' } } };
  await user.create(
    manifest(PodDisruptionBudget, { metadata: { namespace, name: 'guard' }, spec }),
  );
}

/** Starts each missing pod whose node takes pods, as its controller, the scheduler and a kubelet would. */
export async function startPods({ user, history }: Stage): Promise<void> {
  for (const { node, name, owner } of PODS) {
    const home = history.now.get(Node, { name: node });
    if (!home || isIll(home) || isCordoned(home) || history.now.get(Pod, { namespace, name }))
      continue;
    const ownerReferences = [
      { apiVersion: 'apps/v1', kind: owner, name: 'owner', uid: 'owner', controller: true },
    ];
    const pod = await user.create(
      manifest(Pod, {
        metadata: { namespace, name, labels: { pod: name }, ownerReferences },
        spec: {
          nodeName: node,
          terminationGracePeriodSeconds: 1,
          containers: [{ name: 'app', image: 'app' }],
        },
      }),
    );
    const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
    await user.patch(pod, { merge: { status } }, { subresource: 'status' });
  }
}

/** Ends what is terminating, as kubelets and Karpenter would, and replaces it. */
export async function replaceMachines(stage: Stage, hands: Controls): Promise<void> {
  const { user, history } = stage;
  for (const pod of history.now.list(Pod).filter(isTerminating))
    await user.delete(pod, { gracePeriodSeconds: 0 });
  for (const node of history.now.list(Node).filter(isTerminating)) {
    await edit(user, node, (draft) => removeFinalizer(draft, TERMINATION));
  }
  await history.caughtUp();
  await hands.restock();
  await history.caughtUp();
  await startPods(stage);
}

/** An administrator cordons m3, or lifts whichever cordon it has. */
export async function toggleCordon({ user, history }: Stage): Promise<void> {
  const node = history.now.get(Node, { name: 'm3' });
  if (!node) return;
  const { resourceVersion } = node.metadata;
  const merge = {
    metadata: { resourceVersion },
    spec: { unschedulable: isCordoned(node) ? null : true },
  };
  await user.patch(reference(Node, node.metadata), { merge });
}

export const actionInvariants: Play['invariants'] = {
  // An eviction's answer does not name the pod, but only the operator starts a pod's deletion.
  'a pod is evicted only if it may be, and from a node that is ill': (step) => {
    const { object, old } = step;
    if (!isOf(Pod, object) || object.metadata.deletionGracePeriodSeconds === 0) return undefined;
    if (!old || isTerminating(old) || !isTerminating(object)) return undefined;
    const name = textAt(object, ['spec', 'nodeName']) ?? '';
    const wasIll = step.window.flatMap((moment) => moment.get(Node, { name }) ?? []).some(isIll);
    return (
      (wasIll && object.metadata.name.startsWith('web-')) || `${nameOf(object)} should have stayed`
    );
  },

  'only an ill, drained Node is deleted, and only for Karpenter to finish': (step) => {
    const { object, old, request } = step;
    if (!isOf(Node, object) || request?.method !== 'DELETE') return undefined;
    const isDrained = (moment: Moment): boolean => podsOn(moment, object).every(isTerminating);
    const isRight =
      old &&
      hasFinalizer(old, TERMINATION) &&
      isIll(old) &&
      isCordoned(old) &&
      step.window.some(isDrained);
    return isRight || `${nameOf(object)} should have stayed`;
  },

  'only its own cordon is lifted': (step) => {
    const { object, old, request } = step;
    if (!isOf(Node, object) || !request || !old || !isCordoned(old) || isCordoned(object))
      return undefined;
    return wasCordonedByUs(step) || `${nameOf(object)} was cordoned by somebody else`;
  },
};

/** Whether the change that last cordoned a step's node also set our annotation. */
function wasCordonedByUs({ before, object }: Step): boolean {
  const states = before.lineage().map((moment) => moment.get(Node, object.metadata));
  const last = states.findLastIndex((node) => !node || !isCordoned(node));
  const stampAt = (index: number): unknown => states[index]?.metadata.annotations?.[CORDONED_AT];
  return stampAt(last + 1) !== undefined && stampAt(last + 1) !== stampAt(last);
}

/** What the actions have yet to do, once m1 and m2 are ill and m3 is well. */
export function unsettledActions(now: Moment): string[] {
  return now.list(Node).flatMap((node) => {
    const { name } = node.metadata;
    const own = remediationsIn(now).filter(
      (each) => each.node === name && isOf(NodeAction, each.object),
    );
    if (own.length === 0)
      return hasAnnotation(node, CORDONED_AT) ? `${name} still has our cordon` : [];
    // What was meant for an earlier node of this name must leave this one alone.
    const bornAt = node.metadata.creationTimestamp;
    if (own.some(({ object }) => object.metadata.creationTimestamp <= bornAt)) return [];
    if (hasFinalizer(node, TERMINATION))
      return isTerminating(node) ? [] : `${name} has not been deleted`;
    return own.some(({ object }) => statusOf(object, 'Succeeded') === 'True')
      ? []
      : `${name} has not been drained`;
  });
}

function isCordoned(node: AnyObject): boolean {
  return valueAt(node, ['spec', 'unschedulable']) === true;
}

function podsOn(moment: Moment, { metadata }: AnyObject): AnyObject[] {
  return moment.list(Pod).filter((pod) => textAt(pod, ['spec', 'nodeName']) === metadata.name);
}
