// Which holds a policy wants, and which it must not let go of.
import { isTerminating, kindText } from '@deckhands/kit';
import type { Policy } from './api.ts';
import { CAPZ_GROUP, capzOwnerOf } from './capz.ts';
import type { Intent } from './hold.ts';
import { holdsOf, MANUAL, type Holder } from './record.ts';
import { isUnknown, parseSourceId, sourceKind, type Source, type SourceRef } from './sources.ts';
import type { Target } from './survey.ts';

/** What a policy's decisions rest on. */
export interface Situation {
  readonly policy: Policy;
  /** How records name it. */
  readonly id: string;
  /** The sources that it follows. */
  readonly sources: readonly Source[];
  /** Why it asks for a pause, by cause. */
  readonly causes: ReadonlyMap<string, string>;
  /** Reads any source, followed or not. */
  readonly read: (ref: SourceRef) => Source;
  /** When each pause began, by cause. */
  readonly starts: ReadonlyMap<string, string>;
}

/** What a policy makes of one target. */
export interface Decision extends Omit<Intent, 'enforces'> {
  readonly target: Target;
  /** Whether a pause of it is asked for, even if we may not write it. */
  readonly isAsked: boolean;
  /** Whether a pause of it would be asked for, were it not a self-lock. */
  readonly isRefused: boolean;
  /** The classic CAPZ object that controls it, whose pause it shares. */
  readonly owner?: Source;
  /** The missing or unreadable sources for which it stays held. */
  readonly stranders: readonly Source[];
}

/** Why a policy asks for a pause, by cause. Empty if it does not. */
export function causesOf(policy: Policy, sources: readonly Source[]): Map<string, string> {
  if (isTerminating(policy)) return new Map();
  const paused = sources.filter(({ state }) => state === 'Paused');
  const causes = new Map(paused.map(({ id, why }) => [id, why]));
  return policy.spec.paused ? causes.set(MANUAL, 'The policy has spec.paused') : causes;
}

/** Returns the function that decides about each target. */
export function decider(situation: Situation): (target: Target) => Decision {
  const { policy, id, sources, causes, read, starts } = situation;
  const { source: followed, paused } = policy.spec;
  const isDeleted = isTerminating(policy);
  const isBlind = followed?.name !== undefined && sources.some(isUnknown);

  /** The unknown source behind a hold. One that the spec no longer follows does not count. */
  const stranderOf = ({ cause }: Holder): Source[] => {
    if (cause === MANUAL) return [];
    const ref = parseSourceId(cause);
    const isInFleet = followed?.selector && kindText(ref.kind) === kindText(sourceKind(followed));
    return isDeleted || isInFleet ? [read(ref)].filter(isUnknown) : [];
  };

  /** Whether a hold might still be wanted, if it is not known what the policy chooses. */
  const mayBeWanted = ({ cause }: Holder): boolean =>
    followed?.selector && cause !== MANUAL
      ? causes.has(cause) || causes.has(MANUAL)
      : causes.size > 0;

  return (target) => {
    const { object, kind, choosers, locks } = target;
    const asked = [...choosers].flatMap((each) => (each?.state === 'Paused' ? [each.id] : []));
    if (paused && choosers.size > 0) asked.push(MANUAL);
    const wanted = asked.flatMap((cause) => {
      const since = starts.get(cause);
      return since ? [{ policy: id, cause, since }] : [];
    });
    const keeps = (holder: Holder): boolean =>
      holder.policy !== id ||
      isBlind ||
      stranderOf(holder).length > 0 ||
      (holder.cause === MANUAL && [...choosers].some((each) => each && isUnknown(each))) ||
      (kind.problem !== undefined && mayBeWanted(holder));
    const stranders = holdsOf(object, id).flatMap(stranderOf);
    const isAsked = asked.length > 0;
    const isRefused = !isAsked && [...locks].some((each) => paused || each?.state === 'Paused');
    const decision = { target, isAsked, isRefused, wanted, keeps, stranders };

    const capz = capzOwnerOf(object, kind.how);
    if (!capz) return decision;
    // Under server-side apply, a skip of ours would outlive CAPZ's own resume.
    if (!capz.isClassic) return { ...decision, wanted: [] };
    if (!isAsked && holdsOf(object, id).length === 0) return decision;

    const { namespace } = object.metadata;
    const owner = read({
      kind: { group: CAPZ_GROUP, kind: capz.kind },
      namespace,
      name: capz.name,
    });
    // CAPZ undoes a hold that starts before its own pause, and does not notice one that ends early.
    if (owner.isStopped) return { ...decision, owner, keeps: () => true };
    const keepsForOwner = (holder: Holder): boolean =>
      keeps(holder) ||
      owner.state === 'Unreadable' ||
      (owner.state === 'NotFound' && asked.includes(holder.cause));
    return { ...decision, owner, wanted: [], keeps: keepsForOwner };
  };
}
