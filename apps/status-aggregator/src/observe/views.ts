// What is kept of the objects that sources select.
import {
  counter,
  kindOf,
  metadataView,
  view,
  wholeView,
  type Frozen,
  type Identity,
  type Kind,
  type KubeObject,
  type Resource,
  type View,
} from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import { builtInVerdict, type Verdict } from './verdict.ts';

/** Counts the work that the cache is there to save. */
export const judgements = counter({
  name: 'deckhands_aggregate_judgements_total',
  help: 'Objects judged, by the built-in rules as they arrive or by a source of its own.',
  labels: ['by'],
});

/** An object as the built-in rules judge it, so that a change which leaves that alone wakes nobody. */
export function judgedView(resource: Resource): View<Identity & Verdict> {
  const kind = kindOf(resource);
  const judged = resource.subresources.includes('status') ? judgedByStatus : judgedIfAny;
  return isSensitive(kind) ? metadataView(kind, judged) : view(kind, judged);
}

/** An object as CEL sees it. */
export function readableView(kind: Kind): View {
  return isSensitive(kind) ? metadataView(kind, harmlessMetadata) : wholeView(kind);
}

/** Whether messages could leak a kind's data. The server is then asked for metadata alone. */
function isSensitive(kind: Kind): boolean {
  return ['Secret', 'ConfigMap'].includes(kindText(kind));
}

// The cache knows a view by its function, so each is made once.
const judgedByStatus = judging(true);
const judgedIfAny = judging(false);

function judging(expectsStatus: boolean): (object: Frozen<KubeObject>) => Verdict {
  return (object) => {
    judgements.inc({ by: 'built-in' });
    return builtInVerdict(object, expectsStatus);
  };
}

/** No annotation is safe: `last-applied-configuration` and its kin hold the data. */
function harmlessMetadata({ metadata }: Frozen<KubeObject>): object {
  const { labels = {}, creationTimestamp, ownerReferences = [] } = metadata;
  return { metadata: { labels, creationTimestamp, ownerReferences } };
}
