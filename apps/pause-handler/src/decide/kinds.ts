// Which kinds a policy keeps on its record, so that it finds its holds after its spec has changed.
import { isTerminating } from '@deckhands/kit';
import { recordOf } from '../api/record.ts';
import { touchedKinds } from '../api/touched-kinds.ts';
import type { Observed } from '../observe/index.ts';
import type { TargetKind } from '../observe/kinds.ts';
import type { ObservedSource } from '../observe/sources.ts';
import { holdsOn, recordFor, type Target } from '../observe/targets.ts';
import type { Holds } from './holds.ts';

/** A kind that the policy no longer names, and has nothing to restore in. */
export interface FinishedKind extends TargetKind {
  /** The sources whose holds a deleted policy leaves there. */
  readonly vanished: readonly ObservedSource[];
}

export interface KindsDecision {
  readonly touched: readonly string[];
  /** Those of them that can be struck off. */
  readonly finished: readonly FinishedKind[];
}

/** A kind is finished only in the run after its last restore, which that restore wakes. */
export function decideKinds(
  { policy, id, kinds }: Observed,
  targets: readonly (Target & Holds)[],
): KindsDecision {
  const isDeleted = isTerminating(policy);
  const recorded = touchedKinds(policy);
  const touched: string[] = [];
  const finished: FinishedKind[] = [];
  for (const kind of kinds) {
    const ofKind = targets.filter((target) => target.kind === kind);
    const holds = ofKind.flatMap((target) => holdsOn(target, id));
    const isInUse = holds.length > 0 || ofKind.some(({ wanted }) => wanted.length > 0);
    if (!isInUse && !recorded.includes(kind.name)) continue;
    const isNamed = kind.rules.length > 0 && !isDeleted;
    // Nothing can be held in a kind that the policy cannot reach.
    if (!isNamed && kind.problem?.reason === 'ClusterScoped') continue;
    touched.push(kind.name);

    const isUnread = !kind.searched && kind.problem && kind.problem.reason !== 'NotInstalled';
    const vanished = ofKind
      .flatMap(({ unknownSources }) => unknownSources)
      .filter(({ state }) => isDeleted && state === 'NotFound');
    // The other holders of a target with no record may all be letting go at this moment too.
    const isWatching =
      !isDeleted && ofKind.some((each) => !recordOf(each.object) && recordFor(each));
    if (isNamed || isUnread || isWatching || holds.length > vanished.length) continue;
    finished.push({ ...kind, vanished });
  }
  return { touched, finished };
}
