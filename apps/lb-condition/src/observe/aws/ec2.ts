// The describe calls of EC2. They use filters, since one unknown id would fail a call that named ids.
import * as ec2 from '@aws-sdk/client-ec2';
import type { Instance, NetworkInterface, SecurityGroup } from './model.ts';
import type { Requests } from './requests.ts';
import { tagsFrom } from './tags.ts';

/** Half the most that EC2 allows, since an instance takes several kilobytes. */
const MaxResults = 500;
/** An account may hide what AWS's own services manage, which blocks a VPC all the same. */
const IncludeManagedResources = true;
const UNTERMINATED = ['pending', 'running', 'shutting-down', 'stopping', 'stopped'];
/** `ELB NAME` for a classic load balancer, and such as `ELB net/NAME/ID` for any other. */
const OF_LOAD_BALANCER = /^ELB (?:([A-Za-z\d-]+)|[a-z]+\/([A-Za-z\d-]+)\/\w+)$/;

/** One round's requests to EC2. With no VPC, a list covers the region. */
export class Ec2 {
  readonly #requests: Requests;

  constructor(requests: Requests) {
    this.#requests = requests;
  }

  securityGroups(vpcId: string | undefined): Promise<SecurityGroup[]> {
    const Filters = filters({ 'vpc-id': vpcId && [vpcId] });
    return this.#requests.list('ec2:DescribeSecurityGroups', async (options, NextToken) => {
      const command = new ec2.DescribeSecurityGroupsCommand({ Filters, MaxResults, NextToken });
      const page = await this.#requests.caller.ec2.send(command, options);
      return [page.SecurityGroups?.map(fromSecurityGroup), page.NextToken];
    });
  }

  /** Those of this account's load balancers. A shared VPC shows other accounts' too. */
  loadBalancerInterfaces(vpcId: string | undefined): Promise<NetworkInterface[]> {
    const { caller } = this.#requests;
    const Filters = filters({ description: ['ELB *'], 'vpc-id': vpcId && [vpcId] });
    return this.#requests.list('ec2:DescribeNetworkInterfaces', async (options, NextToken) => {
      const input = { Filters, MaxResults, NextToken, IncludeManagedResources };
      const page = await caller.ec2.send(new ec2.DescribeNetworkInterfacesCommand(input), options);
      const own = page.NetworkInterfaces?.filter(
        ({ OwnerId = caller.account }) => OwnerId === caller.account,
      );
      return [own?.flatMap(fromInterface), page.NextToken];
    });
  }

  /** Those with the ids, or else all that have not been terminated. */
  instances(ids?: string[]): Promise<Instance[]> {
    const Filters = filters(ids ? { 'instance-id': ids } : { 'instance-state-name': UNTERMINATED });
    return this.#requests.list('ec2:DescribeInstances', async (options, NextToken) => {
      const input = { Filters, MaxResults, NextToken, IncludeManagedResources };
      const page = await this.#requests.caller.ec2.send(
        new ec2.DescribeInstancesCommand(input),
        options,
      );
      const found = page.Reservations?.flatMap(({ Instances = [] }) => Instances.map(fromInstance));
      return [found, page.NextToken];
    });
  }
}

function filters(wanted: Record<string, string[] | '' | undefined>): ec2.Filter[] | undefined {
  const given = Object.entries(wanted).flatMap(([Name, Values]) =>
    Values ? { Name, Values } : [],
  );
  return given.length > 0 ? given : undefined;
}

function fromSecurityGroup(described: ec2.SecurityGroup): SecurityGroup {
  const { GroupId: id = '', GroupName: name = '', VpcId: vpcId } = described;
  return { type: 'security group', id, name, vpcId, tags: tagsFrom(described.Tags) };
}

function fromInterface(described: ec2.NetworkInterface): NetworkInterface[] {
  const { NetworkInterfaceId: id = '', Description: name = '', VpcId: vpcId } = described;
  const [, classic, v2] = OF_LOAD_BALANCER.exec(name) ?? [];
  const balancer = classic ?? v2;
  if (!balancer) return [];
  const loadBalancer = { api: classic ? 'classic' : 'v2', name: balancer } as const;
  const securityGroups = described.Groups?.map(({ GroupId = '' }) => GroupId) ?? [];
  return [{ type: 'network interface', id, name, vpcId, loadBalancer, securityGroups }];
}

function fromInstance({ InstanceId: id = '', VpcId, Placement, Tags }: ec2.Instance): Instance {
  return { id, vpcId: VpcId, zone: Placement?.AvailabilityZone, tags: tagsFrom(Tags) };
}
