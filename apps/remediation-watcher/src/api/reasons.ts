// The tables of reasons in REFERENCE.md are written from the comments here.
import type * as kit from '@deckhands/kit';

/** The reason of a NodeAction's condition `Succeeded`. */
export type NodeActionReason =
  /**
   * Pods are terminating, or some cannot be evicted or do not stop.
   * @status Unknown
   */
  | 'Draining'
  | 'DrainBlocked'
  /**
   * The node is healthy, excluded or no longer selected, or its check is paused, only observes or
   * is missing. The step's time runs on.
   * @status Unknown
   */
  | 'Held'
  /**
   * It is done.
   * @status True
   */
  | 'Drained'
  | 'NodeDeleted'
  /**
   * Its step ended first. The message names the pods that were in the way.
   * @status False
   */
  | 'TimedOut'
  /**
   * The Node lacks Karpenter's finalizer.
   * @status False
   */
  | 'MachineWouldSurvive'
  /**
   * The Node has gone, or a newer one has its name.
   * @status False
   */
  | 'NodeNotFound'
  | 'NodeReplaced';

/** Why `Ready` is False for a check that is not disabled. */
export type NotReadyReason =
  /** NHC holds its leader Lease. */
  | 'StandingDown'
  /** Something cannot be read, so nothing starts, and the counts may be stale. */
  | 'SafetyCheckUnanswered'
  /**
   * A request for a node failed, or the reads before it were too slow. It is retried within 30 s,
   * and other nodes go ahead.
   */
  | 'ActionFailed'
  /** The selector matches no node. */
  | 'NoNodesSelected'
  /**
   * `unhealthyConditions` is empty, or has a status or type in the wrong case. Its other entries
   * still work.
   */
  | 'ConditionNeverMatches'
  /** One unhealthy node would already cross the threshold, or `max-in-flight` is 0. */
  | 'ThresholdUnreachable';

/** Why a check is disabled. */
export type DisabledReason =
  /**
   * The spec or an annotation is invalid, so nothing starts. If a field cannot be parsed at all,
   * nothing is counted, renewed or cleaned up either.
   */
  | 'InvalidSpec'
  /** A template, its kind or the kind that it makes does not exist. */
  | 'RemediationTemplateNotFound'
  /**
   * A template is not of a custom kind that ends in `Template`, has no `spec.template`, needs a
   * namespace, shares its kind without support for that, or is for Metal3 and outside `openshift-
   * machine-api`.
   */
  | 'RemediationTemplateInvalid'
  /** A template cannot be read. */
  | 'RemediationTemplateUnreadable'
  /** OpenShift's own health check would act too. */
  | 'ConflictingMachineHealthCheckDetected'
  /**
   * OpenShift's control plane is not `HighlyAvailable`, `HighlyAvailableArbiter`, `SingleReplica`
   * or `External`.
   */
  | 'UnsupportedTopology';

/** What an unhealthy node can wait for, as metrics, records and `plan` name it. */
export type WaitReason =
  /** The check is not `Ready`. */
  | 'Disabled'
  | 'SafetyCheckUnanswered'
  /** Somebody asked for that. */
  | 'Paused'
  | 'Excluded'
  | 'ObserveOnly'
  /** The threshold is crossed, or was a short time ago. */
  | 'TooFewHealthy'
  | 'StormCooldown'
  /** Other nodes are being remediated. */
  | 'MaxInFlight'
  | 'ControlPlaneTurn'
  /** Somebody else has its lease, or another remediation object is in the way. */
  | 'LeaseHeld'
  | 'OtherRemediation'
  /** OpenShift is being upgraded. */
  | 'Upgrading'
  /** Its start failed, or a last read spoke against it. */
  | 'Retrying'
  /** Every step has been tried, or its replacement is overdue. It needs a person. */
  | 'NoTemplateLeft'
  | 'NotReplaced';

/** The reason of an Event about a check or its node. */
export type EventReason =
  /**
   * The check has become usable.
   * @type Normal
   */
  | 'Enabled'
  /**
   * A node matches a condition, or has done so for its duration.
   * @type Normal
   */
  | 'RemediationPending'
  | 'DetectedUnhealthy'
  /**
   * A remediation object was created, deleted or adopted.
   * @type Normal
   */
  | 'RemediationCreated'
  | 'RemediationRemoved'
  | 'RemediationAdopted'
  /**
   * A storm is over.
   * @type Normal
   */
  | 'StormRecoveryEnded'
  /**
   * A node waits. It is Normal for a pause, an upgrade, `observe-only` or `max-in-flight`.
   * @type Either
   */
  | 'RemediationSkipped'
  /**
   * A node needs a person.
   * @type Warning
   */
  | 'NoTemplateLeft'
  | 'NotReplaced'
  /**
   * A node has the exclude label with no value, which does not exclude it.
   * @type Warning
   */
  | 'InvalidNodeLabel'
  /**
   * A storm has begun, or is cooling down.
   * @type Warning
   */
  | 'StormRecoveryStarted'
  | 'StormRecoveryCooldownStarted'
  /**
   * That condition is True.
   * @type Warning
   */
  | 'Disabled'
  | 'LeftoverWebhook'
  /**
   * A Lease has NHC's name, but nothing ties it to a real NHC.
   * @type Warning
   */
  | 'NhcLeaseIgnored';

/** A problem with one of those reasons. */
export type Problem = kit.Problem<NotReadyReason | DisabledReason>;

/** An Event with one of those reasons. */
export interface EventReport extends kit.EventReport {
  readonly reason: EventReason | NotReadyReason | DisabledReason | NodeActionReason;
}
