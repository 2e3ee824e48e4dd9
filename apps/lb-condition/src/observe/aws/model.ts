// What is asked of AWS about one cluster, and what comes back. All of it is plain data.
import type { AssumeRoleRequest } from '@aws-sdk/client-sts';
import type { Problem } from '@deckhands/kit';
import type { Keys } from '../../api.ts';

/** The flags that say how AWS is polled. Times are in milliseconds. */
export interface AwsSettings {
  readonly 'poll-interval': number;
  readonly 'transition-interval': number;
  readonly 'aws-timeout': number;
  readonly 'aws-requests-per-second': number;
  readonly 'identity-secrets-namespace'?: string | undefined;
}

/** Classic load balancers have one AWS API. NLBs, ALBs and target groups have another. */
export type Api = 'classic' | 'v2';

/** How to sign in: with static keys, or else the SDK's own chain, and then each role in turn. */
export interface Access {
  readonly region: string;
  readonly keys?: Keys | undefined;
  readonly roles: readonly AssumeRoleRequest[];
}

/** A load balancer's name, which is unique in its API, account and region. */
export interface Named {
  readonly api: Api;
  readonly name: string;
}

/** One way to find a load balancer. */
export type Lookup = Named | { readonly dnsName: string };

/** What tells two load balancers of one name apart. */
export type Traits = Readonly<Partial<Record<'vpcId' | 'scheme' | 'dnsName', string | undefined>>>;

/** Tells what a deleted cluster owns. */
export interface Ownership {
  readonly cluster: string;
  readonly vpcId: string | undefined;
  /** Whether an API load balancer is the cluster's own unless it is tagged as shared. */
  readonly ownsUntagged: boolean;
  /** Those of each API load balancer, in the order of the lookups. */
  readonly traits: readonly Traits[];
}

/** What one cluster wants to know. */
export interface AwsQuery {
  readonly access: Access;
  /** For each API load balancer, the lookups to try in order. */
  readonly lookups: readonly (readonly Lookup[])[];
  readonly endpointPort?: number | undefined;
  /** Asks what is left, instead of how healthy it is. */
  readonly teardown?: Ownership | undefined;
}

/** A load balancer or target group. */
export interface ElbResource extends Named {
  readonly type: 'load balancer' | 'target group';
  /** The ARN, or a classic load balancer's name. */
  readonly id: string;
  readonly vpcId: string | undefined;
}

/** A load balancer of either API. */
export interface LoadBalancer extends ElbResource {
  /** In lower case. */
  readonly dnsName: string | undefined;
  readonly scheme: string | undefined;
  /** A classic load balancer is always `active`. */
  readonly state: string | undefined;
}

/** An API load balancer that exists. */
export interface Found extends LoadBalancer {
  /** Absent during teardown. */
  readonly targets?: 'healthy' | 'unhealthy' | 'unidentified';
  /** Present during teardown. A namesake is another cluster's, whatever its tags say. */
  readonly whose?: 'owned' | 'brought' | 'namesake';
}

/** What AWS said, in full. */
export interface Description {
  readonly account: string;
  /** In the order of the query's lookups. `undefined` means that AWS answered not-found. */
  readonly found: readonly (Found | undefined)[];
  /** During teardown, all that the cluster owns and that still exists. */
  readonly leftovers: readonly ElbResource[];
  /** During teardown, whether it has outlived the time by which the next should have come. */
  readonly isOverdue?: boolean;
}

/** A description, or why there is none. */
export type Answer = Description | { readonly problem: Problem };
