// Turns the targets' outcomes into a guard's status.
import { listed, nameOf, truncate } from '@deckhands/kit';
import type { Outcome } from '../act/outcome.ts';
import { MAX_LISTED_BLOCKERS, MAX_LISTED_TARGETS, PHASES } from '../api/guard.ts';
import type { Blocker, Guard, Phase, TargetStatus } from '../api/guard.ts';
import type { Problem } from '../api/reasons.ts';
import { isRecreated } from '../decide/waves.ts';

/** A guard's status. Each condition is given by its problem, if there is one. */
export interface Summary {
  readonly held: number;
  readonly targets: TargetStatus[];
  readonly Ready: Problem | undefined;
  readonly Blocking: Problem | undefined;
  readonly Stalled: Problem | undefined;
}

/** A name that is safe to repeat. Those of roles and bindings can be of any length. */
export function shortened(name: string): string {
  return truncate(name, 512);
}

/** A target's first blockers. */
export function blockersOf({ object: target, dependents }: Outcome): Blocker[] {
  return (dependents?.remaining ?? []).slice(0, MAX_LISTED_BLOCKERS).map((dependent) => {
    const { kind, metadata } = dependent.object;
    return {
      dependent: dependent.entry.name,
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
export function describeWait(outcome: Outcome): string {
  const blockers = blockersOf(outcome).map((blocker) => {
    const { deletionTimestamp: since, finalizers } = blocker;
    const state = since ? `deleted at ${since}` : 'not deleted';
    return `${blockerName(blocker)} (${state}${finalizers ? `; finalizers: ${finalizers.join(' ')}` : ''})`;
  });
  const more = (outcome.dependents?.remaining.length ?? 0) - blockers.length;
  const since = outcome.object.metadata.deletionTimestamp;
  return `Waiting since ${since} for ${blockers.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

/** Sums up a run. `problems` are the guard's own, and `stalls` those of its draining targets. */
export function summarize(
  guard: Guard,
  outcomes: readonly Outcome[],
  problems: readonly Problem[],
  stalls: readonly Problem[],
): Summary {
  const inPhase = (phase: Phase): Outcome[] => outcomes.filter((each) => each.phase === phase);
  const namesIn = (phase: Phase): string[] => inPhase(phase).map(({ object }) => nameOf(object));
  const [draining, guarded] = [namesIn('Draining'), namesIn('Guarded')];
  const isDeny = guard.spec.mode === 'Deny';
  const blocks: Problem[] = [];
  if (draining.length > 0)
    blocks.push({ reason: 'Draining', message: `Holding ${listed(draining)}` });
  if (isDeny && guarded.length > 0 && !problems.some(({ reason }) => reason === 'PolicyMissing')) {
    blocks.push({ reason: 'Denying', message: `Refusing to delete ${listed(guarded)}` });
  }
  const ofTargets = outcomes.flatMap((each) => each.problem ?? each.dependents?.problem ?? []);
  const targets = PHASES.flatMap((phase) => inPhase(phase).map((outcome) => ({ outcome, phase })))
    .slice(0, MAX_LISTED_TARGETS)
    .map(({ outcome, phase }) => statusOf(outcome, phase, isDeny));
  return {
    held: draining.length + guarded.length,
    targets,
    Ready: firstOf([...ofTargets, ...problems]),
    Blocking: firstOf(blocks),
    Stalled: firstOf(stalls),
  };
}

/** The reason of the first problem, with the messages of a few. */
function firstOf(problems: readonly Problem[]): Problem | undefined {
  const messages = [...new Set(problems.map(({ message }) => message))].slice(0, 3);
  return problems[0] && { reason: problems[0].reason, message: messages.join('; ') };
}

function statusOf(outcome: Outcome, phase: Phase, isDeny: boolean): TargetStatus {
  const { name, namespace, uid, deletionTimestamp } = outcome.object.metadata;
  const { dependents } = outcome;
  const isBlocked = phase === 'Draining' || (isDeny && phase === 'Guarded');
  return {
    name: shortened(name),
    namespace,
    uid,
    phase,
    deletionTimestamp,
    remaining: dependents?.problem ? undefined : dependents?.remaining.length,
    blockers: isBlocked ? blockersOf(outcome) : undefined,
  };
}
