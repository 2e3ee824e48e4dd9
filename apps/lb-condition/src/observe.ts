import { Unavailable, type Reads } from '@deckhands/kit';
import type { AWSCluster } from './api.ts';
import type { Question } from './aws/model.ts';
import type { Aws } from './aws/sources.ts';
import { weigh, type Evidence } from './evidence.ts';
import { expectationOf } from './expectation.ts';
import { accessFor } from './identity.ts';
import { clusterOf, hasCapaFinished, isExternallyManaged } from './standing.ts';
import { Doubt, type Verdict } from './verdict.ts';

/** What is known of an AWSCluster's load balancers, or why nothing is. Every read is tracked. */
export function observe(
  awsCluster: AWSCluster,
  reads: Reads,
  aws: Aws,
  secretsNamespace: string | undefined,
): (Evidence & { readonly isInitialized: boolean }) | { readonly doubt: Verdict } {
  try {
    const owner = clusterOf(awsCluster, reads);
    if (owner instanceof Unavailable) throw new Doubt('ClusterUnreadable', owner.message);
    const expectation = expectationOf(awsCluster);
    const { namespace, cluster, vpcId, balancers, endpoint, record, isDeleting } = expectation;
    const { uid, name } = awsCluster.metadata;
    // CAPA tags what it makes, but another manager need not.
    const ownership = { cluster, vpcId, ownsUntagged: isExternallyManaged(awsCluster) };
    const question: Question = {
      access: accessFor(reads, expectation, secretsNamespace),
      clues: balancers.map(({ clues }) => clues),
      ...(isDeleting ? { teardown: ownership } : { endpointPort: endpoint.port }),
    };
    if (isDeleting)
      reads.read(aws.aftermath, { namespace, name, uid, account: record?.account, question });
    const inquiry = { uid, question, hasCapaFinished: hasCapaFinished(awsCluster) };
    const answer = reads.read(aws.answers, inquiry);
    if ('doubt' in answer) return answer;
    return { ...weigh(expectation, answer), isInitialized: owner?.isInitialized ?? false };
  } catch (error) {
    if (error instanceof Doubt) return { doubt: error.verdict };
    throw error;
  }
}
