// The remediator that is built in. Its kinds have the shape that any remediator's have.
import { conditionColumn, conditions, defineKind, immutable, type ObjectOf } from '@deckhands/kit';
import * as z from 'zod';

/** Node annotation: when a NodeAction cordoned it. Without it, a cordon is somebody else's. */
export const CORDONED_AT = 'deckhands.dev/cordoned-at';
/** The finalizer by which a NodeAction lifts its cordon. */
export const UNCORDON = 'deckhands.dev/uncordon';
/** Karpenter's finalizer, which holds a deleted Node until its machine has been terminated. */
export const TERMINATION = 'karpenter.sh/termination';

/** How many pods a status names. A kubelet runs 110 by default. */
export const MAX_BLOCKING_PODS = 250;

const action = z
  .enum(['Drain', 'Delete'])
  .describe(
    'Drain cordons the node and evicts its pods. Delete drains it, then deletes the Node for Karpenter to terminate its machine.',
  );

const spec = z.object({
  action,
  deleteEmptyDirData: z
    .boolean()
    .default(false)
    .describe('Also evicts pods that have an emptyDir volume, whose data is then lost.'),
  evictUnmanagedPods: z
    .boolean()
    .default(false)
    .describe('Also evicts pods that have no controller, which nothing will start again.'),
});

const blockingPod = z.object({
  namespace: z.string().describe("The pod's namespace."),
  name: z.string().describe("The pod's name."),
  reason: z.string().describe('Why it is still on the node.'),
});

/** A pod that keeps a drain from ending. */
export type BlockingPod = z.output<typeof blockingPod>;

// Cluster-scoped, or the right to create one in any namespace would be a right over every node.
const common = {
  group: 'deckhands.dev',
  version: 'v1alpha1',
  scope: 'Cluster',
  categories: ['deckhands'],
} as const;

/** Drains or deletes one node. */
export const NodeAction = defineKind({
  ...common,
  kind: 'NodeAction',
  description: 'Drains or deletes one node. A NodeHealthCheck makes it from a NodeActionTemplate.',
  spec: spec.extend({ action: immutable(action) }),
  status: z.object({
    conditions,
    blockingPods: z
      .array(blockingPod)
      .max(MAX_BLOCKING_PODS)
      .optional()
      .describe('The pods that the drain is waiting for, or was when it was stopped.'),
  }),
  columns: [
    { name: 'Action', jsonPath: '.spec.action' },
    conditionColumn('Succeeded'),
    conditionColumn('Succeeded', 'reason'),
    { ...conditionColumn('Succeeded', 'message'), priority: 1 },
  ],
});
export type NodeAction = ObjectOf<typeof NodeAction>;

/** What a check makes a NodeAction from. */
export const NodeActionTemplate = defineKind({
  ...common,
  kind: 'NodeActionTemplate',
  description:
    "A step for a NodeHealthCheck that needs no other remediator: a drain, or a Node's deletion.",
  spec: z.object({
    template: z
      .object({ spec: spec.describe('The spec of each NodeAction.') })
      .describe('What each NodeAction is made from.'),
  }),
  columns: [{ name: 'Action', jsonPath: '.spec.template.spec.action' }],
});

/** Whether something is, or refers to, a NodeActionTemplate. */
export function isNodeActionTemplate({
  apiVersion,
  kind,
}: {
  apiVersion: string;
  kind: string;
}): boolean {
  return kind === NodeActionTemplate.kind && apiVersion.startsWith(`${common.group}/`);
}
