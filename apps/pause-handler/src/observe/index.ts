import { isTerminating, Unavailable, type Reads } from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import { capzOwnerOf } from '../api/capz.ts';
import { policyId, type Policy, type StatusProblem } from '../api/policy.ts';
import type { Problem } from '../api/reasons.ts';
import { isOwnCause } from '../api/record.ts';
import { parseSourceId, sourceKind, type SourceRef } from '../api/source.ts';
import type { Switch } from '../api/switches.ts';
import { targetView } from './candidates.ts';
import { stillAtWork } from './children.ts';
import type { Memory } from './memory.ts';
import { moveWarningsOf } from './move.ts';
import { missingNamespaces, missingRights, unpreserved, type Rights } from './readiness.ts';
import {
  followedBy,
  missingSources,
  readSources,
  type MissingSources,
  type ObservedSource,
  type Scope,
} from './sources.ts';
import { findTargets, holdsOn, type Selection, type Target } from './targets.ts';

/** Everything that one run knows before it writes. */
export interface Observed extends Scope, Selection {
  /** How records name the policy. */
  readonly id: string;
  /** The sources behind the holds of a fleet or a deleted policy, by id. They may have vanished. */
  readonly holdSources: ReadonlyMap<string, ObservedSource>;
  /** The classic CAPZ objects that control targets, by id. */
  readonly capzOwners: ReadonlyMap<string, ObservedSource>;
  readonly missingSources: MissingSources;
  readonly missingNamespaces: readonly StatusProblem[];
  readonly rights: Rights;
  /** Why a pause would be undone at once, by the target's uid. */
  readonly obstacles: ReadonlyMap<string, Problem>;
  /** What works on for a target although it is paused, by its uid. */
  readonly atWork: ReadonlyMap<string, Problem>;
  readonly moveWarnings: readonly StatusProblem[];
  /** The targets that the last run held, and that have been deleted since. */
  readonly deleted: readonly Target[];
  readonly memory: Readonly<Memory>;
}

/** Reads a policy's sources and targets. A deleted policy follows and chooses nothing. */
export async function observe(
  reads: Reads,
  policy: Policy,
  switches: readonly Switch[],
  memory: Readonly<Memory>,
): Promise<Observed> {
  const id = policyId(policy);
  const { namespaces, refs = [] } = isTerminating(policy) ? {} : await followedBy(reads, policy);
  const sources = [...(await readSources(reads, refs)).values()];
  const scope = { policy, namespaces, sources };
  const selection = findTargets(reads, scope, switches);
  const { targets } = selection;
  const held = targets.filter((target) => holdsOn(target, id).length > 0);
  const { paused, windows, blockMove } = policy.spec;
  const mayPause = paused || windows || sources.some(({ state }) => state === 'Paused');
  const holdSources = await readSources(reads, sourcesBehind(held, policy));
  const capzOwners = await readSources(reads, (mayPause ? targets : held).flatMap(classicOwnerOf));
  const chosen = targets.filter(({ chosenFor }) => chosenFor.size > 0);
  return {
    ...scope,
    ...selection,
    id,
    holdSources,
    capzOwners,
    missingNamespaces: missingNamespaces(reads, policy),
    rights: missingRights(reads, scope, selection.kinds),
    obstacles: unpreserved(reads, chosen),
    atWork: await stillAtWork(reads, reads, chosen),
    moveWarnings: blockMove ? moveWarningsOf(reads, chosen) : [],
    deleted: deletedOf(reads, memory.held, targets),
    missingSources: await missingSources(reads, policy, [...sources, ...holdSources.values()]),
    memory,
  };
}

/** A source that the spec has stopped following does not count. */
function sourcesBehind(held: readonly Target[], policy: Policy): SourceRef[] {
  const { source } = policy.spec;
  const fleetKind = source?.selector && kindText(sourceKind(source));
  const holds = held.flatMap((target) => holdsOn(target, policyId(policy)));
  return [...new Set(holds.map(({ cause }) => cause))]
    .filter((cause) => !isOwnCause(cause))
    .map(parseSourceId)
    .filter(({ kind }) => isTerminating(policy) || kindText(kind) === fleetKind);
}

function classicOwnerOf({ object, kind }: Target): SourceRef[] {
  const owner = capzOwnerOf(object, kind.how);
  return owner?.isClassic ? [owner.ref] : [];
}

/** A target may go between two runs without ever being seen as terminating. */
function deletedOf(reads: Reads, earlier: readonly Target[], targets: readonly Target[]): Target[] {
  const alive = targets.filter(({ object }) => !isTerminating(object));
  const uids = new Set(alive.map(({ object }) => object.metadata.uid));
  return earlier.filter(({ object: { metadata }, kind: { searched } }) => {
    if (uids.has(metadata.uid) || !searched) return false;
    const now = reads.attempt(() => reads.get(targetView(searched), metadata));
    if (now instanceof Unavailable) return false;
    return now?.metadata.uid !== metadata.uid || isTerminating(now);
  });
}
