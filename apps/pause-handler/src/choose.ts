// Which objects of one kind a policy's entries choose.
import {
  compileSelector,
  entry,
  hasAnnotation,
  index,
  jsonEqual,
  kindOf,
  kindText,
  WATCHED,
  type Kind,
  type Query,
  type Reads,
} from '@deckhands/kit';
import { CLUSTER_NAME_LABEL, DELETE_FOR_MOVE_ANNOTATION } from '@deckhands/kit/kinds';
import { policyId, type Policy, type TargetRule } from './api.ts';
import { CONTROL_PLANE_KINDS } from './capz.ts';
import { HELD_LABEL, holdsOf } from './record.ts';
import { deliverersOf, isAmong } from './self-lock.ts';
import { hasCluster, namespacesOf, type Source } from './sources.ts';
import type { Observed } from './switches.ts';

/** An entry of `spec.targets`, or one that a source brings. */
export interface Rule extends Omit<TargetRule, 'apiVersion' | 'kind'> {
  readonly kind: Kind;
  /** Brought by an AzureManagedControlPlane, which need not have every kind installed. */
  readonly isImplied?: boolean;
}

/** A kind in the version in which it is read. */
export interface Searched {
  readonly kind: Kind;
  readonly isNamespaced: boolean;
}

interface Choice {
  readonly object: Observed;
  /** `undefined` stands in for a policy that has no source. */
  readonly source: Source | undefined;
  /** Whether it is passed over, because it delivers that source or the policy. */
  readonly isLock: boolean;
}

/** Every rule of a policy. */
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

/** The objects on which a policy has holds. */
export function heldBy(ctx: Reads, policy: Policy, kind: Kind): Observed[] {
  const namespace = reachOf(policy);
  return ctx.lookup(index(kind, termsOf), `holder ${policyId(policy)}`, { namespace });
}

/** What rules choose, and their `names` that match nothing. `undefined` if it is over `limit`. */
export function choose(
  ctx: Reads,
  policy: Policy,
  sources: readonly Source[],
  rules: readonly Rule[],
  searched: Searched,
  limit: number,
): { choices: Choice[]; missing: Set<string> } | undefined {
  const choices: Choice[] = [];
  const missing = new Set<string>();
  const ownDeliverers = deliverersOf(policy);
  const choosers = policy.spec.source ? sources : [undefined];
  const chooserFor = choosing(ctx, policy, searched);

  for (const rule of rules) {
    const chosenFor = chooserFor(rule);
    const unmatched = new Set(choosers.length > 0 ? rule.names : []);
    for (const source of choosers) {
      const chosen = chosenFor(source);
      if (choices.length + chosen.length > limit) return undefined;
      const deliverers = [...ownDeliverers, ...(source?.deliverers ?? [])];
      for (const object of chosen) {
        choices.push({
          object,
          source,
          isLock: !rule.allowSelfLock && isAmong(deliverers, object),
        });
        unmatched.delete(object.metadata.name);
      }
    }
    for (const name of unmatched) missing.add(`${rule.kind.kind} ${name}`);
  }
  return { choices, missing };
}

/** Returns a function from a rule, and then a source, to the objects that are chosen. */
function choosing(
  ctx: Reads,
  policy: Policy,
  { kind, isNamespaced }: Searched,
): (rule: Rule) => (source: Source | undefined) => Observed[] {
  const namespaces = isNamespaced ? namespacesOf(ctx, policy) : undefined;
  const byTerm = index(kind, termsOf);
  const allowed = namespaces && new Set<string | undefined>(namespaces);
  // Asking each namespace about each term would take a fleet of 1,000 a million lookups.
  const lookup = (term: string): Observed[] =>
    ctx
      .lookup(byTerm, term, { namespace: ctx.namespaces && namespaces })
      .filter(({ metadata }) => allowed?.has(metadata.namespace) ?? true);

  return ({ names, selector, ownedBySource, isImplied }) => {
    if (names || (selector && !policy.spec.source?.selector)) {
      const chosen =
        names?.flatMap((name) => lookup(`name ${name}`)) ??
        ctx.list(kind, { namespace: namespaces, selector });
      return () => chosen;
    }
    if (ownedBySource) {
      const relation = isImplied ? 'controller' : 'owner';
      return (source) => {
        if (!source?.namespace || !isNamespaced) return [];
        const term = `${relation} ${kindText(source.kind)}/${source.name}`;
        return ctx.lookup(byTerm, term, { namespace: source.namespace });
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
        hasCluster(ctx, { namespace: other, name });
      return lookup(`cluster ${name}`).filter(
        ({ metadata }) => matches(metadata.labels) && !isNamesake(metadata.namespace),
      );
    };
  };
}

/** Whether every policy would choose both or neither of two states of an object. */
export function choosesAlike(a: Observed, b: Observed | undefined): boolean {
  const basis = (object: Observed): unknown[] => {
    const { uid, labels, ownerReferences = [] } = object.metadata;
    const isMoving = hasAnnotation(object, DELETE_FOR_MOVE_ANNOTATION);
    return [uid, { ...labels, [HELD_LABEL]: undefined }, ownerReferences, isMoving];
  };
  return b !== undefined && jsonEqual(basis(a), basis(b));
}

function termsOf(object: Observed): string[] {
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
