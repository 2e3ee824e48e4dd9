import type { Reads } from '@deckhands/kit';
import type { AWSCluster } from '../api/kinds.ts';
import type { Problem } from '../api/reasons.ts';
import type { AwsQuery, Description } from './aws/model.ts';
import type { Aws, Subscription } from './aws/sources.ts';
import { controlPlaneOf, UNDESCRIBED, type ControlPlane } from './control-plane.ts';
import { expectedBy, type Expected } from './expected.ts';
import { PollFailure } from './failure.ts';
import { accessFor } from './identity.ts';
import { hasCapaFinished, isExternallyManaged } from './management.ts';

/** An AWSCluster, and what AWS says of it or why it says nothing. */
export interface Observed {
  readonly awsCluster: AWSCluster;
  readonly poll: Poll | { readonly problem: Problem };
  /** For how long earlier runs have found polls failing. */
  readonly failingForMs: number;
}

/** What was expected in AWS, what was asked, and what came back. */
export interface Poll {
  readonly expected: Expected;
  readonly subscription: Subscription;
  readonly description: Description;
  readonly controlPlane: ControlPlane;
}

/** Every read is tracked, that of AWS's latest answer included. */
export function observe(
  awsCluster: AWSCluster,
  reads: Reads,
  aws: Aws,
  failingForMs = 0,
): Observed {
  try {
    return { awsCluster, poll: latestPoll(awsCluster, reads, aws), failingForMs };
  } catch (error) {
    if (!(error instanceof PollFailure)) throw error;
    return { awsCluster, poll: { problem: error.problem }, failingForMs };
  }
}

function latestPoll(awsCluster: AWSCluster, reads: Reads, aws: Aws): Observed['poll'] {
  const expected = expectedBy(awsCluster);
  const { namespace, cluster, vpcId, balancers, endpoint, record, isDeleting } = expected;
  const { uid, name } = awsCluster.metadata;
  // CAPA tags what it makes, but another manager need not.
  const ownsUntagged = isExternallyManaged(awsCluster);
  // What is on record must be seen to go, whatever the spec and status have come to say of it.
  const traits = balancers.map(({ role, scheme, dnsName }) =>
    record?.[role] ? {} : { scheme, dnsName },
  );
  const ownership = { cluster, vpcId, ownsUntagged, traits };
  const query: AwsQuery = {
    access: accessFor(reads, expected, aws.secretsNamespace),
    lookups: balancers.map(({ lookups }) => lookups),
    // It has no API load balancer to prove the account by.
    ...(expected.isEks && !record && { eks: { name: cluster, vpcId } }),
    ...(isDeleting ? { teardown: ownership } : { endpointPort: endpoint.port }),
  };
  // Opened together, the two sources share their first round.
  if (isDeleting)
    reads.read(aws.leftovers, { namespace, name, uid, account: record?.account, query });
  const subscription = { uid, query, hasCapaFinished: hasCapaFinished(awsCluster) };
  const answer = reads.read(aws.answers, subscription);
  if ('problem' in answer) return answer;
  const isJudged = !isDeleting && balancers.length > 0;
  const controlPlane = isJudged ? controlPlaneOf(awsCluster, reads) : UNDESCRIBED;
  return { expected, subscription, description: answer, controlPlane };
}
