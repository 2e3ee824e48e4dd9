// Which holds a policy wants on a target, and which it lets go of.
import { capzOwnerOf } from '../api/capz.ts';
import { isOwnCause, MANUAL, type Holder } from '../api/record.ts';
import { sourceId } from '../api/source.ts';
import type { Observed } from '../observe/index.ts';
import { isUnknown, type ObservedSource } from '../observe/sources.ts';
import { holdsOn, type Target } from '../observe/targets.ts';
import type { Timetable } from './timetable.ts';

export interface Pauses {
  readonly timetable: Timetable;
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
export function causesOf({ sources }: Observed, { ends }: Timetable): Map<string, string> {
  const paused = sources.filter(({ state }) => state === 'Paused');
  const causes = new Map(paused.map(({ id, why }) => [id, why]));
  for (const [cause, end] of ends) {
    const why = cause === MANUAL ? 'The policy has spec.paused' : 'A window is open';
    causes.set(cause, end ? `${why} until ${end}` : why);
  }
  return causes;
}

export function decideHolds(
  observed: Observed,
  { causes, starts, timetable }: Pauses,
  target: Target,
): Holds {
  const { policy, id, sources, holdSources, capzOwners, obstacles, missingSources } = observed;
  const { source: followed, reason } = policy.spec;
  const { object, kind, chosenFor } = target;
  const present = holdsOn(target, id);
  const capz = capzOwnerOf(object, kind.how);
  const owner = capz?.isClassic ? capzOwners.get(sourceId(capz.ref)) : undefined;

  const asked = new Set(
    [...chosenFor].flatMap((each) => (each?.state === 'Paused' ? each.id : [])),
  );
  if (chosenFor.size > 0) for (const cause of timetable.ends.keys()) asked.add(cause);
  // CAPZ undoes a hold that starts before its own pause. Under server-side apply, a skip of ours
  // would outlive its resume.
  const mayHold = !capz || owner?.isStopped === true;
  const wanted = [...asked].flatMap((cause) => {
    const [since, until] = [starts.get(cause), timetable.ends.get(cause)];
    if (!since || !mayHold || obstacles.has(object.metadata.uid)) return [];
    return [{ policy: id, cause, since, ...(until && { until }), ...(reason && { reason }) }];
  });

  // A hold would only keep the namespace that took its source along from being deleted.
  const isInDoubt = (source: ObservedSource): boolean =>
    isUnknown(source) &&
    !(
      missingSources.withNamespace.has(source.id) && source.namespace === object.metadata.namespace
    );
  const unknownSourceOf = ({ cause }: Holder): ObservedSource[] => {
    const source = holdSources.get(cause);
    return source && isInDoubt(source) ? [source] : [];
  };
  const staysForSource = (hold: Holder): boolean =>
    (followed?.name !== undefined && sources.some(isInDoubt)) ||
    unknownSourceOf(hold).length > 0 ||
    (isOwnCause(hold.cause) && [...chosenFor].some((each) => each && isInDoubt(each)));
  // It is not known what the policy chooses, so any pause that lasts might want it.
  const staysForKind = ({ cause }: Holder): boolean =>
    kind.problem !== undefined &&
    (followed?.selector && !isOwnCause(cause)
      ? causes.has(cause) || timetable.ends.size > 0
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
