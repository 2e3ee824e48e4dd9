// Cluster API Provider AWS (CAPA), with moto for AWS.
import { startAwsProxy, startMoto, type AwsProxy, type Moto } from '@deckhands/testkit';
import * as z from 'zod';
import type { Stage } from '../cluster.ts';
import { defer } from '../lifetime.ts';
import { KubeObject } from '../objects.ts';
import { startManagement, type Management } from './cluster-api.ts';
import { PAPER_CRDS, paperControlPlane } from './paper-provider.ts';

const CAPI = 'cluster.x-k8s.io/v1beta2';
const CAPA = 'infrastructure.cluster.x-k8s.io/v1beta2';

/** The region of every cluster. */
export const REGION = 'eu-west-1';

/** A management cluster with CAPA. */
export interface AwsManagement extends Management {
  readonly moto: Moto;
}

/** How a cluster differs from the default, which has a classic load balancer and no Machines. */
export interface AwsClusterOptions {
  readonly metadata?: object;
  readonly spec?: object;
  /** A control-plane Machine for each, such as `a`. */
  readonly zones?: readonly string[];
}

/** A Cluster in a namespace of its own. */
export interface AwsWorkload {
  readonly cluster: KubeObject;
  readonly awsCluster: KubeObject;
  /** Creates the control-plane Machines, and gives their AWSMachines. */
  readonly boot: () => Promise<KubeObject[]>;
}

/** Starts moto, Cluster API and CAPA. */
export async function startAwsManagement(): Promise<AwsManagement> {
  const moto = await startMoto();
  defer(() => moto.stop());
  const { endpoint } = await mendMoto(moto);
  const capa = {
    project: 'cluster-api-provider-aws',
    manifests: 'infrastructure-components.yaml',
    // With EKS, CAPA would call the address that moto makes up for the cluster.
    args: ['--feature-gates=EKS=false'],
    env: {
      ...moto.env,
      AWS_ENDPOINT_URL_EC2: endpoint,
      AWS_ENDPOINT_URL_ELASTIC_LOAD_BALANCING_V2: endpoint,
    },
  };
  return { ...(await startManagement({ providers: [capa], crds: PAPER_CRDS })), moto };
}

/** A proxy that answers as AWS does, where moto's own answer would stop CAPA. */
async function mendMoto(moto: Moto): Promise<AwsProxy> {
  const proxy = await startAwsProxy(moto);
  defer(() => proxy.stop());
  // moto fails on some firewall rules, and enforces none.
  proxy.intercept(
    ({ action }) => action.endsWith('SecurityGroupIngress'),
    () => ({ status: 200, body: '<Response><return>true</return></Response>' }),
  );
  // moto takes a load balancer with no target group for an error.
  proxy.intercept(
    ({ action, params }) =>
      action.endsWith('DescribeTargetGroups') && params.has('LoadBalancerArn'),
    async (_, forward) => {
      const reply = await forward();
      const body = '<Response><DescribeTargetGroupsResult/></Response>';
      return reply.body.includes('TargetGroupNotFound') ? { status: 200, body } : reply;
    },
  );
  return proxy;
}

/** Calls moto's EC2 API, and gives the XML of the answer. */
export async function ec2(
  { endpoint }: Moto,
  Action: string,
  input: Record<string, string> = {},
): Promise<string> {
  const authorization = `AWS4-HMAC-SHA256 Credential=testing/20200101/${REGION}/ec2/aws4_request`;
  const body = new URLSearchParams({ Action, Version: '2016-11-15', ...input });
  const response = await fetch(endpoint, { method: 'POST', headers: { authorization }, body });
  const text = await response.text();
  if (!response.ok) throw new Error(`moto refused ${Action}: ${text}`);
  return text;
}

/** Applies a Cluster and its AWSCluster, and leaves the rest to CAPA. */
export async function createAwsCluster(
  { cluster: server, user }: Stage,
  name: string,
  { metadata, spec, zones = [] }: AwsClusterOptions = {},
): Promise<AwsWorkload> {
  const namespace = await server.createNamespace();
  const network = { vpc: { availabilityZoneUsageLimit: Math.max(zones.length, 1) } };
  const infrastructure = {
    apiVersion: CAPA,
    kind: 'AWSCluster',
    metadata: { name, ...metadata },
    spec: { region: REGION, sshKeyName: '', network, ...spec },
  };
  const plane = paperControlPlane(name, zones.length);
  const owner = {
    apiVersion: CAPI,
    kind: 'Cluster',
    metadata: { name },
    spec: { infrastructureRef: refTo(infrastructure), controlPlaneRef: refTo(plane) },
  };
  const [awsCluster, controlPlane, cluster] = z
    .tuple([KubeObject, KubeObject, KubeObject])
    .parse(await user.apply([infrastructure, plane, owner], namespace));
  return {
    cluster,
    awsCluster,
    async boot() {
      const objects = await user.apply(
        zones.flatMap((zone) => machineIn(zone, controlPlane)),
        namespace,
      );
      return objects.filter(({ kind }) => kind === 'AWSMachine');
    },
  };
}

function machineIn(zone: string, { apiVersion, kind, metadata }: KubeObject): KubeObject[] {
  const name = `${metadata.name}-${zone}`;
  const labels = {
    'cluster.x-k8s.io/cluster-name': metadata.name,
    'cluster.x-k8s.io/control-plane': '',
  };
  const ownerReferences = [
    { apiVersion, kind, name: metadata.name, uid: metadata.uid, controller: true },
  ];
  const awsMachine = {
    apiVersion: CAPA,
    kind: 'AWSMachine',
    metadata: { name, labels },
    spec: {
      instanceType: 't3.large',
      ami: { id: 'ami-12c6146b' },
      cloudInit: { insecureSkipSecretsManager: true },
    },
  };
  const spec = {
    clusterName: metadata.name,
    failureDomain: REGION + zone,
    bootstrap: { dataSecretName: name },
    infrastructureRef: refTo(awsMachine),
  };
  return [
    {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name },
      stringData: { value: '#cloud-config' },
    },
    awsMachine,
    { apiVersion: CAPI, kind: 'Machine', metadata: { name, labels, ownerReferences }, spec },
  ];
}

function refTo({ apiVersion, kind, metadata }: KubeObject): object {
  return { apiGroup: apiVersion.split('/')[0], kind, name: metadata.name };
}
