// Makes and deletes load balancers and their surroundings in moto, as CAPA and the cloud provider would in AWS.
import type { Reply } from '../cluster/request.ts';
import type { Moto } from './moto.ts';
import { paramsOf, postQuery, send, textOf } from './query.ts';

/** How to make a resource. Each takes the options that apply to it. */
export interface AwsResourceOptions {
  readonly tags?: Readonly<Record<string, string>>;
  /** Default: `internet-facing`. */
  readonly scheme?: 'internal' | 'internet-facing';
  /** Default: `network`. */
  readonly type?: 'network' | 'application';
  /** Default: 6443. */
  readonly port?: number;
  /** The ids of a classic load balancer's or a network interface's security groups. */
  readonly securityGroups?: readonly string[];
}

/** A security group, a network interface, an instance or an EKS cluster. */
export interface AwsResource {
  readonly id: string;
  remove(): Promise<unknown>;
}

/** An EC2 instance. To remove it is to terminate it. */
export interface AwsInstance extends AwsResource {
  readonly zone: string;
  stop(): Promise<unknown>;
  start(): Promise<unknown>;
}

/** A classic load balancer or a target group. A registered target is healthy at once. */
export interface AwsPool {
  register(instance?: AwsInstance): Promise<unknown>;
  deregister(instance?: AwsInstance): Promise<unknown>;
  remove(): Promise<unknown>;
}

/** An NLB or ALB. */
export interface AwsBalancer {
  readonly dnsName: string;
  /** Makes a target group, and a listener that forwards to it. */
  listen(name: string, options?: AwsResourceOptions): Promise<AwsPool>;
  remove(): Promise<unknown>;
}

/** One region of one emulated account. All that is made there shares one VPC. */
export interface AwsRegion {
  classic(name: string, options?: AwsResourceOptions): Promise<AwsPool>;
  v2(name: string, options?: AwsResourceOptions): Promise<AwsBalancer>;
  targetGroup(name: string, options?: AwsResourceOptions): Promise<AwsPool>;
  securityGroup(name: string, options?: AwsResourceOptions): Promise<AwsResource>;
  /** moto makes none for a load balancer. AWS describes those as `ELB NAME` or `ELB net/NAME/ID`. */
  networkInterface(description: string, options?: AwsResourceOptions): Promise<AwsResource>;
  instance(options?: AwsResourceOptions): Promise<AwsInstance>;
  eksCluster(name: string): Promise<AwsResource>;
  vpcId(): Promise<string>;
}

/** The account that moto's dummy keys belong to. */
export const MOTO_ACCOUNT = '123456789012';

type Send = (action: string, input: object) => Promise<string>;

