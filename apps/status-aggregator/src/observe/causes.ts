// A workload's status only counts its pods. The pods themselves say why they are not ready.
import { fault, verdictOf } from '@deckhands/health';
import {
  compileSelector,
  conditionsOf,
  entry,
  getCondition,
  kindOf,
  labelSelector,
  listAt,
  textAt,
  valueAt,
  type Key,
  type LabelSelector,
  type Labels,
  type Reference,
} from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import type { Judged } from './observed.ts';
import { troubleOf, worstFirst, type Trouble } from './pod-trouble.ts';
import type { Verdict } from './verdict.ts';

/** How to know a workload's pods. */
export interface OwnPods {
  readonly selector: LabelSelector;
  /** The label and value that those of its latest template have, if that can be told. */
  readonly revision?: readonly [label: string, value: string | undefined] | undefined;
}

/** As much of a pod as can explain its workload. A pod that is well, or is going, has nothing. */
export interface PodSummary {
  readonly trouble?: Trouble;
  readonly labels?: Labels;
  readonly owner?: { readonly kind: string | undefined; readonly name: string | undefined };
}

const REVISIONS: Record<string, (workload: object) => OwnPods['revision']> = {
  // Only this message names the newest ReplicaSet, whose name ends in the hash.
  'Deployment.apps': (it) => [
    'pod-template-hash',
    /"\S+-(\w+)"/.exec(getCondition(conditionsOf(it), 'Progressing')?.message ?? '')?.[1],
  ],
  'StatefulSet.apps': (it) => [
    'controller-revision-hash',
    textAt(it, ['status', 'updateRevision']),
  ],
  'DaemonSet.apps': (it) => [
    'pod-template-generation',
    textAt(it, ['metadata', 'annotations', 'deprecated.daemonset.template.generation']),
  ],
  'Rollout.argoproj.io': (it) => [
    'rollouts-pod-template-hash',
    textAt(it, ['status', 'currentPodHash']),
  ],
  'ReplicaSet.apps': () => undefined,
  'Job.batch': () => undefined,
};

/** These say no more than that a pod is not ready, so a cause takes their place. */
const VAGUE = new Set(['NoPodsAvailable', 'PodsUnavailable', 'PodNotReady']);

/** How to know an object's pods, if it is a workload. */
export function podsOf(object: Reference): OwnPods | undefined {
  const revisionOf = entry(REVISIONS, kindText(kindOf(object)));
  if (!revisionOf) return undefined;
  const { data: selector } = labelSelector.safeParse(valueAt(object, ['spec', 'selector']));
  return selector && { selector, revision: revisionOf(object) };
}

/** What is kept of a pod. */
export function summaryOfPod(pod: {
  readonly metadata: Key & { readonly labels?: Labels };
}): PodSummary {
  const owners = listAt(pod, ['metadata', 'ownerReferences']);
  const owner = owners.find((each) => valueAt(each, ['controller']) === true);
  const kind = textAt(owner, ['kind']);
  // An evicted pod lingers long after it has been replaced.
  const isLeftOver = textAt(pod, ['status', 'phase']) === 'Failed' && kind !== 'Job';
  const trouble = !isLeftOver && !valueAt(pod, ['metadata', 'deletionTimestamp']) && troubleOf(pod);
  if (!trouble) return {};
  const { labels } = pod.metadata;
  return { trouble, labels, ...(kind && { owner: { kind, name: textAt(owner, ['name']) } }) };
}

/** A Pod's verdict, with the container that is to blame. Any other object's is left alone. */
export function explainPod(object: Reference, verdict: Verdict): Verdict {
  const isPod = object.apiVersion === 'v1' && object.kind === 'Pod';
  const trouble = isPod && !verdict.outlook && troubleOf(object);
  if (!trouble) return verdict;
  const faults = verdict.faults.map(({ type, reason, unknown }) => ({
    ...fault(type, VAGUE.has(reason) ? (trouble.reason ?? reason) : reason, trouble.message),
    unknown,
  }));
  return { ...verdict, faults, outlook: trouble.outlook };
}

/** A workload with its worst pod named, out of pods in its namespace. */
export function explain<J extends Judged>(
  judged: J,
  candidates: readonly (Reference & PodSummary)[],
): J {
  const { object, verdict } = judged;
  if (!verdict.pods) return judged;
  const { selector, revision: [label, value] = [] } = verdict.pods;
  const { matches } = compileSelector(selector);
  const own = candidates.flatMap(({ metadata: { name }, trouble, labels, owner }) => {
    if (!trouble || !matches(labels) || !mayOwn(object, owner)) return [];
    const its = label && entry(labels, label);
    // An edit may have mended what ails an older pod. A Job itself says when it has failed enough.
    const isExcused =
      (its && value && its !== value) ||
      (object.kind === 'Job' && trouble.reason === 'CrashLoopBackOff');
    const message = `pod ${name}: ${trouble.message}`;
    return [isExcused ? { message } : { ...trouble, message }];
  });
  const [worst] = own.toSorted(worstFirst);
  return worst ? { ...judged, verdict: withCause(verdict, worst) } : judged;
}

/** Selectors often overlap, as those of a chart's Deployment and its Job do. */
function mayOwn({ kind, metadata: { name } }: Reference, owner: PodSummary['owner']): boolean {
  if (!owner) return true;
  if (kind !== 'Deployment' && kind !== 'Rollout')
    return owner.kind === kind && owner.name === name;
  return owner.kind === 'ReplicaSet' && owner.name?.replace(/-\w+$/, '') === name;
}

function withCause(verdict: Verdict, { reason: cause, message: why, outlook }: Trouble): Verdict {
  const message = `${verdictOf(verdict.faults, false).message.replace(/\.$/, '')}: ${why}`;
  const faults = verdict.faults.flatMap((each) => {
    // A stalled rollout is timed by its message, which must not change with the pods.
    if (each.ifItLasts) return outlook ? [] : [each];
    const reason =
      VAGUE.has(each.reason) || (outlook && each.type === 'Progressing') ? cause : undefined;
    return [{ ...each, ...fault(each.type, reason ?? each.reason, message) }];
  });
  // A rollout whose pods fail need not wait for its deadline to be degraded.
  if (cause && outlook && !faults.some(({ type }) => type === 'Degraded')) {
    faults.push(fault('Degraded', cause, message));
  }
  return { ...verdict, faults, outlook: verdict.outlook ?? outlook };
}
