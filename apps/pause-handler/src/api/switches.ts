// How each kind is paused, and how its controller says that it has noticed.
import { conditionsOf, getCondition, textAt, valueAt, type Kind } from '@deckhands/kit';
import { PAUSED_ANNOTATION } from '@deckhands/kit/kinds';
import type { ReadObject } from './object.ts';

/** The way to pause some kinds. */
export interface Switch {
  /** API groups. `*.example.com` means every group below that one. */
  readonly groups: readonly string[];
  /** Default: every kind in those groups. */
  readonly kinds?: readonly string[] | undefined;
  readonly path: readonly string[];
  readonly value: string | number | boolean;
  /** Whether the path must equal the value, hold anything at all, or be a list with it. */
  readonly mode: 'equals' | 'present' | 'entry';
  /** What the controller has yet to show, if anything. */
  readonly awaited?: ((object: ReadObject) => string | undefined) | undefined;
  /** What comes of deleting a paused object. */
  readonly ifDeleted?: string;
}

export function annotationPath(key: string): string[] {
  return ['metadata', 'annotations', key];
}

export function awaitCondition(type: string, status = 'True', reason?: string): Switch['awaited'] {
  return (object) => {
    const found = getCondition(conditionsOf(object), type);
    if (found?.status === status && (!reason || found.reason === reason)) return undefined;
    return `the condition ${type}=${status}${reason ? ` with the reason ${reason}` : ''}`;
  };
}

function awaitGeneration(object: ReadObject): string | undefined {
  const observed = Number(valueAt(object, ['status', 'observedGeneration']));
  return observed >= (object.metadata.generation ?? 0) ? undefined : 'status.observedGeneration';
}

const SUSPEND = { path: ['spec', 'suspend'], value: true, mode: 'equals' } as const;

function annotated(key: string, value: string): Pick<Switch, 'path' | 'value' | 'mode'> {
  return { path: annotationPath(key), value, mode: 'equals' };
}

/** Azure Service Operator's switch. */
export const ASO: Switch = {
  groups: ['*.azure.com'],
  ...annotated('serviceoperator.azure.com/reconcile-policy', 'skip'),
  ifDeleted: 'its Azure resource is left behind',
};

/** The switches that need no configuration. The first that fits a kind is its switch. */
export const BUILT_IN: readonly Switch[] = [
  ASO,
  {
    groups: ['*.crossplane.io', '*.upbound.io'],
    ...annotated('crossplane.io/paused', 'true'),
    awaited: awaitCondition('Synced', 'False', 'ReconcilePaused'),
    ifDeleted: 'its deletion hangs until the pause ends',
  },
  {
    groups: ['kustomize.toolkit.fluxcd.io'],
    kinds: ['Kustomization'],
    ...SUSPEND,
    // Flux reports a suspended generation only on a Kustomization that is, or becomes, ready.
    awaited: (object) => {
      const ready = getCondition(conditionsOf(object), 'Ready')?.status ?? 'False';
      return ready === 'False' ? undefined : awaitGeneration(object);
    },
    ifDeleted: 'what it applied is not pruned',
  },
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
  {
    groups: ['argoproj.io'],
    kinds: ['Application'],
    ...annotated('argocd.argoproj.io/skip-reconcile', 'true'),
  },
  {
    groups: ['keda.sh'],
    kinds: ['ScaledObject', 'ScaledJob'],
    ...annotated('autoscaling.keda.sh/paused', 'true'),
    awaited: awaitCondition('Paused'),
  },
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
  {
    groups: ['cluster.x-k8s.io', '*.cluster.x-k8s.io'],
    path: annotationPath(PAUSED_ANNOTATION),
    value: 'true',
    mode: 'present',
    // The condition is optional, but a controller that has it always shows it.
    awaited: (object) => {
      const all = [
        ...conditionsOf(object),
        ...conditionsOf(object, ['status', 'v1beta2', 'conditions']),
      ];
      const status = getCondition(all, 'Paused')?.status ?? 'True';
      return status === 'True' ? undefined : 'the condition Paused=True';
    },
    ifDeleted: 'its deletion hangs until the pause ends',
  },
];

export function coversGroup({ groups }: Switch, group: string): boolean {
  return groups.some((each) =>
    each.startsWith('*.') ? group.endsWith(each.slice(1)) : group === each,
  );
}

export function switchFor(switches: readonly Switch[], { group, kind }: Kind): Switch | undefined {
  return switches.find((each) => coversGroup(each, group) && (each.kinds?.includes(kind) ?? true));
}
