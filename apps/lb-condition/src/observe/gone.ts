// Without our finalizer, an AWSCluster goes before the poll that would find what it has left.
import { hasAnnotation, hasFinalizer, timestamp, type Reads } from '@deckhands/kit';
import { DELETE_FOR_MOVE_ANNOTATION } from '@deckhands/kit/kinds';
import { conditionOn, FINALIZER, RELEASED, type AWSCluster } from '../api/kinds.ts';
import { pauseOf } from './owner.ts';

/** Whether an AWSCluster that has gone may have left something that nobody was told of. */
export function needsLastPoll(last: AWSCluster, reads: Reads): boolean {
  const isReleased = conditionOn(last, RELEASED)?.status === 'True';
  // A moved cluster's load balancers are meant to stay.
  const isMoved =
    hasAnnotation(last, DELETE_FOR_MOVE_ANNOTATION) || pauseOf(last, reads) !== undefined;
  return !isReleased && !isMoved && !hasFinalizer(last, FINALIZER);
}

/** Its last state, as at the very end of a deletion. */
export function asGone(last: AWSCluster, now: Date): AWSCluster {
  const metadata = { deletionTimestamp: timestamp(now), ...last.metadata, finalizers: [] };
  return { ...last, metadata };
}
