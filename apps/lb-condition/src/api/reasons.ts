// The tables of reasons in REFERENCE.md are written from the comments here.
import type * as kit from '@deckhands/kit';

/** The reason of `LoadBalancerHealthy`. */
export type HealthyReason =
  /**
   * Each API load balancer exists, is active and has a healthy API target.
   * @status True
   */
  | 'AsExpected'
  /**
   * Fewer targets are healthy than are wanted.
   * @status True
   */
  | 'Degraded'
  /**
   * The type is `disabled`, so there is nothing to check.
   * @status True
   */
  | 'Disabled'
  /**
   * It has not appeared yet, or AWS is setting it up.
   * @status False
   * @severity Info
   */
  | 'Provisioning'
  /**
   * It is missing, although the record, status or endpoint says that it exists.
   * @status False
   * @severity Warning, then Error
   */
  | 'NotFound'
  /**
   * One of that name has another VPC, scheme or DNS name.
   * @status False
   * @severity Warning, then Error
   */
  | 'Mismatch'
  /**
   * AWS could not set it up.
   * @status False
   * @severity Warning, then Error
   */
  | 'Failed'
  /**
   * AWS reports `active_impaired`.
   * @status False
   * @severity Warning
   */
  | 'Impaired'
  /**
   * No API target is healthy, or no API target group can be identified.
   * @status False
   * @severity Info, then Error
   */
  | 'NoHealthyTargets'
  /**
   * These are as for `LoadBalancerReady`.
   * @status False
   * @severity Info
   */
  | 'Deleting'
  | 'Deleted';

/** The reason of `LoadBalancersReleased`. */
export type ReleasedReason =
  /**
   * Nothing is left. The message names what the IAM policy hides.
   * @status True
   */
  | 'AsExpected'
  /**
   * Only an API load balancer that the cluster does not own is left.
   * @status True
   */
  | 'Retained'
  /**
   * The message names the first 20 leftovers, and counts the rest.
   * @status False
   * @severity Info
   */
  | 'ResourcesRemain';

/** Why `LoadBalancerReady` is False. */
export type ReadyReason =
  /**
   * It is provisioning. Whether the name resolves is not checked.
   * @severity Info
   */
  | 'WaitForDNSName'
  /**
   * The type is `disabled`, and the endpoint is incomplete.
   * @severity Info
   */
  | 'WaitForExternalControlPlaneEndpoint'
  /**
   * It is not found, does not match or has failed.
   * @severity Warning, then Error
   */
  | 'LoadBalancerFailed'
  /**
   * An API load balancer may still exist. A retained one stays at this.
   * @severity Info
   */
  | 'Deleting'
  /**
   * AWS did not find any by name, in the account and region on record.
   * @severity Info
   */
  | 'Deleted';

/** Why a condition is Unknown. */
export type UnknownReason =
  /** AWS is throttling requests. */
  | 'Throttled'
  /** AWS refused the credentials or the named action. */
  | 'AccessDenied'
  /**
   * A call outlasted `--aws-timeout`, or the latest answer is [too old](#confirming-a-deletion).
   */
  | 'Timeout'
  /** A call failed in another way, or its answer left out what was asked for. */
  | 'RequestFailed'
  /** The SDK found no credentials for the operator. */
  | 'CredentialsUnavailable'
  /** An identity or Secret is missing, malformed or unreadable, or a chain of roles loops. */
  | 'InvalidIdentity'
  /** An identity in the chain does not allow the AWSCluster's namespace. */
  | 'NamespaceNotAllowed'
  /**
   * The identity reaches another account or region than the record, or the ARN in the status,
   * names.
   */
  | 'AccountMismatch'
  /** The named field is missing or malformed. `spec.region` is required. */
  | 'InvalidSpec'
  /** The record is malformed. Remove it. */
  | 'InvalidRecord'
  /** The Cluster or its Machines cannot be read. For the Cluster there is no grace period. */
  | 'ClusterUnreadable'
  /**
   * During deletion, a load balancer was not found and is not on record, as in a wrong account.
   * There is no grace period.
   */
  | 'NeverSeen';

/** The reason of an Event. */
export type EventReason =
  /**
   * A deletion has leftovers beyond the API load balancers and their target groups, or any once
   * CAPA has finished.
   * @type Warning
   */
  | 'LoadBalancersLeft'
  /**
   * The finalizer was lifted without a confirmation.
   * @type Warning
   */
  | 'WaitAbandoned'
  /**
   * The API server refused the record, which is tried again.
   * @type Warning
   */
  | 'RecordNotSaved'
  /**
   * AWS confirmed that nothing is left.
   * @type Normal
   */
  | 'LoadBalancersReleased';

export type Reason = HealthyReason | ReleasedReason | ReadyReason | UnknownReason;

/** Why AWS's state is not known. */
export type Problem = kit.Problem<UnknownReason>;
