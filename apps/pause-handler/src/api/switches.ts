// How each kind is paused, and how its controller says that it has noticed.
import {
  conditionsOf,
  getCondition,
  textAt,
  valueAt,
  type Condition,
  type Kind,
} from '@deckhands/kit';
import { isList, jsonEqual } from '@deckhands/kit/internal';
import { PAUSED_ANNOTATION } from '@deckhands/kit/kinds';
import { awaitGeneration, awaitKustomization } from './flux.ts';
import type { ReadObject } from './object.ts';
import { NAME, setterOf } from './setter.ts';

/** What a kind's CRD, or discovery, says of it. */
export interface Traits {
  readonly categories: readonly string[];
  readonly versions: readonly string[];
  readonly labels?: Readonly<Record<string, string>> | undefined;
}

/** The way to pause some kinds. */
export interface Switch {
  /** API groups. `*.example.com` means every group below that one. */
  readonly groups: readonly string[];
  /** Default: every kind in those groups. */
  readonly kinds?: readonly string[] | undefined;
  /** Which kinds obey it, where the name does not say. Earlier holds on the others still end. */
  readonly isObeyedBy?: (kind: Kind, traits: Traits) => boolean;
  readonly path: readonly string[];
  readonly value: string | number | boolean;
  /** Whether the path must equal the value, hold anything at all, or be a list with it. */
  readonly mode: 'equals' | 'present' | 'entry';
  /** What the controller has yet to show, if anything. */
  readonly awaited?: ((object: ReadObject) => string | undefined) | undefined;
  /** The condition that acknowledges, if one that is left from an earlier pause would look the same. */
  readonly undated?: string;
  /** The switch that an earlier release used for these kinds. */
  readonly former?: Switch;
  /** What comes of deleting a paused object. */
  readonly ifDeleted?: string;
}

export function annotationPath(key: string): string[] {
  return ['metadata', 'annotations', key];
}

export function awaitCondition(type: string, status = 'True', reason?: string): Switch['awaited'] {
  return (object) => {
    const found = getCondition(conditionsOf(object), type);
    const fits = found?.status === status && (!reason || found.reason === reason);
    if (fits && isCurrent(found, object)) return undefined;
    return `the condition ${type}=${status}${reason ? ` with the reason ${reason}` : ''}`;
  };
}

function isCurrent({ observedGeneration }: Condition, { metadata }: ReadObject): boolean {
  return (observedGeneration ?? Infinity) >= (metadata.generation ?? 0);
}

const SUSPEND = { path: ['spec', 'suspend'], value: true, mode: 'equals' } as const;

function annotated(key: string, value: string): Pick<Switch, 'path' | 'value' | 'mode'> {
  return { path: annotationPath(key), value, mode: 'equals' };
}

/** Azure Service Operator's switch. */
export const ASO: Switch = {
  groups: ['*.azure.com'],
  // Others use that domain too. Only ASO names its versions after Azure's dated APIs.
  isObeyedBy: (_, { labels, versions }) =>
    labels?.['app.kubernetes.io/name'] === 'azure-service-operator' ||
    versions.some((version) => /^v(1api|1beta)?\d{8}/.test(version)),
  ...annotated('serviceoperator.azure.com/reconcile-policy', 'skip'),
  ifDeleted: 'its Azure resource is left behind',
};

const HANGS = 'its deletion hangs until the pause ends';
const CROSSPLANE_CATEGORIES = ['managed', 'composite', 'claim'];

/** Crossplane's switch. Claims, composites and some providers' resources are in other groups. */
export const CROSSPLANE: Switch = {
  groups: ['*.crossplane.io', '*.upbound.io'],
  isObeyedBy: ({ group, kind }, { categories }) =>
    CROSSPLANE_CATEGORIES.some((each) => categories.includes(each)) ||
    (group === 'pkg.crossplane.io' &&
      /^(Provider|Configuration|Function)(Revision)?$/.test(kind)) ||
    (group === 'ops.crossplane.io' && /^(Cron|Watch)Operation$/.test(kind)),
  ...annotated('crossplane.io/paused', 'true'),
  awaited: awaitCondition('Synced', 'False', 'ReconcilePaused'),
  undated: 'Synced',
  ifDeleted: HANGS,
};

export const KUSTOMIZATION: Switch = {
  groups: ['kustomize.toolkit.fluxcd.io'],
  kinds: ['Kustomization'],
  ...SUSPEND,
  awaited: awaitKustomization,
  ifDeleted: 'what it applied is not pruned',
};

export const ARGO_CD: Switch = {
  groups: ['argoproj.io'],
  kinds: ['Application'],
  ...annotated('argocd.argoproj.io/skip-reconcile', 'true'),
  ifDeleted:
    'Argo CD does not remove its finalizers, so with one its deletion hangs until the pause ends',
};

