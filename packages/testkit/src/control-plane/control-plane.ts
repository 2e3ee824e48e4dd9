import { createAuthority } from '../certificates.ts';
import { openCluster, type Cluster } from '../cluster/cluster.ts';
import type { CrdSource } from '../cluster/crds.ts';
import { writeKubeconfig } from '../cluster/kubeconfig.ts';
import { serveControls } from '../cluster/remote-control.ts';
import type { TestProcess } from '../process/process.ts';
import { tempFolder } from '../process/temp-folder.ts';
import { startApiServer } from './api-server.ts';
import { startControllerManager } from './controller-manager.ts';
import { startEtcd } from './etcd.ts';

/** What a control plane starts with. */
export interface ControlPlaneOptions {
  /** Manifests, YAML text, files or folders. Default: none. */
  crds?: readonly CrdSource[];
  /** Runs garbage collection, namespace deletion and role aggregation. Default: false. */
  controllerManager?: boolean;
  /** More flags for kube-apiserver, without their dashes. Default: none. */
  apiServerFlags?: Readonly<Record<string, string>>;
}

/** A cluster that this process started, with an administrator's kubeconfig. */
export interface ControlPlane extends Cluster {
  /** Where its etcd takes requests. */
  readonly etcdUrl: string;
  /** Ends its processes and deletes its files. Safe to call twice. */
  stop(): Promise<void>;
}

/**
 * Starts etcd and kube-apiserver on free loopback ports. Nothing is left behind, even if this
 * process is killed.
 */
export async function startControlPlane({
  crds = [],
  controllerManager = false,
  apiServerFlags = {},
}: ControlPlaneOptions = {}): Promise<ControlPlane> {
  const folder = tempFolder();
  const cleanUps: (() => unknown)[] = [() => folder.remove()];
  let stopping: Promise<void> | undefined;
  const cleanUp = async (): Promise<void> => {
    for (const step of cleanUps.toReversed()) await step();
  };

  try {
    const etcd = await startEtcd(folder.path);
    cleanUps.push(() => etcd.stop());

    const authority = await createAuthority();
    const apiServer = await startApiServer(folder.path, etcd.url, authority, apiServerFlags);
    cleanUps.push(() => apiServer.stop());

    let manager: TestProcess | undefined;
    cleanUps.push(() => manager?.stop('SIGKILL'));

    const controls = await serveControls({
      restartApiServer: () => apiServer.restart(),
      compact: () => apiServer.restart(() => etcd.compact()),
      snapshotEtcd: () => etcd.snapshot(),
      async restoreEtcd(snapshot) {
        etcd.requireSnapshot(snapshot);
        // Its caches would never notice that the versions have gone back.
        await manager?.stop('SIGKILL');
        await apiServer.restart(() => etcd.restore(snapshot));
        manager &&= await startControllerManager(cluster);
      },
      issueCertificate: (request) => authority.issueForClient(request),
    });
    cleanUps.push(() => controls.close());

    const access = { ...apiServer.admin, remoteControl: controls.url };
    const cluster = openCluster(writeKubeconfig(folder.path, access), () => folder.path);
    await cluster.installCrds(crds);

    // After the CRDs, because the garbage collector looks for new kinds only every 30 s.
    if (controllerManager) manager = await startControllerManager(cluster);
    return { ...cluster, etcdUrl: etcd.url, stop: () => (stopping ??= cleanUp()) };
  } catch (error) {
    await cleanUp();
    throw error;
  }
}
