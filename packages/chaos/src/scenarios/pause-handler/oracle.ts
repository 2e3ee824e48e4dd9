// What the manual says that the policies of this scenario want.
import {
  compileSelector,
  entry,
  isTerminating,
  labelSelector,
  valueAt,
  type AnyObject,
} from '@deckhands/kit';
import { jsonEqual, keyText, kindText } from '@deckhands/kit/internal';
import { Cluster, CLUSTER_NAME_LABEL, Namespace } from '@deckhands/kit/kinds';
import * as z from 'zod';
import type { Moment } from '../../history/moment.ts';
import {
  ClusterPausePolicy,
  CLUSTERS,
  ControlPlane,
  Kustomization,
  namespace,
  NOTED,
  PAUSED,
  PausePolicy,
  ResourceGroup,
  switchOf,
} from './objects.ts';

export const MANUAL = 'spec.paused';
const WINDOW = 'spec.windows';

export const isOfSource = (cause: string): boolean => cause !== MANUAL && cause !== WINDOW;

const selector = labelSelector.optional();
const time = z.string().transform((text) => Date.parse(text));
const Spec = z.object({
  source: z.object({ kind: z.string(), name: z.string().optional(), selector }).optional(),
  paused: z.boolean(),
  until: time.optional(),
  windows: z.array(z.object({ start: time, end: time })).optional(),
  onOverride: z.string(),
  blockMove: z.boolean(),
  namespaceSelector: selector,
  targets: z.array(z.object({ kind: z.string(), names: z.array(z.string()).optional(), selector })),
});
const Holder = z.object({ policy: z.string(), cause: z.string() });
export type Holder = z.output<typeof Holder>;

export const specOf = (policy: AnyObject): z.output<typeof Spec> => Spec.parse(policy.spec);
export const idOf = ({ kind, metadata }: AnyObject): string => `${kind}/${keyText(metadata)}`;
export const targetsIn = (now: Moment): AnyObject[] =>
  [Kustomization, ResourceGroup].flatMap((kind) => now.list(kind));
export const policiesIn = (now: Moment): AnyObject[] =>
  [PausePolicy, ClusterPausePolicy].flatMap((kind) => now.list(kind));
export const policyIn = (now: Moment, id: string): AnyObject | undefined =>
  policiesIn(now).find((policy) => idOf(policy) === id);

export function annotationOf(object: AnyObject | undefined, key: string): string | undefined {
  return entry(object?.metadata.annotations, key);
}

/** The holders in a target's record: all, or one policy's. */
export function holdersOf(target: AnyObject | undefined, policy?: string): Holder[] {
  const record = annotationOf(target, 'deckhands.dev/pause-record');
  const holders = record ? z.array(Holder).parse(valueAt(JSON.parse(record), ['holders'])) : [];
  return holders.filter((holder) => holder.policy === (policy ?? holder.policy));
}

export function switchValue(target: AnyObject): unknown {
  return valueAt(target, switchOf(target).path);
}

export function isPaused(target: AnyObject): boolean {
  return switchValue(target) === switchOf(target).paused;
}

/** Whether a switch has the value that its user last gave it, or is absent if that was none. */
export function isAsUserLeftIt(target: AnyObject): boolean {
  return jsonEqual(JSON.stringify(switchValue(target)), annotationOf(target, NOTED));
}

/** The Cluster behind a cause. The control plane has its Cluster's name. */
export function clusterOf(cause: string, now: Moment): AnyObject | undefined {
  return now.get(Cluster, { namespace, name: cause.slice(cause.lastIndexOf('/') + 1) });
}

/**
 * Why a policy pauses: at all, or one target. A missing Cluster counts, as it releases nothing. A
 * timed pause counts if it lasts for all of `period`.
 */
export function causesOf(
  policy: AnyObject,
  now: Moment,
  target?: AnyObject,
  [from, to] = [Date.now(), Date.now()],
): string[] {
  const {
    source,
    paused,
    until = Infinity,
    windows = [],
    namespaceSelector,
    targets,
  } = specOf(policy);
  const isAzure = source?.kind === ControlPlane.kind;
  if (isTerminating(policy) && !isAzure) return [];
  const matches = (wanted: typeof namespaceSelector, object: AnyObject | undefined): boolean =>
    !object || compileSelector(wanted).matches(object.metadata.labels);
  const chooses = (cluster = source?.name): boolean => {
    if (!target) return true;
    if (isAzure) return target.metadata.ownerReferences !== undefined;
    const rule = targets.find(({ kind }) => kind === target.kind);
    if (!rule || !matches(namespaceSelector, now.get(Namespace, { name: namespace }))) return false;
    const ofCluster = { matchLabels: { [CLUSTER_NAME_LABEL]: cluster ?? '' } };
    return (
      rule.names?.includes(target.metadata.name) ?? matches(rule.selector ?? ofCluster, target)
    );
  };
  const stopped = CLUSTERS.filter((name) => {
    const cluster = clusterOf(name, now);
    const isFollowed =
      source && name === (source.name ?? name) && matches(source.selector, cluster);
    return isFollowed && (!cluster || valueAt(cluster, PAUSED) === true) && chooses(name);
  });
  const prefix = `${kindText(isAzure ? ControlPlane : Cluster)}/${namespace}`;
  const own = [
    ...(paused && to < until ? [MANUAL] : []),
    ...(windows.some(({ start, end }) => start <= from && to < end) ? [WINDOW] : []),
  ];
  return [...stopped.map((name) => `${prefix}/${name}`), ...(chooses() ? own : [])];
}

/** Whether a policy that pauses by itself has nothing to pause. */
export function choosesNothing(policy: AnyObject, now: Moment): boolean {
  const { source, windows } = specOf(policy);
  if (source && !windows && causesOf(policy, now).every(isOfSource)) return false;
  const forever = {
    ...policy,
    spec: { ...z.looseObject({}).parse(policy.spec), paused: true, until: undefined },
  };
  return !targetsIn(now).some((target) => causesOf(forever, now, target).includes(MANUAL));
}
