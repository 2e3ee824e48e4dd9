// Finds what a policy chooses, and what it still holds.
import { isTerminating, kindOf, Unavailable, type Reads } from '@deckhands/kit';
import { ensure, kindText } from '@deckhands/kit/internal';
import type { ReadObject } from '../api/object.ts';
import { CLUSTERCTL_LABEL, type StatusProblem } from '../api/policy.ts';
import { isClusterApi } from '../api/source.ts';
import type { Switch } from '../api/switches.ts';
import { touchedKinds } from '../api/touched-kinds.ts';
import { choose, MAX_TARGETS, rulesOf, type Chosen, type Rule } from './choose.ts';
import { kindProblem, observeKind, readDefinition, type TargetKind } from './kinds.ts';
import type { ObservedSource, Scope } from './sources.ts';

/** An object that a policy chooses or holds. */
export interface Target {
  readonly object: ReadObject;
  readonly kind: TargetKind;
  /** The sources that it is chosen for. `undefined` stands in for a policy that has none. */
  readonly chosenFor: Set<ObservedSource | undefined>;
  /** The sources for which it was passed over, because it delivers them or the policy. */
  readonly selfLocks: Set<ObservedSource | undefined>;
}

export interface Selection {
  readonly kinds: readonly TargetKind[];
  readonly targets: readonly Target[];
  /** Entries of `names` that matched nothing. */
  readonly missing: readonly StatusProblem[];
}

const MAX_SOURCES = 5000;
const NOT_FOUND = { reason: 'TargetNotFound', message: 'It does not exist' };

/** Reads every kind that a policy names or has touched. One that fails does not stop the rest. */
export function findTargets(reads: Reads, scope: Scope, switches: readonly Switch[]): Selection {
  const { policy } = scope;
  const rulesByKind = new Map<string, Rule[]>();
  for (const rule of rulesOf(policy)) ensure(rulesByKind, kindText(rule.kind), () => []).push(rule);
  for (const name of touchedKinds(policy)) ensure(rulesByKind, name, () => []);

  const targets = new Map<string, Target>();
  const missing: StatusProblem[] = [];
  let room = MAX_TARGETS;

  const kinds = [...rulesByKind].map(([name, rules]) => {
    const found = observeKind(reads, policy, name, rules, switches);
    const { problem, choices = [], missing: names = [] } = chooseIn(reads, scope, found, room);
    const kind = { ...found, problem };
    const targetFor = (object: ReadObject): Target =>
      ensure(targets, object.metadata.uid, () => ({
        object,
        kind,
        chosenFor: new Set(),
        selfLocks: new Set(),
      }));
    kind.held.forEach(targetFor);
    for (const { object, source, isSelfLock } of choices) {
      targetFor(object)[isSelfLock ? 'selfLocks' : 'chosenFor'].add(source);
    }
    for (const object of names) missing.push({ object, ...NOT_FOUND });
    room -= choices.length;
    return kind;
  });
  return { kinds, targets: [...targets.values()], missing };
}

/** A problem stops new holds. Those that there are still end with their pause. */
function chooseIn(
  reads: Reads,
  scope: Scope,
  { rules, searched, problem }: TargetKind,
  room: number,
): Partial<Chosen> & Pick<TargetKind, 'problem'> {
  if (!searched || rules.length === 0 || problem || isTerminating(scope.policy)) return { problem };
  if (scope.sources.length > MAX_SOURCES) {
    const message = `spec.source.selector matches more than ${MAX_SOURCES} sources. Split the policy`;
    return { problem: { reason: 'TooManySources', message } };
  }
  const chosen = reads.attempt(() => choose(reads, scope, rules, searched, room));
  if (chosen instanceof Unavailable) return { problem: kindProblem(chosen) };
  const message = `With this kind, spec.targets chooses more than ${MAX_TARGETS} objects. Split the policy`;
  return chosen ?? { problem: { reason: 'TooManyTargets', message } };
}

/** Warns of kinds whose objects belong to Cluster API's, and which a move would leave behind. */
export function unmovableKinds(reads: Reads, targets: readonly Target[]): StatusProblem[] {
  const owned = targets.filter(({ object }) =>
    object.metadata.ownerReferences?.some((owner) => isClusterApi(kindOf(owner))),
  );
  return [...new Set(owned.map(({ kind }) => kind))].flatMap(({ name, searched }) => {
    const definition = searched && reads.attempt(() => readDefinition(reads, searched));
    if (!(definition instanceof Unavailable) && definition?.isMovable) return [];
    const message =
      definition instanceof Unavailable
        ? `A move may leave these objects behind. ${definition.message}`
        : `A move will leave these objects behind, still held, because the kind has no CRD with the label ${CLUSTERCTL_LABEL}`;
    return [{ object: name, reason: 'NotMovable', message, impact: 'None' }];
  });
}
