// Finds what a policy chooses, and what it still holds.
import { isTerminating, Unavailable, type Key, type Reads } from '@deckhands/kit';
import { ensure, kindText, parseKey } from '@deckhands/kit/internal';
import { backupsIn, pooledBackups, standIn, type ReadPolicy } from '../api/backups.ts';
import { objectId, type ReadObject } from '../api/object.ts';
import {
  ClusterPausePolicy,
  PausePolicy,
  policyId,
  type Policy,
  type StatusProblem,
} from '../api/policy.ts';
import type { Problem } from '../api/reasons.ts';
import { holdsIn, recordOf, type Holder, type PauseRecord } from '../api/record.ts';
import { isOn, isSetByUs, type Switch } from '../api/switches.ts';
import { touchedKinds } from '../api/touched-kinds.ts';
import { candidatesOf } from './candidates.ts';
import { choose, MAX_TARGETS, reachOf, rulesOf, type Chosen, type Rule } from './choose.ts';
import { kindProblem, observeKind, type TargetKind } from './kinds.ts';
import type { ObservedSource, Scope } from './sources.ts';

/** An object that a policy chooses or holds. */
export interface Target {
  readonly object: ReadObject;
  readonly kind: TargetKind;
  /** What policies have kept of its record. */
  readonly backup: PauseRecord | undefined;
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

/** A target's record, or the backup that stands in for it. */
export function recordFor({ object, kind, backup }: Target): PauseRecord | undefined {
  const record = recordOf(object) ?? standIn(object, kind.how, backup);
  return record instanceof Error ? undefined : record;
}

/** A policy's holds on a target. */
export function holdsOn(target: Target, policy: string): Holder[] {
  return holdsIn(recordFor(target), policy);
}

const MAX_SOURCES = 5000;
const NOT_FOUND: Problem = { reason: 'TargetNotFound', message: 'It does not exist' };

/** Reads every kind that a policy names or has touched. One that fails does not stop the rest. */
export function findTargets(reads: Reads, scope: Scope, switches: readonly Switch[]): Selection {
  const { policy } = scope;
  const rulesByKind = new Map<string, Rule[]>();
  for (const rule of rulesOf(policy)) ensure(rulesByKind, kindText(rule.kind), () => []).push(rule);
  for (const name of touchedKinds(policy)) ensure(rulesByKind, name, () => []);

  const targets = new Map<string, Target>();
  const missing: StatusProblem[] = [];
  let room = MAX_TARGETS;
  const backupOf = backupFinder(reads, policy);

  const kinds = [...rulesByKind].map(([name, rules]) => {
    const found = observeKind(reads, policy, name, rules, switches, backedUpIn(policy, name));
    const { problem, choices = [], missing: names = [] } = chooseIn(reads, scope, found, room);
    const kind = { ...found, problem };
    const targetFor = (object: ReadObject): Target =>
      ensure(targets, object.metadata.uid, () => ({
        object,
        kind,
        backup: backupOf(object, kind.how),
        chosenFor: new Set(),
        selfLocks: new Set(),
      }));
    for (const { object, source, isSelfLock } of choices) {
      targetFor(object)[isSelfLock ? 'selfLocks' : 'chosenFor'].add(source);
    }
    kind.held.forEach(targetFor);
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
  { rules, searched, held, problem }: TargetKind,
  room: number,
): Partial<Chosen> & Pick<TargetKind, 'problem'> {
  if (!searched || rules.length === 0 || problem || isTerminating(scope.policy)) return { problem };
  if (scope.sources.length > MAX_SOURCES) {
    const message = `spec.source.selector matches more than ${MAX_SOURCES} sources. Split the policy`;
    return { problem: { reason: 'TooManySources', message } };
  }
  const chosen = reads.attempt(() => {
    // Held objects come by another watch, and none may be let go only because that one is ahead.
    const all = [...held, ...candidatesOf(reads, scope, rules, searched)];
    const distinct = new Map(all.map((object) => [object.metadata.uid, object]));
    return choose(reads, scope, rules, searched, [...distinct.values()], room);
  });
  if (chosen instanceof Unavailable) return { problem: kindProblem(chosen) };
  const message = `With this kind, spec.targets chooses more than ${MAX_TARGETS} objects. Split the policy`;
  return chosen ?? { problem: { reason: 'TooManyTargets', message } };
}

function backedUpIn({ status }: Policy, kind: string): Key[] {
  const entries = status?.backups?.filter((each) => each.kind === kind) ?? [];
  return entries.flatMap(({ objects }) => objects.map(parseKey));
}

/** Other policies are read only for a pause of ours that has lost its record, as they may share it. */
function backupFinder(
  reads: Reads,
  policy: Policy,
): (object: ReadObject, how: Switch | undefined) => PauseRecord | undefined {
  const own = backupsIn(policy);
  let pooled: Map<string, PauseRecord> | undefined;
  return (object, how) => {
    const isLost = how && !recordOf(object) && isOn(object, how) && isSetByUs(object, how);
    if (!isLost) return own.get(objectId(object));
    const id = policyId(policy);
    const others = (): ReadPolicy[] =>
      [
        ...reads.list(PausePolicy, { namespace: reachOf(policy) }),
        ...reads.list(ClusterPausePolicy),
      ].filter((other) => policyId(other) !== id);
    return (pooled ??= pooledBackups([...others(), policy], id)).get(objectId(object));
  };
}