/** A region of moto, in an account that a role's ARN can name. */
export function awsRegion(
  { endpoint }: Pick<Moto, 'endpoint'>,
  region: string,
  account: string = MOTO_ACCOUNT,
): AwsRegion {
  const headersFor = (service: string): Record<string, string> => ({
    authorization: `AWS4-HMAC-SHA256 Credential=testing/20200101/${region}/${service}/aws4_request`,
    'x-moto-account-id': account,
  });
  const api =
    (service: string, Version: string): Send =>
    async (Action, input) => {
      // EC2 numbers the items of a list without the word.
      const params = paramsOf({ Action, Version, ...input }).map(
        ([key, value]): [string, string] => [
          service === 'ec2' ? key.replaceAll('.member.', '.') : key,
          value,
        ],
      );
      return bodyOf(
        await postQuery(endpoint, headersFor(service), new URLSearchParams(params)),
        Action,
      );
    };
  const ec2 = api('ec2', '2016-11-15');
  const elb = api('elasticloadbalancing', '2012-06-01');
  const elbv2 = api('elasticloadbalancing', '2015-12-01');

  const network = onFirstUse(async () => {
    const CidrBlock = '10.0.0.0/20';
    const VpcId = textOf(await ec2('CreateVpc', { CidrBlock }), 'vpcId');
    const subnet = await ec2('CreateSubnet', { VpcId, CidrBlock });
    return { VpcId, Subnets: [textOf(subnet, 'subnetId')] };
  });
  const anyInstance = onFirstUse(() => instance());

  async function instance(options?: AwsResourceOptions): Promise<AwsInstance> {
    const launched = await ec2('RunInstances', {
      ImageId: 'ami-12c6146b',
      MinCount: 1,
      MaxCount: 1,
      SubnetId: (await network()).Subnets[0],
      ...ec2Tags('instance', options),
    });
    const id = textOf(launched, 'instanceId');
    const change = (action: string) => () => ec2(action, { InstanceId: [id] });
    return {
      id,
      zone: textOf(launched, 'availabilityZone'),
      stop: change('StopInstances'),
      start: change('StartInstances'),
      remove: change('TerminateInstances'),
    };
  }

  async function targetGroup(
    Name: string,
    options?: AwsResourceOptions,
  ): Promise<AwsPool & { readonly arn: string }> {
    const { VpcId } = await network();
    const { Port, Tags } = inputOf(options);
    const input = { Name, Protocol: 'TCP', Port, TargetType: 'ip', VpcId, Tags };
    const TargetGroupArn = textOf(await elbv2('CreateTargetGroup', input), 'TargetGroupArn');
    const change = (action: string) => (target?: AwsInstance) =>
      elbv2(action, { TargetGroupArn, Targets: [{ Id: target?.id ?? '10.0.0.10' }] });
    return {
      arn: TargetGroupArn,
      register: change('RegisterTargets'),
      deregister: change('DeregisterTargets'),
      remove: () => elbv2('DeleteTargetGroup', { TargetGroupArn }),
    };
  }

  return {
    targetGroup,
    instance,
    vpcId: async () => (await network()).VpcId,

    async securityGroup(GroupName, options) {
      const { VpcId } = await network();
      const input = { GroupName, GroupDescription: GroupName, VpcId };
      const made = await ec2('CreateSecurityGroup', {
        ...input,
        ...ec2Tags('security-group', options),
      });
      const id = textOf(made, 'groupId');
      return { id, remove: () => ec2('DeleteSecurityGroup', { GroupId: id }) };
    },

    async networkInterface(Description, options) {
      const [SubnetId] = (await network()).Subnets;
      const input = { Description, SubnetId, SecurityGroupId: options?.securityGroups };
      const id = textOf(await ec2('CreateNetworkInterface', input), 'networkInterfaceId');
      return { id, remove: () => ec2('DeleteNetworkInterface', { NetworkInterfaceId: id }) };
    },

    async eksCluster(name) {
      const { VpcId: vpcId, Subnets: subnetIds } = await network();
      const headers = { ...headersFor('eks'), 'content-type': 'application/json' };
      const eks = async (method: string, path: string, body: string | null): Promise<string> =>
        bodyOf(await send(`${endpoint}/clusters${path}`, { method, headers, body }), method);
      // AWS works the VPC out from the subnets, and moto repeats what it is given.
      const input = {
        name,
        roleArn: `arn:aws:iam::${account}:role/eks`,
        resourcesVpcConfig: { subnetIds, vpcId },
      };
      await eks('POST', '', JSON.stringify(input));
      return { id: name, remove: () => eks('DELETE', `/${name}`, null) };
    },

    async classic(LoadBalancerName, options) {
      const { Subnets } = await network();
      const { Port, Scheme, Tags } = inputOf(options);
      const Listeners = [{ Protocol: 'TCP', LoadBalancerPort: Port, InstancePort: Port }];
      const SecurityGroups = options?.securityGroups;
      await elb('CreateLoadBalancer', {
        LoadBalancerName,
        Subnets,
        Scheme,
        Listeners,
        Tags,
        SecurityGroups,
      });
      const change = (action: string) => async (target?: AwsInstance) =>
        elb(action, {
          LoadBalancerName,
          Instances: [{ InstanceId: (target ?? (await anyInstance())).id }],
        });
      return {
        register: change('RegisterInstancesWithLoadBalancer'),
        deregister: change('DeregisterInstancesFromLoadBalancer'),
        remove: () => elb('DeleteLoadBalancer', { LoadBalancerName }),
      };
    },

    async v2(Name, options) {
      const { Subnets } = await network();
      const { Type, Scheme, Tags } = inputOf(options);
      const created = await elbv2('CreateLoadBalancer', { Name, Type, Scheme, Subnets, Tags });
      const LoadBalancerArn = textOf(created, 'LoadBalancerArn');
      return {
        dnsName: textOf(created, 'DNSName'),
        async listen(name, groupOptions) {
          const group = await targetGroup(name, groupOptions);
          await elbv2('CreateListener', {
            LoadBalancerArn,
            Protocol: Type === 'application' ? 'HTTP' : 'TCP',
            Port: inputOf(groupOptions).Port,
            DefaultActions: [{ Type: 'forward', TargetGroupArn: group.arn }],
          });
          return group;
        },
        remove: () => elbv2('DeleteLoadBalancer', { LoadBalancerArn }),
      };
    },
  };
}

function inputOf({
  tags = {},
  scheme = 'internet-facing',
  type = 'network',
  port = 6443,
}: AwsResourceOptions = {}): Record<'Tags' | 'Scheme' | 'Type' | 'Port', unknown> {
  const Tags = Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
  return { Tags, Scheme: scheme, Type: type, Port: port };
}

function ec2Tags(ResourceType: string, options?: AwsResourceOptions): object {
  return options?.tags ? { TagSpecification: [{ ResourceType, Tag: inputOf(options).Tags }] } : {};
}

function bodyOf({ status, body }: Reply, action: string): string {
  if (status !== 200) throw new Error(`moto refused ${action}: ${body}`);
  return body;
}

function onFirstUse<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}
