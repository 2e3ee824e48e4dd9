// Which objects of one kind a policy's entries choose.
import {
  compileSelector,
  entry,
  identityView,
  index,
  kindOf,
  Unavailable,
  WATCHED,
  type Kind,
  type Query,
  type Reads,
} from '@deckhands/kit';
import { jsonEqual, kindText } from '@deckhands/kit/internal';
import { Cluster, CLUSTER_NAME_LABEL } from '@deckhands/kit/kinds';
import { CONTROL_PLANE_KINDS } from '../api/capz.ts';
import { isMoved, type ReadObject } from '../api/object.ts';
import { policyId, type Policy } from '../api/policy.ts';
import { HELD_LABEL, holdsOf } from '../api/record.ts';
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

export function heldBy(reads: Reads, policy: Policy, kind: Kind): ReadObject[] {
  const namespace = reachOf(policy);
  const held = reads.lookup(index(kind, termsOf), `holder ${policyId(policy)}`, { namespace });
  return held.filter((object) => !isMoved(object));
}

/** Applies one kind's rules. `undefined` if they choose more than `limit`. */
export function choose(
  reads: Reads,
  scope: Scope,
  rules: readonly Rule[],
  kind: Kind,
  limit = MAX_TARGETS,
): Chosen | undefined {
  const { policy, sources } = scope;
  const choices: Chosen['choices'] = [];
  const missing = new Set<string>();
  const ownDeliverers = deliverersOf(policy);
  const choosers = policy.spec.source ? sources : [undefined];
  const chooserFor = choosing(reads, scope, kind);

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
  { policy, namespaces: chosenNamespaces }: Scope,
  kind: Kind,
): (rule: Rule) => (source: ObservedSource | undefined) => ReadObject[] {
  const isNamespaced = reads.resource(kind).namespaced;
  const namespaces = isNamespaced ? chosenNamespaces : undefined;
  if (namespaces instanceof Unavailable) throw namespaces;
  const byTerm = index(kind, termsOf);
  const allowed = namespaces && new Set<string | undefined>(namespaces);
  // Asking each namespace about each term would take a fleet of 1,000 a million lookups.
  const lookup = (term: string): ReadObject[] =>
    reads
      .lookup(byTerm, term, { namespace: reads.namespaces && namespaces })
      .filter(({ metadata }) => allowed?.has(metadata.namespace) ?? true);

  return ({ names, selector, ownedBySource, isImplied }) => {
    if (names || (selector && !policy.spec.source?.selector)) {
      const chosen =
        names?.flatMap((name) => lookup(`name ${name}`)) ??
        reads.list(kind, { namespace: namespaces, selector });
      return () => chosen;
    }
    if (ownedBySource) {
      const relation = isImplied ? 'controller' : 'owner';
      return (source) => {
        if (!source?.namespace || !isNamespaced) return [];
        const term = `${relation} ${kindText(source.kind)}/${source.name}`;
        return reads.lookup(byTerm, term, { namespace: source.namespace });
      };
    }
    const { matches } = compileSelector(selector);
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

function termsOf(object: ReadObject): string[] {
  const { name, labels, ownerReferences = [] } = object.metadata;
  const cluster = entry(labels, CLUSTER_NAME_LABEL);
  return [
    `name ${name}`,
    ...(cluster ? [`cluster ${cluster}`] : []),
    // By name, because a move gives every object a new uid.
    ...ownerReferences.flatMap((owner) => {
      const id = `${kindText(kindOf(owner))}/${owner.name}`;
      return owner.controller ? [`owner ${id}`, `controller ${id}`] : [`owner ${id}`];
    }),
    ...holdsOf(object).map(({ policy }) => `holder ${policy}`),
  ];
}