export const KEDA: Switch = {
  groups: ['keda.sh'],
  kinds: ['ScaledObject', 'ScaledJob'],
  ...annotated('autoscaling.keda.sh/paused', 'true'),
  awaited: awaitCondition('Paused'),
  undated: 'Paused',
};

export const CLUSTER_API: Switch = {
  groups: ['cluster.x-k8s.io', '*.cluster.x-k8s.io'],
  path: annotationPath(PAUSED_ANNOTATION),
  value: 'true',
  mode: 'present',
  // The condition is optional. A controller that has it always shows it, and clears it before it works.
  awaited: (object) => {
    const all = [
      ...conditionsOf(object),
      ...conditionsOf(object, ['status', 'v1beta2', 'conditions']),
    ];
    const found = getCondition(all, 'Paused');
    const isShown = !found || (found.status === 'True' && isCurrent(found, object));
    return isShown ? undefined : 'the condition Paused=True';
  },
  ifDeleted: HANGS,
};

/** On a Cluster, the annotation would stop only the Cluster's own controller. */
export const CLUSTER: Switch = {
  ...CLUSTER_API,
  groups: ['cluster.x-k8s.io'],
  kinds: ['Cluster'],
  path: ['spec', 'paused'],
  value: true,
  mode: 'equals',
  former: CLUSTER_API,
};

/** The switches that need no configuration. The first that fits a kind is its switch. */
export const BUILT_IN: readonly Switch[] = [
  ASO,
  CROSSPLANE,
  KUSTOMIZATION,
  {
    groups: ['helm.toolkit.fluxcd.io'],
    kinds: ['HelmRelease'],
    ...SUSPEND,
    awaited: awaitGeneration,
    ifDeleted: 'its release is not uninstalled, so its workloads are orphaned',
  },
  {
    groups: ['source.toolkit.fluxcd.io', 'image.toolkit.fluxcd.io'],
    kinds: [
      'Bucket',
      'GitRepository',
      'HelmChart',
      'HelmRepository',
      'OCIRepository',
      'ImageRepository',
      'ImageUpdateAutomation',
    ],
    ...SUSPEND,
  },
  ARGO_CD,
  KEDA,
  { groups: ['batch'], kinds: ['CronJob'], ...SUSPEND },
  {
    groups: ['remediation.medik8s.io'],
    kinds: ['NodeHealthCheck'],
    path: ['spec', 'pauseRequests'],
    value: 'deckhands.dev/pause-handler',
    mode: 'entry',
    awaited: (object) => {
      const phase = textAt(object, ['status', 'phase']);
      return phase === 'Paused' || phase === 'Disabled' ? undefined : 'the phase Paused';
    },
  },
  CLUSTER,
  CLUSTER_API,
];

export function coversGroup({ groups }: Switch, group: string): boolean {
  return groups.some((each) =>
    each.startsWith('*.') ? group.endsWith(each.slice(1)) : group === each,
  );
}

/** A kind's switch: by its name, or else by the `traits` that Crossplane gives its kinds. */
export function switchFor(
  switches: readonly Switch[],
  { group, kind }: Kind,
  traits?: Traits,
): Switch | undefined {
  const named = switches.find(
    (each) => coversGroup(each, group) && (each.kinds?.includes(kind) ?? true),
  );
  const has = (category: string): boolean => traits?.categories.includes(category) ?? false;
  const isCrossplane = has('composite') || has('claim') || (has('managed') && has('crossplane'));
  // A claim's group is its author's choice, and may look like any other's.
  return isCrossplane && (!named || named === ASO) ? CROSSPLANE : named;
}

/** The switch that a record is for, if a kind has or had it. */
export function switchOfRecord(
  how: Switch | undefined,
  { path }: { readonly path: readonly string[] },
): Switch | undefined {
  return [how, how?.former].find((each) => jsonEqual(each?.path, path));
}

/** Whether a value at a switch's path pauses. */
export function pausesWith({ value, mode }: Switch, found: unknown): boolean {
  if (mode === 'entry') return isList(found) && found.includes(value);
  return mode === 'present' ? found !== undefined : found === value;
}

/** Whether an object is paused, by anyone. */
export function isOn(object: ReadObject, how: Switch): boolean {
  return pausesWith(how, valueAt(object, how.path));
}

/** Whether a switch that is on was last set by the operator. An entry in a list names its writer. */
export function isSetByUs(object: ReadObject, { path, mode }: Switch): boolean {
  return mode === 'entry' || setterOf(object, path).manager === NAME;
}
