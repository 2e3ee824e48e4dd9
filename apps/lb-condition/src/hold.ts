// When the finalizer lets go.
import { entry, type Frozen, type KubeObject } from '@deckhands/kit';
import { ESCAPE_ANNOTATION, OPT_IN_LABEL } from './api.ts';
import { hasCapaFinished, isExternallyManaged, isOptedIn } from './standing.ts';

/** What to do with the finalizer, and why. */
type Hold =
  | { readonly action: 'release' | 'abandon'; readonly why: string }
  | { readonly action: 'wait'; readonly why: string; readonly until: number };

/** `isReleased` must come from the present look, not from a saved condition. */
export function judgeHold(
  awsCluster: Frozen<KubeObject>,
  isReleased: boolean,
  deadlineMs: number,
  now: Date,
): Hold {
  const { annotations, deletionTimestamp = '' } = awsCluster.metadata;
  // `Deleted` can be written only after CAPA's last step, and only while something holds the object.
  const isAlone = hasCapaFinished(awsCluster) || isExternallyManaged(awsCluster);
  if (isReleased && isAlone) return { action: 'release', why: 'AWS confirms that nothing is left' };

  const until = Date.parse(deletionTimestamp) + deadlineMs;
  const action = isReleased ? 'release' : 'abandon';
  if (entry(annotations, ESCAPE_ANNOTATION) === 'true') {
    return { action, why: `${ESCAPE_ANNOTATION} is set` };
  }
  if (!isOptedIn(awsCluster)) return { action, why: `the label ${OPT_IN_LABEL} was removed` };
  if (now.getTime() >= until) return { action, why: 'the deadline has passed' };
  const why = isReleased ? 'CAPA has not finished' : 'AWS has not confirmed that nothing is left';
  return { action: 'wait', why, until };
}
