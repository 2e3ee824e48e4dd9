// Who manages an AWSCluster, and so what lb-condition may write on it.
import { entry, hasAnnotation, hasFinalizer, isTerminating } from '@deckhands/kit';
import { MANAGED_BY_ANNOTATION } from '@deckhands/kit/kinds';
import {
  CAPA_EKS_FINALIZER,
  CAPA_FINALIZER,
  FINALIZER,
  isEks,
  OPT_IN_LABEL,
  type AWSCluster,
} from '../api/kinds.ts';

/** Whether the user has asked for the finalizer. */
export function isOptedIn({ metadata }: AWSCluster): boolean {
  return entry(metadata.labels, OPT_IN_LABEL) === 'true';
}

/** Whether CAPA ignores the AWSCluster. */
export function isExternallyManaged(awsCluster: AWSCluster): boolean {
  return !isEks(awsCluster) && hasAnnotation(awsCluster, MANAGED_BY_ANNOTATION);
}

/** Whether CAPA is done with it for good. On a live object, a missing finalizer proves nothing. */
export function hasCapaFinished(awsCluster: AWSCluster): boolean {
  const finalizer = isEks(awsCluster) ? CAPA_EKS_FINALIZER : CAPA_FINALIZER;
  return isTerminating(awsCluster) && !hasFinalizer(awsCluster, finalizer);
}

/** Whether all that remains in AWS has been leaked by CAPA. */
export function isLeftByCapa(awsCluster: AWSCluster): boolean {
  return hasCapaFinished(awsCluster) && !isExternallyManaged(awsCluster);
}

/** Whether `LoadBalancerReady` is ours for its whole life. After the label goes, we owe a last word. */
export function ownsReady(awsCluster: AWSCluster): boolean {
  return (
    isExternallyManaged(awsCluster) &&
    (isOptedIn(awsCluster) || hasFinalizer(awsCluster, FINALIZER))
  );
}
