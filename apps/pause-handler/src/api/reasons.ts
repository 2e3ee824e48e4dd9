// The tables of reasons in REFERENCE.md are written from the comments here.
import type * as kit from '@deckhands/kit';

/** What is wrong with a policy or a target, or not done yet. */
export type Reason =
  /** The named field is wrong. No hold starts or ends until you correct or delete the policy. */
  | 'InvalidSpec'
  /** A target's controller has yet to acknowledge. */
  | 'Waiting'
  /** The cache was behind the server, so a write waits for it. */
  | 'Confirming'
  /**
   * A write, or the read before it, failed or was too slow. It is tried again, and other targets go
   * on.
   */
  | 'NotConfirmed'
  | 'WriteFailed'
  /** Somebody resumed a target. */
  | 'Overridden'
  /**
   * A manual or timed pause matches nothing. If only one of its kinds has no match, no condition
   * changes.
   */
  | 'NoTargets'
  /** An entry of `namespaces` or `names` does not exist. */
  | 'NamespaceNotFound'
  | 'TargetNotFound'
  /** A target's children are not paused. Add their kind to `targets`, or pause their Cluster. */
  | 'ChildrenRunning'
  /** See [GitOps](#gitops). */
  | 'NotPreserved'
  | 'SelfLock'
  /** The hold cannot start or end until its owner's pause does. */
  | 'SharedWithCAPZ'
  /**
   * The record is damaged, from a newer release, or for another switch. The target is left alone.
   */
  | 'BadRecord'
  /** The switch, or a field above it, has the wrong type. The target is left alone. */
  | 'BadField'
  /**
   * The policy is over a [limit](#limits). It starts no hold on that kind, and those that it has
   * still end.
   */
  | 'TooManySources'
  | 'TooManyTargets'
  /** It is unknown whether a source is paused, so its holds stay. */
  | 'SourceNotFound'
  | 'SourceUnreadable'
  /** The kind has no switch. */
  | 'UnknownSwitch'
  /** The kind needs a ClusterPausePolicy. */
  | 'ClusterScoped'
  /** The kind cannot be read, or may not be patched. */
  | 'NotInstalled'
  | 'VersionNotServed'
  | 'Forbidden'
  | 'Disconnected'
  | 'OutOfScope'
  | 'Unreadable'
  /** A [move](#moving-a-cluster) would leave targets behind, or delete them. */
  | 'NotMovable'
  /** A target has only its backup, or only its record. No condition changes. */
  | 'RecordLost'
  | 'NotBackedUp'
  /** A target is being deleted. No condition changes. */
  | 'Terminating'
  /** A deleted policy leaves the holds of a source that has vanished. No condition changes. */
  | 'HoldsKept';

/** A problem with one of those reasons. */
export type Problem = kit.Problem<Reason | kit.UnavailableReason>;
