// The tables of reasons in REFERENCE.md are written from the comments here.

/** A reason that the operator or its built-in rules give. Other rules and objects have their own. */
export type Reason =
  /** All is well. The message lists problems within their inertia after `Pending:`. */
  | 'AsExpected'
  /** All is well, but the objects named are suspended or paused. */
  | 'SourceSuspended'
  /** The objects at fault have different reasons. */
  | 'MultipleProblems'
  /** Too few objects match, a name is absent, or the kind is not installed. */
  | 'SourceMissing'
  /** Helm is changing the release, or its latest revision has failed. */
  | 'ReleasePending'
  | 'ReleaseFailed'
  /** An object has no status, is behind its spec, or is being deleted. */
  | 'NoStatus'
  | 'GenerationNotObserved'
  | 'Terminating'
  /** An object has been behind for too long, or has passed `maxAge`. */
  | 'SourceStale'
  /** The built-in rules cannot judge the object. */
  | 'NoHealthSignal'
  /** These come from workloads. */
  | 'RollingOut'
  | 'RolloutPaused'
  | 'RolloutStalled'
  | 'PodsUnavailable'
  | 'NoPodsAvailable'
  /** These come from Pods, Jobs and CronJobs. */
  | 'PodStarting'
  | 'PodNotReady'
  | 'PodFailed'
  | 'PodUnknown'
  | 'ContainerWaiting'
  | 'Unschedulable'
  | 'ProbeNotPassed'
  | 'JobRunning'
  | 'JobSuspended'
  | 'LastRunFailed'
  /** These come from claims, load balancers and CRDs. */
  | 'ClaimPending'
  | 'ClaimLost'
  | 'NoAddress'
  | 'Installing'
  /** New `versions` wait for `Ready`. */
  | 'VersionChanged'
  /** The source leads back to this aggregate, by the path in the message. */
  | 'Cycle'
  /** A right is missing. */
  | 'Forbidden'
  /** The source cannot be read in time, in that version, or in that scope. */
  | 'Disconnected'
  | 'VersionNotServed'
  | 'OutOfScope'
  /** The source does not compile, or its CEL failed or ran out of budget. */
  | 'InvalidExpression'
  | 'InvalidSelector'
  | 'ExpressionFailed'
  | 'CostExceeded'
  /** The source is over a [limit](#limits). */
  | 'TooManyObjects'
  | 'TooManyLinks'
  /** The source's watch has not synced, or its CEL has not reached every object. */
  | 'NotJudged'
  /** The stored spec does not fit the schema. `Ready` is False, and the rest are Unknown. */
  | 'InvalidSpec'
  /** The operator could not finish, or could not confirm new `versions`. */
  | 'CheckFailed'
  | 'Unreadable'
  | 'Unconfirmed'
  | 'ReconcileFailed'
  | 'ReconcileTimeout'
  /** These come from `suspend`, and from a source's `disabled`. */
  | 'Suspended'
  | 'OperatorDisabledByAdmin'
  /**
   * The ClusterOperator is somebody else's, its CRD is absent, or a write failed and is tried
   * again.
   */
  | 'NameTaken'
  | 'NotInstalled'
  | 'PublishFailed';
