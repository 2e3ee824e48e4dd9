// The tables of reasons in REFERENCE.md are written from the comments here.
import type * as kit from '@deckhands/kit';

/** Why `Ready` is False. */
export type NotReadyReason =
  /** A right is missing. */
  | 'Forbidden'
  /** The API server failed, refused or undid a request, or was too slow. It is tried again. */
  | 'Disconnected'
  | 'WriteFailed'
  /** The CRD does not serve that version or spelling. */
  | 'VersionNotServed'
  /** The target's kind is not installed, or the guard has never seen a dependent's kind. */
  | 'NotInstalled'
  /** The guard has never seen it. A target is guarded once it appears. */
  | 'NamespaceNotFound'
  | 'TargetNotFound'
  /** A Helm release has no CRD, and the guard has no `dependents`. */
  | 'NoCustomResources'
  /** Helm's record cannot be decoded. The bindings stay as they are. */
  | 'Unreadable'
  /** The spec reaches beyond `--namespace`, or gives namespaces for a cluster-scoped kind. */
  | 'OutOfScope'
  /** An entry of `dependents` does not parse. */
  | 'InvalidName'
  | 'InvalidSelector'
  | 'InvalidExpression'
  /** `match` has no answer for the object named. */
  | 'ExpressionFailed'
  | 'CostExceeded'
  /** The guard is over a [limit](#limits). With the first, nothing new is marked. */
  | 'TooManyTargets'
  | 'TooManyPairs'
  /** `target` has a bad name, selector or namespace. Nothing is marked or deleted. */
  | 'InvalidTarget'
  /**
   * The stored spec does not fit the schema. Nothing changes until you mend or delete the guard. A
   * draining target is held even then, until you release it by force.
   */
  | 'InvalidSpec'
  /** An older guard or another controller uses that finalizer, so it is left alone. */
  | 'FinalizerTaken'
  /**
   * The target is the operator's own Namespace, CRD, Deployment, account, role or binding, and is
   * not guarded.
   */
  | 'OwnResource'
  /** A target is in that phase. Nothing is deleted for it. */
  | 'TooLate'
  /** An admission policy or its binding is not installed, so nothing is refused. */
  | 'PolicyMissing'
  /** `release` has run, and no operator since. Nothing is held. */
  | 'Released';

/** Why `Blocking` or `Stalled` is not False. */
type HoldReason = 'Draining' | 'Denying' | 'Settling' | 'Cycle' | 'TimedOut';

export type Reason = NotReadyReason | HoldReason | kit.UnavailableReason;

/** A problem with one of those reasons. */
export type Problem = kit.Problem<Reason>;
