// What should be behind the API load balancer. CAPA deregisters an instance that is not running, so
// AWS alone would show two of three stopped as one of one healthy.
import { isNotInstalled, Unavailable, type Reads, type SeenOf } from '@deckhands/kit';
import { CLUSTER_NAME_LABEL } from '@deckhands/kit/kinds';
import { ControlPlaneMachines, type AWSCluster } from '../api/kinds.ts';
import { PollFailure } from './failure.ts';
import { ownerOf } from './owner.ts';

export type Machine = SeenOf<typeof ControlPlaneMachines>;

/** What Cluster API says of a control plane. */
export interface ControlPlane {
  readonly isInitialized: boolean;
  readonly isRollingOut: boolean;
  readonly desiredReplicas: number | undefined;
  readonly machines: readonly Machine[];
}

/** That of an AWSCluster with no Cluster. */
export const UNDESCRIBED: ControlPlane = {
  isInitialized: false,
  isRollingOut: false,
  desiredReplicas: undefined,
  machines: [],
};

export function controlPlaneOf(awsCluster: AWSCluster, reads: Reads): ControlPlane {
  const owner = ownerOf(awsCluster, reads);
  if (!owner) return UNDESCRIBED;
  const { namespace, name } = owner.metadata;
  const selector = { matchLabels: { [CLUSTER_NAME_LABEL]: name } };
  const machines = reads.attempt(() => reads.list(ControlPlaneMachines, { namespace, selector }));
  if (!(machines instanceof Unavailable)) return { ...owner, machines };
  if (isNotInstalled(machines)) return { ...owner, machines: [] };
  throw new PollFailure('ClusterUnreadable', machines.message);
}
