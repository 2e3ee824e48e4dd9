// Turns where the targets stand into a guard's status.
import { AS_EXPECTED, listed, nameOf, truncate } from '@deckhands/kit';
import {
  MAX_LISTED_BLOCKERS,
  MAX_LISTED_TARGETS,
  PHASES,
  type Blocker,
  type Guard,
  type Phase,
  type Problem,
  type TargetStatus,
} from './api.ts';
import { deadlineOf } from './decision.ts';
import { isRecreated } from './survey.ts';
import type { Standing } from './tend.ts';

/** A condition, less its type and time. */
interface Verdict extends Problem {
  readonly status: boolean;
}

/** A guard's status. */
export interface Summary {
  readonly held: number;
  readonly targets: TargetStatus[];
  readonly Ready: Verdict;
  readonly Blocking: Verdict;
  readonly Stalled: Verdict;
}

/** A name that is safe to repeat. Those of roles and bindings can be of any length. */
export function shortened(name: string): string {
  return truncate(name, 512);
}

/** Why a draining target will not go by itself, other than a cycle. */
export function stallOf(guard: Guard, standing: Standing, now: Date): Problem | undefined {
  const { object, problem = standing.survey?.problem } = standing;
  if (problem || now.getTime() < deadlineOf(guard, object)) return problem;
  const message = `${nameOf(object)} has waited for more than ${guard.spec.timeout?.after}`;
  return { reason: 'TimedOut', message };
}

/** A target's first blockers. */
export function blockersOf({ object: target, survey }: Standing): Blocker[] {
  return (survey?.remaining ?? []).slice(0, MAX_LISTED_BLOCKERS).map((dependent) => {
    const { kind, metadata } = dependent.object;
    return {
      dependent: dependent.rule.name,
      kind,
      namespace: metadata.namespace,
      name: shortened(metadata.name),
      finalizers: metadata.finalizers?.slice(0, MAX_LISTED_BLOCKERS),
      deletionTimestamp: metadata.deletionTimestamp,
      recreated: isRecreated(dependent, target) || undefined,
    };
  });
}

/** A blocker as messages name it. */
export function blockerName({ kind, namespace, name }: Blocker): string {
  return nameOf({ apiVersion: '', kind, metadata: { namespace, name } });
}

/** What a draining target waits for, in a sentence. */
export function describeWait(standing: Standing): string {
  const blockers = blockersOf(standing).map((blocker) => {
    const { deletionTimestamp: since, finalizers } = blocker;
    const state = since ? `deleted at ${since}` : 'not deleted';
    return `${blockerName(blocker)} (${state}${finalizers ? `; finalizers: ${finalizers.join(' ')}` : ''})`;
  });
  const more = (standing.survey?.remaining.length ?? 0) - blockers.length;
  const since = standing.object.metadata.deletionTimestamp;
  return `Waiting since ${since} for ${blockers.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/** Sums up a pass. `problems` are the guard's own, and `stalls` those of its draining targets. */
export function summarize(
  guard: Guard,
  standings: readonly Standing[],
  problems: readonly Problem[],
  stalls: readonly Problem[],
): Summary {
  const namesIn = (phase: Phase): string[] =>
    standings.filter((each) => each.phase === phase).map(({ object }) => nameOf(object));
  const [draining, guarded] = [namesIn('Draining'), namesIn('Guarded')];
  const isDeny = guard.spec.mode === 'Deny';
  const blocks = [
    ...(draining.length > 0
      ? [{ reason: 'Draining', message: `Holding ${listed(draining)}` }]
      : []),
    ...(isDeny && guarded.length > 0 && !problems.some(({ reason }) => reason === 'PolicyMissing')
      ? [{ reason: 'Denying', message: `Refusing to delete ${listed(guarded)}` }]
      : []),
  ];
  const ofTargets = standings.flatMap(({ problem, survey }) => problem ?? survey?.problem ?? []);
  const targets = PHASES.flatMap((phase) =>
    standings.filter((each) => each.phase === phase).map((standing) => ({ standing, phase })),
  );
  const unready = firstOf([...ofTargets, ...problems]);
  return {
    held: draining.length + guarded.length,
    targets: targets
      .slice(0, MAX_LISTED_TARGETS)
      .map(({ standing, phase }) => statusOf(standing, phase, isDeny)),
    Ready: { ...unready, status: !unready.status },
    Blocking: firstOf(blocks),
    Stalled: firstOf(stalls),
  };
}

/** True if there is any problem, with the reason of the first and the messages of a few. */
function firstOf(problems: readonly Problem[]): Verdict {
  const messages = [...new Set(problems.map(({ message }) => message))].slice(0, 3);
  const reason = problems[0]?.reason ?? AS_EXPECTED;
  return { status: problems.length > 0, reason, message: messages.join('; ') };
}

function statusOf(standing: Standing, phase: Phase, isDeny: boolean): TargetStatus {
  const { name, namespace, uid, deletionTimestamp } = standing.object.metadata;
  const { survey } = standing;
  const isBlocked = phase === 'Draining' || (isDeny && phase === 'Guarded');
  return {
    name: shortened(name),
    namespace,
    uid,
    phase,
    deletionTimestamp,
    remaining: survey?.problem ? undefined : survey?.remaining.length,
    blockers: isBlocked ? blockersOf(standing) : undefined,
  };
}
