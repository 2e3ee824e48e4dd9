// Which objects of one kind a policy's entries choose.
import {
  compileSelector,
  entry,
  identityView,
  kindOf,
  Unavailable,
  WATCHED,
  type Kind,
  type Query,
  type Reads,
} from '@deckhands/kit';
import { ensure, jsonEqual } from '@deckhands/kit/internal';
import { Cluster, CLUSTER_NAME_LABEL } from '@deckhands/kit/kinds';
import { CONTROL_PLANE_KINDS } from '../api/capz.ts';
import { isMoved, type ReadObject } from '../api/object.ts';
import type { Policy } from '../api/policy.ts';
import { HELD_LABEL } from '../api/record.ts';
import { sourceId, type SourceRef } from '../api/source.ts';
import { deliverersOf, isAmong } from './self-lock.ts';
import type { ObservedSource, Scope } from './sources.ts';

/** How many targets a policy may choose. One that sources share counts once for each. */
export const MAX_TARGETS = 20_000;

/** An entry of `spec.targets`, or one that a source brings. */
export interface Rule extends Omit<Policy['spec']['targets'][number], 'apiVersion' | 'kind'> {
  readonly kind: Kind;
  /** Brought by an AzureManagedControlPlane, which need not have every kind installed. */
  readonly isImplied?: boolean;
}

export interface Chosen {
  /** A self-lock is passed over, because it delivers that source or the policy. */
  readonly choices: {
    object: ReadObject;
    source: ObservedSource | undefined;
    isSelfLock: boolean;
  }[];
  /** Their `names` that match nothing. */
  readonly missing: Iterable<string>;
}

export function rulesOf({ spec }: Policy): Rule[] {
  const implied = spec.source?.kind === 'AzureManagedControlPlane' ? CONTROL_PLANE_KINDS : [];
  return [
    ...spec.targets.map((rule) => ({ ...rule, kind: kindOf(rule) })),
    ...implied.map((kind) => ({ kind, ownedBySource: true, isImplied: true })),
  ];
}

/** The namespaces in which a policy can have holds, whatever its spec says now. */
export function reachOf({ metadata }: Policy): Query['namespace'] {
  return metadata.namespace ?? WATCHED;
}

/** The narrowest list that covers all that a rule may choose, or `undefined` if that is nothing. */
export function queryOf(scope: Scope, rule: Rule, isNamespaced: boolean): Query | undefined {
  const { policy, sources } = scope;
  const namespace = namespacesOf(scope, isNamespaced);
  const { names, selector = {} } = rule;
  if (isSharedBySources(scope, rule)) return { namespace, names, selector: rule.selector };
  if (rule.ownedBySource) {
    const beside = [...new Set(sources.flatMap((source) => source.namespace ?? []))];
    return isNamespaced ? { namespace: beside } : undefined;
  }
  if (policy.spec.source?.selector) {
    const ofAny = { key: CLUSTER_NAME_LABEL, operator: 'Exists' } as const;
    const matchExpressions = [...(selector.matchExpressions ?? []), ofAny];
    return { namespace, selector: { ...selector, matchExpressions } };
  }
  const name = sources[0]?.clusterName;
  // No object can have a longer name as a label.
  if (!name || name.length > 63) return undefined;
  return { namespace, selector: { matchLabels: { [CLUSTER_NAME_LABEL]: name } } };
}

export function namespacesOf(
  { namespaces }: Scope,
  isNamespaced: boolean,
): readonly string[] | undefined {
  if (!isNamespaced) return undefined;
  if (namespaces instanceof Unavailable) throw namespaces;
  return namespaces;
}

/** Whether a rule chooses the same objects whatever the source. */
function isSharedBySources({ policy }: Scope, { names, selector }: Rule): boolean {
  return names !== undefined || (selector !== undefined && !policy.spec.source?.selector);
}

