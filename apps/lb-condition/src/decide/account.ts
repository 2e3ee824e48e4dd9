// A wrong account or region answers not-found too, so its answer must count for nothing.
import { RECORD_ANNOTATION } from '../api/kinds.ts';
import type { Problem } from '../api/reasons.ts';
import type { Poll } from '../observe/index.ts';

/** How messages name an account and region. */
export function placeText(account: string, region: string): string {
  return `account ${account}, region ${region}`;
}

/** Says so, if the answer is from elsewhere than the load balancers are known to be. */
export function accountMismatch({ expected, description }: Poll): Problem | undefined {
  const { record, region, balancers } = expected;
  const place = placeText(description.account, region);
  const but = (claim: string): Problem => ({
    reason: 'AccountMismatch',
    message: `The identity reaches ${place}, but ${claim}`,
  });
  const seenAt = record && placeText(record.account, record.region);
  if (seenAt && seenAt !== place) return but(`${RECORD_ANNOTATION} names ${seenAt}`);
  const foreign = balancers.find(({ account }) => account && account !== description.account);
  return foreign && but(`the ARN of ${foreign.name} names account ${foreign.account}`);
}
