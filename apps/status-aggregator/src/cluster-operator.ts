// An aggregate's status in the terms of OpenShift's ClusterOperator contract.
import {
  ASPECTS,
  getCondition,
  parseDuration,
  removeCondition,
  setCondition,
} from '@deckhands/kit';
import type { Aggregate, ClusterOperatorStatus, WithoutSpec } from './api.ts';
import { withContext } from './related-objects.ts';

/** An aggregate's `spec.clusterOperator`. */
export type Publication = NonNullable<Aggregate['spec']['clusterOperator']>;

/** An aggregate's reported versions, as a ClusterOperator spells them. */
export function versionsOf({ status }: WithoutSpec): ClusterOperatorStatus['versions'] {
  return status?.versions?.map(({ name, value }) => ({ name, version: value }));
}

/** What else a ClusterOperator should say, and when each Unknown that it is being spared will show. */
export function clusterOperatorStatus(
  { metadata, status = {} }: WithoutSpec,
  { publishUpgradeable, tolerateUnknown }: Publication,
  published: ClusterOperatorStatus | undefined,
  now: Date,
): { status: ClusterOperatorStatus; deadlines: number[] } {
  let conditions = published?.conditions ?? [];
  const deadlines: number[] = [];
  for (const type of ASPECTS) {
    const own = getCondition(status.conditions, type);
    if (!own || (type === 'Upgradeable' && !publishUpgradeable)) {
      conditions = removeCondition(conditions, type);
      continue;
    }
    const said = getCondition(conditions, type)?.status ?? 'Unknown';
    // OpenShift lets an upgrade pass on Unknown, so only evidence may lift a refusal.
    if (type === 'Upgradeable' && own.status === 'Unknown' && said === 'False') continue;
    // OpenShift pages somebody for Available=Unknown, as it does for False.
    const showsAt = Date.parse(own.lastTransitionTime ?? '') + parseDuration(tolerateUnknown);
    const isSpared = own.status === 'Unknown' && said !== 'Unknown' && showsAt > now.getTime();
    if (isSpared) deadlines.push(showsAt);
    else conditions = setCondition(conditions, { ...own, observedGeneration: undefined }, { now });
  }
  const relatedObjects = withContext(metadata.name, status.relatedObjects ?? []);
  return { status: { ...published, conditions, relatedObjects }, deadlines };
}
