// Makes and deletes load balancers in moto, as CAPA and the cloud provider would in AWS.
import type { Moto } from './moto.ts';
import { paramsOf, postQuery, textOf } from './query.ts';

/** How to make a load balancer or target group. Each takes the options that apply to it. */
export interface AwsResourceOptions {
  readonly tags?: Readonly<Record<string, string>>;
  /** Default: `internet-facing`. */
  readonly scheme?: 'internal' | 'internet-facing';
  /** Default: `network`. */
  readonly type?: 'network' | 'application';
  /** Default: 6443. */
  readonly port?: number;
}

/** A classic load balancer or a target group. A registered target is healthy at once. */
export interface AwsPool {
  register(): Promise<unknown>;
  deregister(): Promise<unknown>;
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
  const api =
    (service: string, Version: string): Send =>
    async (Action, input) => {
      const headers = {
        authorization: `AWS4-HMAC-SHA256 Credential=testing/20200101/${region}/${service}/aws4_request`,
        'x-moto-account-id': account,
      };
      const params = new URLSearchParams(paramsOf({ Action, Version, ...input }));
      const { status, body } = await postQuery(endpoint, headers, params);
      if (status !== 200) throw new Error(`moto refused ${Action}: ${body}`);
      return body;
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
  const instances = onFirstUse(async () => {
    const launched = await ec2('RunInstances', {
      ImageId: 'ami-12c6146b',
      MinCount: 1,
      MaxCount: 1,
    });
    return [{ InstanceId: textOf(launched, 'instanceId') }];
  });

  async function targetGroup(
    Name: string,
    options?: AwsResourceOptions,
  ): Promise<AwsPool & { readonly arn: string }> {
    const { VpcId } = await network();
    const { Port, Tags } = inputOf(options);
    const input = { Name, Protocol: 'TCP', Port, TargetType: 'ip', VpcId, Tags };
    const TargetGroupArn = textOf(await elbv2('CreateTargetGroup', input), 'TargetGroupArn');
    const targets = { TargetGroupArn, Targets: [{ Id: '10.0.0.10' }] };
    return {
      arn: TargetGroupArn,
      register: () => elbv2('RegisterTargets', targets),
      deregister: () => elbv2('DeregisterTargets', targets),
      remove: () => elbv2('DeleteTargetGroup', { TargetGroupArn }),
    };
  }

  return {
    targetGroup,

    async classic(LoadBalancerName, options) {
      const { Subnets } = await network();
      const { Port, Scheme, Tags } = inputOf(options);
      const Listeners = [{ Protocol: 'TCP', LoadBalancerPort: Port, InstancePort: Port }];
      await elb('CreateLoadBalancer', { LoadBalancerName, Subnets, Scheme, Listeners, Tags });
      const change = async (action: string): Promise<string> =>
        elb(action, { LoadBalancerName, Instances: await instances() });
      return {
        register: () => change('RegisterInstancesWithLoadBalancer'),
        deregister: () => change('DeregisterInstancesFromLoadBalancer'),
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

function onFirstUse<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}
