// What `why` finds out. It is also what `-o json` prints.

/** An object, and what keeps it. */
export interface Deletion {
  readonly apiVersion: string;
  readonly kind: string;
  /** Its kind as kubectl takes it, such as `deployments.apps`. */
  readonly resource: string;
  readonly namespace?: string | undefined;
  readonly name: string;
  /** Absent if nobody has deleted it. */
  readonly deletionTimestamp?: string | undefined;
  readonly holds: readonly Hold[];
  /** Why `holds` is left empty: it waits for itself, or the tree has grown too large. */
  readonly notFollowed?: 'Cycle' | 'Limit';
}

export type Hold = Finalizer | Refusal | DeadService | Kubelet | Failure;

/** The first of the objects that must go before a hold ends, and how many more there are. */
export interface Wait {
  readonly waitsFor: readonly Deletion[];
  readonly more: number;
}

export interface Finalizer extends Wait {
  readonly type: 'Finalizer';
  readonly name: string;
  readonly controller: Controller;
  /** The DeletionGuard that put it there. */
  readonly guard?: GuardState | undefined;
}

/** A guard in mode Deny. */
export interface Refusal extends Wait {
  readonly type: 'Refusal';
  readonly guard: GuardState;
}

export interface GuardState {
  readonly name: string;
  readonly isGone: boolean;
  /** Why it cannot tell whether its dependents have gone. */
  readonly problem?: string | undefined;
}

/** Something that the API server must call, and cannot. */
export interface DeadService {
  readonly type: 'APIService' | 'Webhook';
  readonly name: string;
  /** The object that registers it, as kubectl takes it. */
  readonly registration: string;
  /** As `NAMESPACE/NAME`. */
  readonly service?: string | undefined;
  readonly message: string;
}

/** A deleted Pod stays until its node confirms that the containers have stopped. */
export interface Kubelet {
  readonly type: 'Kubelet';
  readonly node: string;
  readonly state: 'Ready' | 'NotReady' | 'Gone' | 'Unknown';
}

/** What a controller of Kubernetes itself reports. */
export interface Failure {
  readonly type: 'Failure';
  readonly message: string;
}

/** Who probably removes a finalizer. */
export interface Controller {
  readonly name: string;
  readonly state: 'Running' | 'Down' | 'NotFound' | 'Unknown';
  /** What the state was read from. */
  readonly evidence?: Evidence | undefined;
}

export interface Evidence {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly message: string;
}

/** A read that had no answer, so may hide a cause. */
export interface Unseen {
  readonly resource: string;
  readonly namespace?: string | undefined;
  readonly isForbidden: boolean;
  readonly message: string;
}
