// What is kept of targets and dependents, whose kinds are known only at run time.
import { index, metadataView, view } from '@deckhands/kit';
import type { Kind, Reads, Reference, View } from '@deckhands/kit';
import { DeletionGuard, validSpec, type Guard, type SeenObject } from '../api/guard.ts';
import { keyOf } from './marks.ts';

type KindName = Pick<Reference, 'apiVersion' | 'kind'>;

// It repeats the whole object, a Secret's data included.
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** Whether a kind is the built-in Secret. */
export function isSecret({ apiVersion, kind }: KindName): boolean {
  return apiVersion === 'v1' && kind === 'Secret';
}

/** An object's metadata, less what is secret or changes all the time. */
export function metadataOf({ apiVersion, kind, metadata }: SeenObject): SeenObject {
  const { managedFields: _, annotations, ...rest } = metadata;
  const kept = Object.entries(annotations ?? {}).filter(([key]) => key !== LAST_APPLIED);
  const shown = kept.length > 0 && { annotations: Object.fromEntries(kept) };
  return { apiVersion, kind, metadata: { ...rest, ...shown, resourceVersion: '' } };
}

function contentOf(object: SeenObject & { readonly data?: unknown }): SeenObject {
  const { data: _, ...withoutData } = object;
  return { ...(isSecret(object) ? withoutData : object), ...metadataOf(object) };
}

/** Sees a kind as metadata, or whole. A delete needs the resourceVersion too, from a live read. */
export function viewOn(kind: Kind, isWhole = false, isLive = false): View<SeenObject> {
  const shown = isWhole ? contentOf : metadataOf;
  const withVersion = (object: SeenObject): SeenObject => {
    const { resourceVersion } = object.metadata;
    const seen = shown(object);
    return { ...seen, metadata: { ...seen.metadata, resourceVersion } };
  };
  return (isWhole ? view : metadataView)(kind, isLive ? withVersion : shown);
}

/** Every guard, without the status that changes all through a drain. */
export const Guards = view(DeletionGuard, ({ metadata: { creationTimestamp }, spec }) => ({
  metadata: { creationTimestamp },
  spec: validSpec(spec),
}));

const GuardsByMark = index(Guards, ({ metadata, spec }) =>
  spec ? [keyOf({ metadata }), spec.finalizer ?? []].flat() : [],
);

/** The guards with a key or a custom finalizer. A damaged one troubles no other. */
export function guardsUsing(reads: Pick<Reads, 'lookup'>, mark: string): Guard[] {
  return reads
    .lookup(GuardsByMark, mark)
    .flatMap(({ metadata, spec }) => (spec ? [{ metadata, spec }] : []));
}
