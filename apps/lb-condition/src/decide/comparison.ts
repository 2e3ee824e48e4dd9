// Sets what AWS said beside what the AWSCluster expects, and decides what is worth recording.
import { mismatchOf } from '../observe/aws/mismatch.ts';
import type { Found } from '../observe/aws/model.ts';
import type { ExpectedBalancer } from '../observe/expected.ts';
import type { Poll } from '../observe/index.ts';
import type { SeenRecord } from '../observe/record.ts';
import { placeText } from './account.ts';

/** One expected load balancer, and what AWS has under its name. */
export interface Pair {
  readonly wanted: ExpectedBalancer;
  readonly found: Found | undefined;
  /** How the two differ. */
  readonly mismatch: string | undefined;
  /** Whether the record, the status or the endpoint says that it was ever made. */
  readonly hasExisted: boolean;
}

/** A poll of the right account and region, load balancer by load balancer. */
export interface Comparison extends Poll {
  /** `account 123456789012, region eu-west-1`. */
  readonly place: string;
  readonly pairs: readonly Pair[];
  /** The record as it should now be. */
  readonly record: SeenRecord | undefined;
}

export function compare(poll: Poll): Comparison {
  const { expected, description } = poll;
  const pairs = expected.balancers.map((wanted, index) => {
    const found = description.found[index];
    const mismatch = found && mismatchOf(found, { ...wanted, vpcId: expected.vpcId });
    const hasExisted =
      expected.record?.[wanted.role] || wanted.isReported || expected.endpoint.host;
    return { wanted, found, mismatch, hasExisted: Boolean(hasExisted) };
  });
  const place = placeText(description.account, expected.region);
  return { ...poll, place, pairs, record: nextRecord(poll, pairs) };
}

function nextRecord(
  { expected, description }: Poll,
  pairs: readonly Pair[],
): SeenRecord | undefined {
  const { record, region, cluster, isDeleting, isEks } = expected;
  const { account, hasEksCluster } = description;
  const next: SeenRecord = { account, region, cluster, ...record };
  for (const { wanted, found, mismatch } of pairs) {
    if (found && !mismatch) next[wanted.role] = { api: found.api, name: found.name };
    // It was a namesake, recorded before the AWSCluster said enough to tell.
    else if (found && !isDeleting) delete next[wanted.role];
  }
  // For EKS the place alone is recorded, and so it is for the type `disabled`, with nothing to see.
  const isPlaceAlone = pairs.length === 0 && (record || (isEks ? hasEksCluster : !isDeleting));
  return next.primary || next.secondary || isPlaceAlone ? next : undefined;
}
