// The Cluster that owns an AWSCluster, and whether either is paused.
import { hasAnnotation, isNotInstalled, TerminalError, Unavailable } from '@deckhands/kit';
import type { Reads, SeenOf } from '@deckhands/kit';
import { clusterNameOf, PAUSED_ANNOTATION } from '@deckhands/kit/kinds';
import { Clusters, type AWSCluster } from '../api/kinds.ts';

/**
 * The Cluster that an AWSCluster belongs to, if it exists. One that cannot be read may be paused, so
 * the run ends: the kit then leaves the finalizer as it is, and lets no True stand.
 */
export function ownerOf(awsCluster: AWSCluster, reads: Reads): SeenOf<typeof Clusters> | undefined {
  const name = clusterNameOf(awsCluster);
  const cluster = name === undefined ? undefined : reads.attempt(() => reads.get(Clusters, name));
  if (!(cluster instanceof Unavailable)) return cluster;
  if (isNotInstalled(cluster)) return undefined;
  throw new TerminalError('ClusterUnreadable', cluster.message);
}

/** Why an AWSCluster must be left alone, if it must. */
export function pauseOf(awsCluster: AWSCluster, reads: Reads): string | undefined {
  if (hasAnnotation(awsCluster, PAUSED_ANNOTATION)) return `It has ${PAUSED_ANNOTATION}`;
  return ownerOf(awsCluster, reads)?.isPaused ? 'Its Cluster is paused' : undefined;
}
