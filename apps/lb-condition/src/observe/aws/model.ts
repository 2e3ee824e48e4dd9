// What is asked of AWS about one cluster, and what comes back. All of it is plain data.
import type { AssumeRoleRequest } from '@aws-sdk/client-sts';
import type { Keys } from '../../api/kinds.ts';
import type { Problem } from '../../api/reasons.ts';
import type { Tags } from './tags.ts';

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
  /** Asks whether this EKS cluster exists. */
  readonly eks?: { readonly name: string; readonly vpcId: string | undefined } | undefined;
  /** Asks what is left, instead of how healthy it is. */
  readonly teardown?: Ownership | undefined;
}

/** Anything that a load balancer is, or can leave behind. */
export interface Resource {
  readonly type: 'load balancer' | 'target group' | 'security group' | 'network interface';
  /** An ARN, EC2's id, or a classic load balancer's name. */
  readonly id: string;
  /** For a network interface, its description. */
  readonly name: string;
  readonly vpcId: string | undefined;
}

/** A load balancer or target group. */
export interface ElbResource extends Resource, Named {
  readonly type: 'load balancer' | 'target group';
}

/** A load balancer of either API. */
export interface LoadBalancer extends ElbResource {
  /** In lower case. */
  readonly dnsName: string | undefined;
  readonly scheme: string | undefined;
  /** A classic load balancer is always `active`. */
  readonly state: string | undefined;
  /** In epoch milliseconds. */
  readonly createdAt: number | undefined;
  readonly securityGroups: readonly string[];
}

/** A target group, and the ids of the load balancers that use it. */
export interface TargetGroup extends ElbResource {
  readonly port: number | undefined;
  readonly loadBalancers: readonly string[];
}

export interface SecurityGroup extends Resource {
  readonly tags: Tags;
}

/** One that AWS made for a load balancer. It has no tags. */
export interface NetworkInterface extends Resource {
  readonly loadBalancer: Named;
  readonly securityGroups: readonly string[];
}

export interface Instance {
  readonly id: string;
  readonly vpcId: string | undefined;
  readonly zone: string | undefined;
  readonly tags: Tags;
}

/** An instance or address behind a load balancer. */
export interface Target {
  readonly id: string;
  /** `joining` awaits its first health checks, and `leaving` is being deregistered. */
  readonly state: 'healthy' | 'unhealthy' | 'joining' | 'leaving';
  readonly zone?: string | undefined;
}

/** An API load balancer that exists. */
export interface Found extends LoadBalancer {
  /** In the order of their ids. Absent during teardown, and if no API target group can be told. */
  readonly targets?: readonly Target[];
  /** Present during teardown. A namesake is another cluster's, whatever its tags say. */
  readonly whose?: 'owned' | 'brought' | 'namesake';
}

/** Something that a deleted cluster still has. */
export interface Leftover extends Resource {
  /** Whether it goes in the course of any deletion: CAPA or AWS removes it after the load balancers. */
  readonly isRoutine?: boolean;
}

/** What AWS said. */
export interface Description {
  readonly account: string;
  /** In the order of the query's lookups. `undefined` means that AWS answered not-found. */
  readonly found: readonly (Found | undefined)[];
  /** During teardown, all that the cluster owns and that still exists. */
  readonly leftovers: readonly Leftover[];
  readonly hasEksCluster?: boolean | undefined;
  /** A sentence for each part that is missing from this, and why. */
  readonly blindSpots: readonly string[];
  /** During teardown, whether it has outlived the time by which the next should have come. */
  readonly isOverdue?: boolean;
}

/** A description, or why there is none. */
export type Answer = Description | { readonly problem: Problem };
