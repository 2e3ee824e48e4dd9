import { DescribeClusterCommand, ListClustersCommand } from '@aws-sdk/client-eks';
import { unlessGone } from './calls.ts';
import { mismatchOf } from './mismatch.ts';
import { unusable, type Requests } from './requests.ts';

/** One round's requests to EKS. */
export class Eks {
  readonly #requests: Requests;
  #names: Promise<string[]> | undefined;

  constructor(requests: Requests) {
    this.#requests = requests;
  }

  /** Whether an EKS cluster of a name exists, in whatever state, and is in the VPC if one is given. */
  async hasCluster(name: string, vpcId: string | undefined): Promise<boolean> {
    if (!(await (this.#names ??= this.#list())).includes(name)) return false;
    const described = await unlessGone(
      this.#requests.send('eks:DescribeCluster', (options) =>
        this.#requests.caller.eks.send(new DescribeClusterCommand({ name }), options),
      ),
    );
    if (!described) return false;
    if (!described.cluster) throw unusable('eks:DescribeCluster was answered without a cluster');
    return !mismatchOf({ vpcId: described.cluster.resourcesVpcConfig?.vpcId }, { vpcId });
  }

  /** Its pages of 100 are the largest that EKS has. */
  #list(): Promise<string[]> {
    return this.#requests.list('eks:ListClusters', async (options, nextToken) => {
      const page = await this.#requests.caller.eks.send(
        new ListClustersCommand({ nextToken }),
        options,
      );
      return [page.clusters, page.nextToken];
    });
  }
}
