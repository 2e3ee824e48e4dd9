// Finds what a policy chooses, and what it still holds.
import {
  ensure,
  hasAnnotation,
  isNotInstalled,
  isTerminating,
  kindText,
  Unavailable,
  withRuleToAdd,
  type Kind,
  type Reads,
} from '@deckhands/kit';
import { DELETE_FOR_MOVE_ANNOTATION } from '@deckhands/kit/kinds';
import type { Policy } from './api.ts';
import { choose, heldBy, rulesOf, type Rule, type Searched } from './choose.ts';
import { parseKindText, readDefinition, touchedKinds } from './kinds.ts';
import type { Source } from './sources.ts';
import type { Problem } from './status.ts';
import { ASO, switchFor, type Observed, type Switch } from './switches.ts';

/** An object that a policy chooses or holds. */
export interface Target {
  readonly object: Observed;
  readonly kind: SurveyedKind;
  /** The sources that it is chosen for. `undefined` stands in for a policy that has none. */
  readonly choosers: Set<Source | undefined>;
  /** The sources for which it was passed over, because it delivers them or the policy. */
  readonly locks: Set<Source | undefined>;
}

/** A kind that was looked at. */
export interface SurveyedKind {
  readonly name: string;
  readonly how: Switch | undefined;
  /** Whether the spec names it, and not only the list of touched kinds. */
  readonly isInSpec: boolean;
  /** Where its holds were looked up. Absent if that failed, or it is not installed. */
  readonly searched: Searched | undefined;
  /** Why it is not known which of its objects are chosen, or held. */
  problem: Problem | undefined;
}

/** Everything that a policy concerns. */
export interface Survey {
  readonly kinds: readonly SurveyedKind[];
  readonly targets: readonly Target[];
  /** Entries of `names` that matched nothing. */
  readonly missing: readonly string[];
}

/** How many sources a policy may follow. */
const MAX_SOURCES = 5000;
/** How many targets a policy may choose. One that sources share counts once for each. */
const MAX_TARGETS = 20_000;

/** Looks at every kind that a policy names or has touched. One that fails does not stop the rest. */
export function survey(
  ctx: Reads,
  policy: Policy,
  sources: readonly Source[],
  switches: readonly Switch[],
): Survey {
  const rulesByKind = new Map<string, Rule[]>();
  for (const rule of rulesOf(policy)) ensure(rulesByKind, kindText(rule.kind), () => []).push(rule);
  for (const name of touchedKinds(policy)) ensure(rulesByKind, name, () => []);

  const targets = new Map<string, Target>();
  const missing: string[] = [];
  let room = MAX_TARGETS;

  const kinds = [...rulesByKind].map(([name, rules]) => {
    const { kind, held } = findHeld(ctx, policy, name, rules, switches);
    const targetFor = (object: Observed): Target =>
      ensure(targets, object.metadata.uid, () => ({
        object,
        kind,
        choosers: new Set(),
        locks: new Set(),
      }));
    held.forEach(targetFor);
    const { searched, isInSpec } = kind;
    if (!searched || !isInSpec || kind.problem || isTerminating(policy)) return kind;

    // A limit stops new holds. Those that there are still end with their pause.
    const refuse = (reason: string, message: string): SurveyedKind =>
      Object.assign(kind, { problem: { object: name, reason, message } });
    if (sources.length > MAX_SOURCES) {
      const message = `spec.source.selector matches more than ${MAX_SOURCES} sources. Split the policy`;
      return refuse('TooManySources', message);
    }
    const found = ctx.attempt(() => choose(ctx, policy, sources, rules, searched, room));
    if (found instanceof Unavailable)
      return Object.assign(kind, { problem: kindProblem(name, found) });
    if (!found) {
      const message = `With this kind, spec.targets chooses more than ${MAX_TARGETS} objects. Split the policy`;
      return refuse('TooManyTargets', message);
    }
    room -= found.choices.length;
    for (const { object, source, isLock } of found.choices) {
      targetFor(object)[isLock ? 'locks' : 'choosers'].add(source);
    }
    for (const each of found.missing) missing.push(each);
    return kind;
  });

  // A move has wiped such an object's record, and its copy elsewhere is the one that counts.
  const staying = [...targets.values()].filter(
    ({ object }) => !hasAnnotation(object, DELETE_FOR_MOVE_ANNOTATION),
  );
  return { kinds, targets: staying, missing };
}

function findHeld(
  ctx: Reads,
  policy: Policy,
  name: string,
  rules: readonly Rule[],
  switches: readonly Switch[],
): { kind: SurveyedKind; held: Observed[] } {
  const anyVersion = parseKindText(name);
  const how = switchFor(switches, anyVersion);
  const base = { name, how, isInSpec: rules.length > 0, searched: undefined };
  const problem = (reason: string, message: string): Problem => ({ object: name, reason, message });
  const noSwitch = how
    ? undefined
    : problem('UnknownSwitch', 'This kind has no switch. An administrator can add one');
  if (noSwitch && !touchedKinds(policy).includes(name)) {
    return { kind: { ...base, problem: noSwitch }, held: [] };
  }

  const search = (named: Kind): { kind: SurveyedKind; held: Observed[] } => {
    const isNamespaced = ctx.resource(named).namespaced;
    if (!isNamespaced && policy.metadata.namespace) {
      const refusal = problem('ClusterScoped', 'Only a ClusterPausePolicy reaches this kind');
      return { kind: { ...base, problem: refusal }, held: [] };
    }
    // ASO's versions differ in their fields, so a patch through any other one may lose some.
    const stored = how === ASO ? readDefinition(ctx, named)?.storageVersion : undefined;
    const kind = { ...named, version: stored ?? named.version };
    const searched = { kind, isNamespaced };
    const held = heldBy(ctx, policy, kind);
    return { kind: { ...base, searched, problem: base.isInSpec ? noSwitch : undefined }, held };
  };

  const found = ctx.attempt(() => search(rules[0]?.kind ?? anyVersion));
  if (!(found instanceof Unavailable)) return found;
  const isHarmless = isNotInstalled(found) && rules.every((rule) => rule.isImplied);
  const failed = { problem: isHarmless ? undefined : kindProblem(name, found) };
  // Holds must still end after the version in the spec has been retired.
  const retry = found.reason === 'VersionNotServed' ? ctx.attempt(() => search(anyVersion)) : found;
  if (retry instanceof Unavailable) return { kind: { ...base, ...failed }, held: [] };
  return { ...retry, kind: { ...retry.kind, ...failed } };
}

/** What to say of a kind that cannot be read. */
export function kindProblem(object: string, { reason, message, cause }: Unavailable): Problem {
  if (reason !== 'Forbidden') return { object, reason, message };
  return { object, reason, message: withRuleToAdd(cause, ['get', 'list', 'watch', 'patch']) };
}
