// Which holds a policy wants on a target, and which it lets go of.
import { isTerminating } from '@deckhands/kit';
import { capzOwnerOf } from '../api/capz.ts';
import { holdsOf, MANUAL, type Holder } from '../api/record.ts';
import { sourceId } from '../api/source.ts';
import type { Observed } from '../observe/index.ts';
import { isUnknown, type ObservedSource } from '../observe/sources.ts';
import type { Target } from '../observe/targets.ts';

export interface Pauses {
  /** Why, by cause. */
  readonly causes: ReadonlyMap<string, string>;
  /** When each began, by cause. */
  readonly starts: ReadonlyMap<string, string>;
}

/** What becomes of a policy's holds on one target. */
export interface Holds {
  readonly wanted: readonly Holder[];
  /** Those that end. Any other that is there stays. */
  readonly ended: readonly Holder[];
  /** Whether a pause of it is asked for, even if we may not write it. */
  readonly isAsked: boolean;
  /** The classic CAPZ object that controls it, whose pause it shares. */
  readonly owner: ObservedSource | undefined;
  /** The missing or unreadable sources for which it stays held. */
  readonly unknownSources: readonly ObservedSource[];
}

/** Why a policy asks for a pause, by cause. Empty if it does not. */
export function causesOf({ policy, sources }: Observed): Map<string, string> {
  if (isTerminating(policy)) return new Map();
  const paused = sources.filter(({ state }) => state === 'Paused');
  const causes = new Map(paused.map(({ id, why }) => [id, why]));
  return policy.spec.paused ? causes.set(MANUAL, 'The policy has spec.paused') : causes;
}

export function decideHolds(observed: Observed, { causes, starts }: Pauses, target: Target): Holds {
  const { policy, id, sources, holdSources, capzOwners } = observed;
  const { source: followed, paused } = policy.spec;
  const { object, kind, chosenFor } = target;
  const present = holdsOf(object, id);
  const capz = capzOwnerOf(object, kind.how);
  const owner = capz && capzOwners.get(sourceId(capz.ref));

  const asked = new Set(
    [...chosenFor].flatMap((each) => (each?.state === 'Paused' ? each.id : [])),
  );
  if (paused && chosenFor.size > 0) asked.add(MANUAL);
  // CAPZ undoes a hold that starts before its own pause. Under server-side apply, a skip of ours
  // would outlive its resume.
  const mayHold = !capz || owner?.isStopped === true;
  const wanted = [...asked].flatMap((cause) => {
    const since = starts.get(cause);
    return since && mayHold ? [{ policy: id, cause, since }] : [];
  });

  const unknownSourceOf = ({ cause }: Holder): ObservedSource[] => {
    const source = holdSources.get(cause);
    return source && isUnknown(source) ? [source] : [];
  };
  const staysForSource = (hold: Holder): boolean =>
    (followed?.name !== undefined && sources.some(isUnknown)) ||
    unknownSourceOf(hold).length > 0 ||
    (hold.cause === MANUAL && [...chosenFor].some((each) => each && isUnknown(each)));
  // It is not known what the policy chooses, so any pause that lasts might want it.
  const staysForKind = ({ cause }: Holder): boolean =>
    kind.problem !== undefined &&
    (followed?.selector && cause !== MANUAL
      ? causes.has(cause) || causes.has(MANUAL)
      : causes.size > 0);
  // CAPZ does not notice a hold that ends before its own pause.
  const staysForOwner = ({ cause }: Holder): boolean =>
    owner?.isStopped === true ||
    owner?.state === 'Unreadable' ||
    (owner?.state === 'NotFound' && asked.has(cause));
  const ended = present
    .filter(({ cause }) => !(mayHold && asked.has(cause)))
    .filter((hold) => !staysForSource(hold) && !staysForKind(hold) && !staysForOwner(hold));

  const unknownSources = present.flatMap(unknownSourceOf);
  return { wanted, ended, isAsked: asked.size > 0, owner, unknownSources };
}
