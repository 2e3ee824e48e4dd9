import { hasFinalizer, isTerminating } from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import { conditionOn, FINALIZER } from '../api/kinds.ts';
import type { Problem } from '../api/reasons.ts';
import type { Observed, Poll } from '../observe/index.ts';
import type { SeenRecord } from '../observe/record.ts';
import { accountMismatch } from './account.ts';
import { compare } from './comparison.ts';
import type { ConditionToSet } from './condition.ts';
import { judgeFinalizer, type FinalizerAction } from './finalizer.ts';
import { outageConditions, type Outage } from './grace.ts';
import { judgeHealth, type Health } from './health.ts';
import { judgeTeardown, saysGone, teardownConditions, type Teardown } from './teardown.ts';

/** The flags that say how long to wait for AWS, in milliseconds. */
export type Waits = Readonly<Record<'grace-period' | 'finalizer-deadline', number>>;

/** What one run should do. */
export interface Decision {
  /** One that is left out stays as it is. */
  readonly conditions: readonly ConditionToSet[];
  /** Present if the record must change. */
  readonly record?: { readonly next: SeenRecord | undefined } | undefined;
  /** Present while our finalizer holds a deleted AWSCluster. */
  readonly finalizer?: FinalizerAction | undefined;
  /** The poll on which it newly reports something as gone, or removes the finalizer. */
  readonly restsOn?: Poll | undefined;
  readonly targets?: Health['targets'];
  /** Why a live EKS cluster cannot be put on record. It has no condition to say so. */
  readonly blindSpots?: readonly string[];
  readonly teardown?: Teardown;
  readonly outage?: Outage;
}

const OVERDUE: Problem = {
  reason: 'Timeout',
  message: "AWS's latest answer is too old to confirm a deletion",
};

export function decide(observed: Observed, now: Date, waits: Waits): Decision {
  const { awsCluster, poll, failingForMs } = observed;
  const isHeld = isTerminating(awsCluster) && hasFinalizer(awsCluster, FINALIZER);
  const finalizerIf = (isReleased: boolean): FinalizerAction | undefined =>
    isHeld ? judgeFinalizer(awsCluster, isReleased, waits['finalizer-deadline'], now) : undefined;
  const failed = (problem: Problem): Decision => {
    const outage = { problem, graceLeftMs: Math.max(waits['grace-period'] - failingForMs, 0) };
    const conditions = outageConditions(awsCluster, outage);
    return { conditions, finalizer: finalizerIf(false), outage };
  };

  if ('problem' in poll) return failed(poll.problem);
  const mismatch = accountMismatch(poll);
  if (mismatch) return failed(mismatch);

  const comparison = compare(poll);
  const next = comparison.record;
  const record = jsonEqual(next, poll.expected.record) ? undefined : { next };
  if (!isTerminating(awsCluster)) {
    if (poll.expected.isEks)
      return { conditions: [], record, blindSpots: poll.description.blindSpots };
    return { ...judgeHealth(awsCluster, comparison, now), record };
  }

  const teardown = judgeTeardown(comparison);
  const conditions = teardownConditions(awsCluster, teardown);
  const finalizer = finalizerIf(teardown.released.status === 'True');
  const isFinal =
    finalizer?.type === 'release' ||
    conditions.some((each) => saysGone(each) && !saysGone(conditionOn(awsCluster, each.type)));
  if (isFinal && poll.description.isOverdue) return failed(OVERDUE);
  return { conditions, record, finalizer, teardown, restsOn: isFinal ? poll : undefined };
}
