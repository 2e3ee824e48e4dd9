// Three overlapping checks over eight nodes, with two remediators, and a fourth that drains and deletes.
import {
  conditionsOf,
  externalKind,
  getCondition,
  manifest,
  timestamp,
  type AnyObject,
  type DeclaredKind,
  type Manifest,
} from '@deckhands/kit';
import { CustomResourceDefinition, Node } from '@deckhands/kit/kinds';
import { stringify } from 'yaml';
import type { Moment } from '../../history/moment.ts';

const remediator = (group: string, kind: string): DeclaredKind<AnyObject> =>
  externalKind({ group, version: 'v1alpha1', kind, scope: 'Namespaced' });

export const Reboot = remediator('self-node-remediation.medik8s.io', 'SelfNodeRemediation');
export const RebootTemplate = remediator(Reboot.group, 'SelfNodeRemediationTemplate');
export const Fence = remediator('fence.example.com', 'Fence');
export const FenceTemplate = remediator(Fence.group, 'FenceTemplate');
const builtIn = { group: 'deckhands.dev', version: 'v1alpha1', scope: 'Cluster' } as const;
export const NodeAction = externalKind({ ...builtIn, kind: 'NodeAction' });
export const NodeActionTemplate = externalKind({ ...builtIn, kind: 'NodeActionTemplate' });
export const RemediationRecord = externalKind({ ...builtIn, kind: 'RemediationRecord' });
export const Check = externalKind({
  group: 'remediation.medik8s.io',
  version: 'v1alpha1',
  kind: 'NodeHealthCheck',
  scope: 'Cluster',
});

export const REMEDIATIONS = [Reboot, Fence, NodeAction];

export const EXCLUDE = 'remediation.medik8s.io/exclude-from-remediation';
export const CONTROL_PLANE = ['cp1', 'cp2', 'cp3'] as const;
export const WORKERS = ['w1', 'w2', 'w3', 'w4', 'w5'] as const;
/** Only m1 is Karpenter's, so the others are refused by Delete and go on to Drain. */
export const MACHINES = ['m1', 'm2', 'm3'] as const;
export const TERMINATION = 'karpenter.sh/termination';
export const NODES = [...CONTROL_PLANE, ...WORKERS, ...MACHINES] as const;
export const CHECK_NAMES = ['workers', 'east', 'west', 'machines'] as const;
export const DURATION_MS = 2000;
export const LEASES = 'medik8s-leases';
export const MAX_IN_FLIGHT = 2;

const HOME = { namespace: 'default', name: 'template' };
const ACTIONS = ['Delete', 'Drain'].map((action) => ({ ...NodeActionTemplate, action }));

/** Each check selects the nodes that have its name as a label. */
export const CHECKS = [
  { name: 'workers', nodes: WORKERS, minHealthy: 2, steps: [RebootTemplate, FenceTemplate] },
  { name: 'east', nodes: ['cp1', 'cp2', 'w1'], minHealthy: 0, steps: [RebootTemplate] },
  { name: 'west', nodes: ['cp3', 'w1', 'w2'], minHealthy: 0, steps: [FenceTemplate] },
  { name: 'machines', nodes: MACHINES, minHealthy: 0, steps: ACTIONS },
] as const;

/** Everything that users keep in the cluster, as it is when new. */
export function inventory(): Manifest[] {
  const spec = { template: { spec: {} } };
  const annotations = { 'remediation.medik8s.io/multiple-templates-support': 'true' };
  return [
    manifest(RebootTemplate, { metadata: HOME, spec }),
    manifest(FenceTemplate, { metadata: { ...HOME, annotations }, spec }),
    ...ACTIONS.map(({ action }) =>
      manifest(NodeActionTemplate, {
        metadata: { name: action.toLowerCase() },
        spec: { template: { spec: { action } } },
      }),
    ),
    ...CHECKS.map(newCheck),
    ...NODES.map((name) => ({
      ...manifest(Node, {
        metadata: { name, labels: labelsOf(name), finalizers: name === 'm1' ? [TERMINATION] : [] },
      }),
      status: readiness(true),
    })),
  ];
}

