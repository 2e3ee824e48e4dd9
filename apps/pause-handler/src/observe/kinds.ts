// Whether, and in which version, a policy can read a kind.
import {
  isNotInstalled,
  listAt,
  textAt,
  Unavailable,
  valueAt,
  view,
  withRuleToAdd,
  type Key,
  type Kind,
  type Reads,
} from '@deckhands/kit';
import { CustomResourceDefinition } from '@deckhands/kit/kinds';
import { parseKindText, type ReadObject } from '../api/object.ts';
import type { Policy } from '../api/policy.ts';
import type { Problem } from '../api/reasons.ts';
import { ASO, switchFor, type Switch, type Traits } from '../api/switches.ts';
import { touchedKinds } from '../api/touched-kinds.ts';
import { heldBy } from './candidates.ts';
import type { Rule } from './choose.ts';

/** A kind that a policy names or has touched. */
export interface TargetKind {
  readonly name: string;
  readonly how: Switch | undefined;
  /** Empty if only the list of touched kinds names it. */
  readonly rules: readonly Rule[];
  /** The version in which it is read. Absent if that failed, or it is not installed. */
  readonly searched?: Kind | undefined;
  readonly held: readonly ReadObject[];
  /** Why it is not known which of its objects are chosen, or held. */
  readonly problem?: Problem | undefined;
}

const NO_SWITCH: Problem = {
  reason: 'UnknownSwitch',
  message: 'This kind has no switch. An administrator can add one',
};
const NOT_OBEYED: Problem = {
  reason: 'UnknownSwitch',
  message:
    'This kind ignores the switch that others in its domain obey. If it has one, an administrator can add it',
};
const CLUSTER_SCOPED: Problem = {
  reason: 'ClusterScoped',
  message: 'Only a ClusterPausePolicy reaches this kind',
};

/** Finds a kind's switch, and the policy's holds in it. */
export function observeKind(
  reads: Reads,
  policy: Policy,
  name: string,
  rules: readonly Rule[],
  switches: readonly Switch[],
  backedUp: readonly Key[],
): TargetKind {
  const anyVersion = parseKindText(name);
  const base = { name, how: switchFor(switches, anyVersion), rules, held: [] };
  const isTouched = touchedKinds(policy).includes(name);
  if (!base.how && !isTouched && !mayHaveDefinition(anyVersion))
    return { ...base, problem: NO_SWITCH };

  const search = (named: Kind): TargetKind => {
    const { namespaced, version } = reads.resource(named);
    const isSure = base.how && !base.how.isObeyedBy;
    const definition = isSure ? undefined : readDefinition(reads, named);
    const how = switchFor(switches, named, definition);
    const isObeyed = !how?.isObeyedBy || (definition && how.isObeyedBy(named, definition));
    const problem = how ? (isObeyed ? undefined : NOT_OBEYED) : NO_SWITCH;
    if (problem && !isTouched) return { ...base, problem };
    if (!namespaced && policy.metadata.namespace) return { ...base, problem: CLUSTER_SCOPED };
    // ASO's versions differ in their fields, so a patch through any other one may lose some.
    const stored = how === ASO ? definition?.storageVersion : undefined;
    const kind = { ...named, version: stored ?? version };
    const held = heldBy(reads, policy, kind, backedUp);
    return { ...base, how, searched: kind, held, problem: rules.length > 0 ? problem : undefined };
  };

  const found = reads.attempt(() => search(rules[0]?.kind ?? anyVersion));
  if (!(found instanceof Unavailable)) return found;
  const isHarmless = isNotInstalled(found) && rules.every((rule) => rule.isImplied);
  const problem = isHarmless ? undefined : kindProblem(found);
  // Holds must still end after the version in the spec has been retired.
  const isRetired = found.reason === 'VersionNotServed';
  const retry = isRetired ? reads.attempt(() => search(anyVersion)) : found;
  return { ...(retry instanceof Unavailable ? base : retry), problem };
}

export function kindProblem({ reason, message, cause }: Unavailable): Problem {
  if (reason !== 'Forbidden') return { reason, message };
  return { reason, message: withRuleToAdd(cause, ['get', 'list', 'watch', 'patch']) };
}

export interface Definition extends Traits {
  /** The version in which objects are stored, if it is served. */
  readonly storageVersion: string | undefined;
}

/** The view of a CRD. */
export function definitionOf(crd: ReadObject): Definition {
  const versions = listAt(crd, ['spec', 'versions']);
  const stored = versions.find(
    (version) => valueAt(version, ['storage']) === true && valueAt(version, ['served']) === true,
  );
  return {
    storageVersion: textAt(stored, ['name']),
    versions: versions.flatMap((version) => textAt(version, ['name']) ?? []),
    categories: listAt(crd, ['spec', 'names', 'categories']).map(String),
    labels: crd.metadata.labels,
  };
}

function mayHaveDefinition({ group }: Kind): boolean {
  return group.includes('.');
}

/** A kind's CRD, or `undefined` for a built-in kind. It watches that one CRD alone. */
export function readDefinition(reads: Reads, kind: Kind): Definition | undefined {
  if (!mayHaveDefinition(kind)) return undefined;
  const name = `${reads.resource(kind).plural}.${kind.group}`;
  return reads.get(view(CustomResourceDefinition, definitionOf, { name }), name);
}
