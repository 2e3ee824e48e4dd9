// What is kept of targets and dependents, whose kinds are known only at run time.
import {
  kindOf,
  metadataView,
  view,
  type Frozen,
  type KubeObject,
  type Reads,
  type Reference,
  type View,
} from '@deckhands/kit';
import { DeletionGuard, validSpec, type Guard } from './api.ts';

/** A target or dependent. Its resourceVersion is blank, so that heartbeats wake nobody. */
export type Observed = Frozen<KubeObject>;

type KindName = Pick<Reference, 'apiVersion' | 'kind'>;

/** How to see one kind, both in the cache and live. */
export interface Lens {
  readonly view: View<Observed>;
  readonly metadataOnly: boolean;
  project(this: void, object: Observed): Observed;
}

// It repeats the whole object, a Secret's data included.
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** Whether a kind is the built-in Secret. */
export function isSecret({ apiVersion, kind }: KindName): boolean {
  return apiVersion === 'v1' && kind === 'Secret';
}

function metadataOf({ apiVersion, kind, metadata }: Observed): Observed {
  const { managedFields: _, annotations, ...rest } = metadata;
  const kept = Object.entries(annotations ?? {}).filter(([key]) => key !== LAST_APPLIED);
  const shown = kept.length > 0 && { annotations: Object.fromEntries(kept) };
  return { apiVersion, kind, metadata: { ...rest, ...shown, resourceVersion: '' } };
}

function contentOf(object: Observed & { readonly data?: unknown }): Observed {
  const { data: _, ...withoutData } = object;
  return { ...(isSecret(object) ? withoutData : object), ...metadataOf(object) };
}

/** Sees a kind as metadata, or whole. */
export function lensOn(name: KindName, isWhole = false): Lens {
  const project = isWhole ? contentOf : metadataOf;
  const kind = kindOf(name);
  return {
    view: isWhole ? view(kind, project) : metadataView(kind, project),
    metadataOnly: !isWhole,
    project,
  };
}

/** Every guard, without the status that changes all through a drain. */
export const Guards = view(DeletionGuard, ({ metadata: { creationTimestamp }, spec }) => ({
  metadata: { creationTimestamp },
  spec: validSpec(spec),
}));

/** Every guard that can act. A damaged one says so in its own status, and troubles no other. */
export function validGuards(ctx: Pick<Reads, 'list'>): Guard[] {
  return ctx.list(Guards).flatMap(({ metadata, spec }) => (spec ? [{ metadata, spec }] : []));
}
