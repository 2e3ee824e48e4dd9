// An aggregate's status in the terms of OpenShift's ClusterOperator contract.
import {
  ASPECTS,
  getCondition,
  isNotInstalled,
  isTerminating,
  parseDuration,
  removeCondition,
  setCondition,
  Unavailable,
  type Problem,
} from '@deckhands/kit';
import {
  TOLERATE_UNKNOWN,
  type Aggregate,
  type ClusterOperatorStatus,
  type Publication,
  type WithoutSpec,
} from '../api/kinds.ts';
import type {
  ObservedClusterOperators,
  SeenClusterOperator,
} from '../observe/cluster-operators.ts';
import { withContext } from './related-objects.ts';

/** Which ClusterOperator to keep, and which to delete. */
export interface Publishing {
  readonly wanted?: Publication | undefined;
  /** What has the wanted name now, whoever made it. */
  readonly existing?: SeenClusterOperator | undefined;
  readonly obsolete?: readonly SeenClusterOperator[];
  /** Why the one that the spec asks for cannot be kept. */
  readonly blockedBy?: Problem;
}

/** With no `spec` to trust, it keeps what there is, and makes and removes nothing. */
export function decidePublishing(
  aggregate: WithoutSpec,
  spec: Aggregate['spec'] | undefined,
  observed: ObservedClusterOperators,
): Publishing {
  const wanted = spec?.clusterOperator;
  if (observed instanceof Unavailable) {
    const mayRemain =
      getCondition(aggregate.status?.conditions, 'Published') && !isNotInstalled(observed);
    return wanted || mayRemain ? { blockedBy: observed } : {};
  }
  const { owned, named: existing } = observed;
  if (!spec) return owned[0] ? { wanted: asPublished(owned[0]), existing: owned[0] } : {};
  const obsolete = owned.filter(({ metadata }) => metadata.name !== wanted?.name);
  if (!wanted || existing || !isTerminating(aggregate)) return { wanted, existing, obsolete };
  // To make it again would fight the garbage collector.
  const blockedBy = { reason: 'Terminating', message: 'The aggregate is being deleted' };
  return { obsolete, blockedBy };
}

function asPublished({ metadata: { name }, hasUpgradeable }: SeenClusterOperator): Publication {
  return { name, publishUpgradeable: hasUpgradeable, tolerateUnknown: TOLERATE_UNKNOWN };
}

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
