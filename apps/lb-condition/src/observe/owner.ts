// The Cluster that owns an AWSCluster, and whether either is paused.
import { hasAnnotation, isNotInstalled, Unavailable } from '@deckhands/kit';
import type { Reads, SeenOf } from '@deckhands/kit';
import { clusterNameOf, PAUSED_ANNOTATION } from '@deckhands/kit/kinds';
import { Clusters, type AWSCluster } from '../api.ts';

/** The Cluster that an AWSCluster belongs to, if it exists. */
export function ownerOf(
  awsCluster: AWSCluster,
  reads: Reads,
): SeenOf<typeof Clusters> | Unavailable | undefined {
  const name = clusterNameOf(awsCluster);
  const cluster = name === undefined ? undefined : reads.attempt(() => reads.get(Clusters, name));
  return isNotInstalled(cluster) ? undefined : cluster;
}

/** Why an AWSCluster must be left alone, if it must. */
export function pauseOf(awsCluster: AWSCluster, reads: Reads): string | undefined {
  if (hasAnnotation(awsCluster, PAUSED_ANNOTATION)) return `It has ${PAUSED_ANNOTATION}`;
  const cluster = ownerOf(awsCluster, reads);
  // Silence would leave a True in place for ever. The run goes on, but only to say Unknown.
  if (cluster instanceof Unavailable) return undefined;
  return cluster?.isPaused ? 'Its Cluster is paused' : undefined;
}
