// Who is in charge of an AWSCluster, and so what lb-condition may write on it.
import {
  entry,
  hasAnnotation,
  hasFinalizer,
  isTerminating,
  isNotInstalled,
  Unavailable,
  type Frozen,
  type KubeObject,
  type Reads,
  type SeenOf,
} from '@deckhands/kit';
import { clusterNameOf, MANAGED_BY_ANNOTATION, PAUSED_ANNOTATION } from '@deckhands/kit/kinds';
import { CAPA_FINALIZER, Clusters, FINALIZER, OPT_IN_LABEL } from './api.ts';

type Subject = Frozen<KubeObject>;

/** Whether the user has asked for the finalizer. */
export function isOptedIn({ metadata }: Subject): boolean {
  return entry(metadata.labels, OPT_IN_LABEL) === 'true';
}

/** Whether CAPA ignores the AWSCluster. */
export function isExternallyManaged(awsCluster: Subject): boolean {
  return hasAnnotation(awsCluster, MANAGED_BY_ANNOTATION);
}

/** Whether CAPA is done with it for good. On a live object, a missing finalizer proves nothing. */
export function hasCapaFinished(awsCluster: Subject): boolean {
  return isTerminating(awsCluster) && !hasFinalizer(awsCluster, CAPA_FINALIZER);
}

/** Whether `LoadBalancerReady` is ours for its whole life. After the label goes, we owe a last word. */
export function ownsReady(awsCluster: Subject): boolean {
  return (
    isExternallyManaged(awsCluster) &&
    (isOptedIn(awsCluster) || hasFinalizer(awsCluster, FINALIZER))
  );
}

/** The Cluster that an AWSCluster belongs to, if it exists. */
export function clusterOf(
  awsCluster: Subject,
  reads: Reads,
): SeenOf<typeof Clusters> | Unavailable | undefined {
  const name = clusterNameOf(awsCluster);
  const cluster = name === undefined ? undefined : reads.attempt(() => reads.get(Clusters, name));
  return isNotInstalled(cluster) ? undefined : cluster;
}

/** Why an AWSCluster must be left alone, if it must. */
export function pauseOf(awsCluster: Subject, reads: Reads): string | undefined {
  if (hasAnnotation(awsCluster, PAUSED_ANNOTATION)) return `It has ${PAUSED_ANNOTATION}`;
  const cluster = clusterOf(awsCluster, reads);
  // Silence would leave a True standing for ever. The run goes on, but only to say Unknown.
  if (cluster instanceof Unavailable) return undefined;
  return cluster?.isPaused ? 'Its Cluster is paused' : undefined;
}
