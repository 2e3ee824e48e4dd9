// What an AWSCluster says should exist in AWS, with the defaults that CAPA's webhook would add.
import { isTerminating, parse } from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import { clusterNameOf } from '@deckhands/kit/kinds';
import * as z from 'zod';
import { isEks, type AWSCluster } from '../api/kinds.ts';
import type { Api, Lookup } from './aws/model.ts';
import { identityRef, type IdentityUser } from './identity.ts';
import { balancerName, regionName, shortText, unlessEmpty } from './limits.ts';
import { generatedEksName, generatedName } from './names.ts';
import { recordOn, type SeenRecord } from './record.ts';
import { isExternallyManaged } from './management.ts';
import { PollFailure, checked } from './failure.ts';

const text = unlessEmpty(shortText);
const elbName = unlessEmpty(balancerName);
const loadBalancerType = z.enum(['classic', 'elb', 'alb', 'nlb', 'disabled']).nullish();
// CAPA's first versions wrote `Internet-facing`.
const scheme = unlessEmpty(shortText.toLowerCase());
const declared = z.object({ name: elbName, scheme, loadBalancerType }).nullish();
const reported = z.object({ name: elbName, arn: text, dnsName: text }).nullish();
const fields = z.object({
  spec: z.object({
    region: regionName,
    eksClusterName: text,
    identityRef: identityRef.nullish(),
    network: z.object({ vpc: z.object({ id: text }).nullish() }).nullish(),
    controlPlaneEndpoint: z.object({ host: text, port: z.int().optional() }).nullish(),
    controlPlaneLoadBalancer: declared,
    secondaryControlPlaneLoadBalancer: declared,
  }),
  status: z
    .object({
      networkStatus: z
        .object({ apiServerElb: reported, secondaryAPIServerELB: reported })
        .nullish(),
    })
    .nullish(),
});

/** One API load balancer that should exist, or once did. */
export interface ExpectedBalancer {
  readonly role: 'primary' | 'secondary';
  /** What messages call it while it cannot be found. */
  readonly name: string;
  readonly isNameGenerated?: boolean;
  readonly lookups: readonly Lookup[];
  readonly scheme?: string | undefined;
  /** From the status, as are `account` and `isReported`. */
  readonly dnsName?: string | undefined;
  readonly account?: string | undefined;
  readonly isReported?: boolean;
}

/** All that an AWSCluster says about its load balancers. */
export interface Expected extends IdentityUser {
  /** The name in its tags. */
  readonly cluster: string;
  readonly isEks: boolean;
  readonly vpcId: string | undefined;
  readonly endpoint: { readonly host: string | undefined; readonly port: number | undefined };
  /** Empty for EKS, and for the type `disabled`. */
  readonly balancers: readonly ExpectedBalancer[];
  readonly record: SeenRecord | undefined;
  readonly isDeleting: boolean;
}

/** Throws a `PollFailure` that names the field, if one is malformed. */
export function expectedBy(awsCluster: AWSCluster): Expected {
  const { spec, status } = checked('InvalidSpec', () => parse(fields, awsCluster, awsCluster.kind));
  const { namespace = '', name } = awsCluster.metadata;
  // The API server puts no limit on the name in an owner reference.
  const ownerName = isEks(awsCluster)
    ? (spec.eksClusterName ?? generatedEksName(namespace, name))
    : clusterNameOf(awsCluster);
  const owner = checked('InvalidSpec', () => parse(text, ownerName, "The owning Cluster's name"));
  const record = recordOn(awsCluster, owner);
  const cluster = owner ?? record?.cluster ?? name;
  const endpoint = { host: spec.controlPlaneEndpoint?.host, port: spec.controlPlaneEndpoint?.port };
  const { controlPlaneLoadBalancer: first, secondaryControlPlaneLoadBalancer: second } = spec;
  const { apiServerElb, secondaryAPIServerELB } = status?.networkStatus ?? {};

  const balancers: ExpectedBalancer[] = [];
  if (!isEks(awsCluster) && first?.loadBalancerType !== 'disabled') {
    const api = (first?.loadBalancerType ?? 'classic') === 'classic' ? 'classic' : 'v2';
    const given = apiServerElb?.name ?? first?.name;
    const primary = {
      ...described('primary', api, given ?? generatedName(api, namespace, cluster), apiServerElb),
      isNameGenerated: given === undefined,
      scheme: first?.scheme ?? 'internet-facing',
    };
    const isGuess = primary.isNameGenerated && isExternallyManaged(awsCluster);
    balancers.push(isGuess ? guessed(primary, endpoint.host) : primary);
    if (second) {
      const secondName = secondaryAPIServerELB?.name ?? second.name;
      if (!secondName) {
        const message = 'spec.secondaryControlPlaneLoadBalancer needs a name';
        throw new PollFailure('InvalidSpec', message);
      }
      const secondary = described('secondary', 'v2', secondName, secondaryAPIServerELB);
      balancers.push({ ...secondary, scheme: second.scheme });
    }
  }
  const isDeleting = isTerminating(awsCluster);
  return {
    namespace,
    region: spec.region,
    identity: spec.identityRef ?? { kind: 'AWSClusterControllerIdentity', name: 'default' },
    cluster,
    isEks: isEks(awsCluster),
    vpcId: spec.network?.vpc?.id,
    endpoint,
    balancers: isDeleting ? withRecorded(balancers, record) : balancers,
    record,
    isDeleting,
  };
}

function described(
  role: ExpectedBalancer['role'],
  api: Api,
  name: string,
  status: z.infer<typeof reported>,
): ExpectedBalancer {
  return {
    role,
    name,
    // Only the newer API has ARNs in its answers.
    lookups: [{ api: status?.arn ? 'v2' : api, name }],
    dnsName: status?.dnsName?.toLowerCase(),
    account: status?.arn?.split(':')[4],
    isReported: status?.name !== undefined,
  };
}

/** Another manager follows neither CAPA's names nor its defaults, so the endpoint is the best guide. */
function guessed(primary: ExpectedBalancer, host: string | undefined): ExpectedBalancer {
  const dnsName = host?.toLowerCase().replaceAll(/^dualstack\.|\.$/g, '');
  return {
    ...primary,
    name: dnsName ?? primary.name,
    lookups: [...(dnsName ? [{ dnsName }] : []), ...primary.lookups],
    scheme: undefined,
  };
}

/** What was seen must be seen to go, whatever the spec and status have come to say since. */
function withRecorded(
  balancers: readonly ExpectedBalancer[],
  record: SeenRecord | undefined,
): ExpectedBalancer[] {
  return (['primary', 'secondary'] as const).flatMap((role): ExpectedBalancer[] => {
    const [expected, seen] = [balancers.find((each) => each.role === role), record?.[role]];
    if (!seen) return expected ? [expected] : [];
    // A generated name that was never this cluster's may well be another's.
    const others = (expected?.lookups ?? []).filter((lookup) =>
      'name' in lookup ? !expected?.isNameGenerated && !jsonEqual(lookup, seen) : true,
    );
    return [{ ...expected, role, name: seen.name, lookups: [seen, ...others] }];
  });
}