/** They keep `west` far from its threshold, so that its starts read one node and not the pool. */
export const SPARE_NODES: readonly Manifest[] = Array.from({ length: 10 }, (_, index) => ({
  ...manifest(Node, { metadata: { name: `spare${index}`, labels: { west: 'true' } } }),
  status: readiness(true),
}));

function newCheck({ name, minHealthy, steps }: (typeof CHECKS)[number]): Manifest {
  return manifest(Check, {
    metadata: { name, annotations: { 'deckhands.dev/max-in-flight': `${MAX_IN_FLIGHT}` } },
    spec: {
      selector: { matchLabels: { [name]: 'true' } },
      minHealthy,
      unhealthyConditions: [{ type: 'Ready', status: 'False', duration: `${DURATION_MS}ms` }],
      escalatingRemediations: steps.map((step, order) => ({
        order,
        timeout: '1h',
        remediationTemplate: {
          apiVersion: `${step.group}/${step.version}`,
          kind: step.kind,
          ...('action' in step ? { name: step.action.toLowerCase() } : HOME),
        },
      })),
    },
  });
}

/** The labels that a node starts with. */
export function labelsOf(node: string): Record<string, string> {
  const checks = CHECKS.filter(({ nodes }) => nodes.some((each) => each === node));
  const role = isControlPlane(node) ? 'control-plane' : 'worker';
  const keys = [`node-role.kubernetes.io/${role}`, ...checks.map(({ name }) => name)];
  return Object.fromEntries(keys.map((key) => [key, 'true']));
}

/** A node's status. By default it is old enough to count at once. */
export function readiness(isReady: boolean, agoMs = 3_600_000): Node['status'] {
  const lastTransitionTime = timestamp(Date.now() - agoMs);
  return {
    conditions: [{ type: 'Ready', status: isReady ? 'True' : 'False', lastTransitionTime }],
  };
}

export const isControlPlane = (node: string): boolean => node.startsWith('cp');

export const isExcluded = (node: AnyObject): boolean => node.metadata.labels?.[EXCLUDE] === 'true';

export const statusOf = (object: AnyObject, type: string): string | undefined =>
  getCondition(conditionsOf(object), type)?.status;

export const isIll = (node: AnyObject): boolean => statusOf(node, 'Ready') === 'False';

/** The nodes that a check selects. */
export function poolOf(moment: Moment, check: string): AnyObject[] {
  return moment.list(Node).filter(({ metadata }) => metadata.labels?.[check] === 'true');
}

/** A remediation object, with whose it is and what for. */
export interface Remediation {
  readonly object: AnyObject;
  readonly node: string;
  readonly check: string;
}

export function remediation(object: AnyObject): Remediation {
  const { annotations, ownerReferences } = object.metadata;
  const node = annotations?.['remediation.medik8s.io/node-name'] ?? '';
  return { object, node, check: ownerReferences?.[0]?.name ?? '' };
}

export function remediationsIn(moment: Moment): Remediation[] {
  return REMEDIATIONS.flatMap((kind) => moment.list(kind)).map(remediation);
}

/** The nodes for which a check has objects. */
export function inFlight(moment: Moment, check: string): Set<string> {
  const own = remediationsIn(moment).filter((each) => each.check === check);
  return new Set(own.map(({ node }) => node));
}

/** An open CRD for one of the fence agent's kinds. */
export function crdOf({ group, version = '', kind, plural, scope }: DeclaredKind): string {
  const openAPIV3Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
  const served = { name: version, served: true, storage: true, subresources: { status: {} } };
  const versions = [{ ...served, schema: { openAPIV3Schema } }];
  const spec = { group, scope, names: { kind, plural }, versions };
  const metadata = { name: `${plural}.${group}` };
  return stringify(manifest(CustomResourceDefinition, { metadata, spec }));
}
