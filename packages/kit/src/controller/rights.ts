import type { DeclaredKind } from '../api/kind.ts';

/** What a role can allow. */
export type Verb = 'get' | 'list' | 'watch' | 'create' | 'update' | 'patch' | 'delete';

/** Narrows a right. */
export interface RightScope {
  readonly subresource?: string;
  /** Default: the operator's namespaces. */
  readonly namespace?: string | undefined;
  /** Default: every object. */
  readonly name?: string | undefined;
}

/** Something that a controller needs to be allowed. `rbac` prints these as roles. */
export interface Right extends RightScope {
  readonly kind: DeclaredKind;
  readonly verbs: readonly Verb[];
}

/**
 * Declares a right. `ctx.edit` needs get and patch, and `ctx.apply` needs create too. With no
 * verbs it only has `crds` print the kind, for rights that users grant if they want a feature.
 */
export function can(kind: DeclaredKind, verbs: readonly Verb[], scope: RightScope = {}): Right {
  return { kind, verbs, ...scope };
}
