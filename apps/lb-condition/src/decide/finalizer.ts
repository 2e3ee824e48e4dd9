// When the finalizer goes.
import { entry } from '@deckhands/kit';
import { ESCAPE_ANNOTATION, OPT_IN_LABEL, type AWSCluster } from '../api/kinds.ts';
import { hasCapaFinished, isExternallyManaged, isOptedIn } from '../observe/management.ts';

/** What to do with the finalizer, and why. To abandon is to remove it with no confirmed release. */
export type FinalizerAction =
  | { readonly type: 'release' | 'abandon'; readonly why: string }
  | { readonly type: 'wait'; readonly why: string; readonly until: number };

/** `isReleased` must come from the latest poll, not from a saved condition. */
export function judgeFinalizer(
  awsCluster: AWSCluster,
  isReleased: boolean,
  deadlineMs: number,
  now: Date,
): FinalizerAction {
  const { annotations, deletionTimestamp = '' } = awsCluster.metadata;
  // `Deleted` can be written only after CAPA's last step, and only while something holds the object.
  const isAlone = hasCapaFinished(awsCluster) || isExternallyManaged(awsCluster);
  if (isReleased && isAlone) return { type: 'release', why: 'AWS confirms that nothing is left' };

  const until = Date.parse(deletionTimestamp) + deadlineMs;
  const type = isReleased ? 'release' : 'abandon';
  if (entry(annotations, ESCAPE_ANNOTATION) === 'true') {
    return { type, why: `${ESCAPE_ANNOTATION} is set` };
  }
  if (!isOptedIn(awsCluster)) return { type, why: `the label ${OPT_IN_LABEL} was removed` };
  if (now.getTime() >= until) return { type, why: 'the deadline has passed' };
  const why = isReleased ? 'CAPA has not finished' : 'AWS has not confirmed that nothing is left';
  return { type: 'wait', why, until };
}