/** Applies one kind's rules to its `candidates`. `undefined` if they choose more than `limit`. */
export function choose(
  reads: Reads,
  scope: Scope,
  rules: readonly Rule[],
  kind: Kind,
  candidates: readonly ReadObject[],
  limit = MAX_TARGETS,
): Chosen | undefined {
  const { policy, sources } = scope;
  const choices: Chosen['choices'] = [];
  const missing = new Set<string>();
  const ownDeliverers = deliverersOf(policy);
  const choosers = policy.spec.source ? sources : [undefined];
  const chooserFor = choosing(reads, scope, kind, candidates);

  for (const rule of rules) {
    const chosenFor = chooserFor(rule);
    const unmatched = new Set(choosers.length > 0 ? rule.names : []);
    for (const source of choosers) {
      const chosen = chosenFor(source);
      if (choices.length + chosen.length > limit) return undefined;
      const deliverers = [...ownDeliverers, ...(source?.deliverers ?? [])];
      for (const object of chosen) {
        const isSelfLock = !rule.allowSelfLock && isAmong(deliverers, object);
        // A move has wiped such an object's record, and its copy elsewhere is the one that counts.
        if (!isMoved(object)) choices.push({ object, source, isSelfLock });
        unmatched.delete(object.metadata.name);
      }
    }
    for (const name of unmatched) missing.add(`${rule.kind.kind} ${name}`);
  }
  return { choices, missing };
}

/** Returns a function from a rule, and then a source, to the objects that are chosen. */
function choosing(
  reads: Reads,
  scope: Scope,
  kind: Kind,
  candidates: readonly ReadObject[],
): (rule: Rule) => (source: ObservedSource | undefined) => ReadObject[] {
  const namespaces = namespacesOf(scope, reads.resource(kind).namespaced);
  const allowed = namespaces && new Set<string | undefined>(namespaces);
  const isAllowed = ({ metadata }: ReadObject): boolean => allowed?.has(metadata.namespace) ?? true;
  const byTerm = new Map<string, ReadObject[]>();
  for (const object of candidates) {
    for (const term of termsOf(object)) ensure(byTerm, term, () => []).push(object);
  }
  const lookup = (term: string): ReadObject[] => byTerm.get(term)?.filter(isAllowed) ?? [];

  return (rule) => {
    const { matches } = compileSelector(rule.selector);
    if (isSharedBySources(scope, rule)) {
      const chosen =
        rule.names?.flatMap((name) => lookup(`name ${name}`)) ??
        candidates.filter((object) => isAllowed(object) && matches(object.metadata.labels));
      return () => chosen;
    }
    if (rule.ownedBySource) {
      return (source) => (source && byTerm.get(ownerTerm(rule, source))) ?? [];
    }
    return (source) => {
      const name = source?.clusterName;
      if (!source || !name) return [];
      // In another namespace that has a Cluster of the same name, the label means that one.
      const isNamesake = (other: string | undefined): boolean =>
        other !== undefined &&
        other !== source.namespace &&
        reads.get(identityView(Cluster), { namespace: other, name }) !== undefined;
      return lookup(`cluster ${name}`).filter(
        ({ metadata }) => matches(metadata.labels) && !isNamesake(metadata.namespace),
      );
    };
  };
}

/** Whether every policy would choose both or neither of two states of an object. */
export function choosesAlike(a: ReadObject, b: ReadObject | undefined): boolean {
  const basis = (object: ReadObject): unknown[] => {
    const { uid, labels, ownerReferences = [] } = object.metadata;
    return [uid, { ...labels, [HELD_LABEL]: undefined }, ownerReferences, isMoved(object)];
  };
  return b !== undefined && jsonEqual(basis(a), basis(b));
}

/** The term under which {@link termsOf} files what a source owns. */
export function ownerTerm({ isImplied }: Pick<Rule, 'isImplied'>, source: SourceRef): string {
  return `${isImplied ? 'controller' : 'owner'} ${sourceId(source)}`;
}

export function termsOf(object: ReadObject): string[] {
  const { name, namespace, labels, ownerReferences = [] } = object.metadata;
  const cluster = entry(labels, CLUSTER_NAME_LABEL);
  return [
    `name ${name}`,
    ...(cluster ? [`cluster ${cluster}`] : []),
    // By name, because a move gives every object a new uid.
    ...ownerReferences.flatMap((owner) => {
      const source = { kind: kindOf(owner), namespace, name: owner.name };
      const asOwner = ownerTerm({}, source);
      return owner.controller ? [asOwner, ownerTerm({ isImplied: true }, source)] : [asOwner];
    }),
  ];
}
