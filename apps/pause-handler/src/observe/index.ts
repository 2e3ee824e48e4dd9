import { isTerminating, Unavailable, type Reads } from '@deckhands/kit';
import { kindText } from '@deckhands/kit/internal';
import { capzOwnerOf } from '../api/capz.ts';
import { policyId, type Policy, type StatusProblem } from '../api/policy.ts';
import { holdsOf, MANUAL } from '../api/record.ts';
import { parseSourceId, sourceKind, type SourceRef } from '../api/source.ts';
import type { Switch } from '../api/switches.ts';
import type { Memory } from './memory.ts';
import { followedBy, readSources, type ObservedSource, type Scope } from './sources.ts';
import { findTargets, unmovableKinds, type Selection, type Target } from './targets.ts';

/** Everything that one run knows before it writes. */
export interface Observed extends Scope, Selection {
  /** How records name the policy. */
  readonly id: string;
  /** The sources behind the holds of a fleet or a deleted policy, by id. They may have vanished. */
  readonly holdSources: ReadonlyMap<string, ObservedSource>;
  /** The classic CAPZ objects that control targets, by id. */
  readonly capzOwners: ReadonlyMap<string, ObservedSource>;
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
  const held = targets.filter(({ object }) => holdsOf(object, id).length > 0);
  const mayPause = policy.spec.paused || sources.some(({ state }) => state === 'Paused');
  const holdSources = await readSources(reads, sourcesBehind(held, policy));
  const capzOwners = await readSources(reads, (mayPause ? targets : held).flatMap(classicOwnerOf));
  const moveWarnings = policy.spec.blockMove ? unmovableKinds(reads, targets) : [];
  const deleted = deletedOf(reads, memory.held, targets);
  return { ...scope, ...selection, id, holdSources, capzOwners, moveWarnings, deleted, memory };
}

/** A source that the spec has stopped following does not count. */
function sourcesBehind(held: readonly Target[], policy: Policy): SourceRef[] {
  const { source } = policy.spec;
  const fleetKind = source?.selector && kindText(sourceKind(source));
  const holds = held.flatMap(({ object }) => holdsOf(object, policyId(policy)));
  return [...new Set(holds.map(({ cause }) => cause))]
    .filter((cause) => cause !== MANUAL)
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
    const now = reads.attempt(() => reads.get(searched, metadata));
    if (now instanceof Unavailable) return false;
    return now?.metadata.uid !== metadata.uid || isTerminating(now);
  });
}
