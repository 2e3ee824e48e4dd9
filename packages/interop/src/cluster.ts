import { startControlPlane, type Cluster, type ControlPlaneOptions } from '@deckhands/testkit';
import { defer } from './lifetime.ts';
import { User } from './user.ts';

/** A control plane, and its administrator. */
export interface Stage {
  readonly cluster: Cluster;
  readonly user: User;
}

/** Starts a control plane with a garbage collector, until the scenario's file ends. */
export async function startCluster(options: ControlPlaneOptions = {}): Promise<Stage> {
  const cluster = await startControlPlane({ controllerManager: true, ...options });
  defer(() => cluster.stop());
  return { cluster, user: new User(cluster) };
}
