// Reads the objects that a policy may choose or holds, and as few others as it can.
import {
  conditionsOf,
  index,
  listAt,
  textAt,
  view,
  type Key,
  type Kind,
  type LiveReads,
  type Reads,
  type View,
  type Within,
} from '@deckhands/kit';
import { keyText } from '@deckhands/kit/internal';
import { APPLIED_BY_CAPZ, isAppliedByCapz } from '../api/capz.ts';
import { isMoved, type ReadObject } from '../api/object.ts';
import { policyId, type Policy } from '../api/policy.ts';
import { hasHeldLabel, HELD_LABEL, holdsOf, recordOf } from '../api/record.ts';
import { NAME } from '../api/setter.ts';
import { ownerTerm, queryOf, reachOf, termsOf, type Rule } from './choose.ts';
import type { Scope } from './sources.ts';

export const HELD = { matchLabels: { [HELD_LABEL]: 'true' } };

/** Beyond this many, one wider list answers sooner than a request for each. */
const MAX_NARROW_READS = 16;

export function targetView(kind: Kind, within?: Within): View<ReadObject> {
  return view(kind, asTarget, within);
}

/** Status counts only as an acknowledgement, so that of a running object wakes nobody. */
function asTarget(object: ReadObject): ReadObject {
  const ours = listAt(object, ['metadata', 'managedFields']).filter(
    (each) => textAt(each, ['manager']) === NAME,
  );
  const mayBePaused =
    hasHeldLabel(object) ||
    recordOf(object) !== undefined ||
    ours.some((each) => textAt(each, ['subresource']) === undefined) ||
    conditionsOf(object).some(
      ({ type, status, reason }) =>
        (type === 'Paused' && status === 'True') || reason === 'ReconcilePaused',
    );
  const fields = Object.entries(object).filter(([name]) => mayBePaused || name !== 'status');
  const managedFields = isAppliedByCapz(object) ? [...ours, APPLIED_BY_CAPZ] : ours;
  const metadata = { ...object.metadata, managedFields };
  return {
    ...Object.fromEntries(fields),
    apiVersion: object.apiVersion,
    kind: object.kind,
    metadata,
  };
}

/** The objects of a kind that have a policy in their record, or are among its backups. */
export function heldBy(
  reads: Reads,
  policy: Policy,
  kind: Kind,
  backedUp: readonly Key[],
): ReadObject[] {
  const byHolder = index(targetView(kind, { selector: HELD }), holdersOf);
  const held = reads.lookup(byHolder, policyId(policy), { namespace: reachOf(policy) });
  const seen = new Set(held.map(({ metadata }) => keyText(metadata)));
  const reach = policy.metadata.namespace ? [policy.metadata.namespace] : reads.namespaces;
  const unseen = backedUp.filter(
    (key) =>
      !seen.has(keyText(key)) && (!key.namespace || (reach?.includes(key.namespace) ?? true)),
  );
  return [...held, ...readAll(reads, kind, unseen)].filter((object) => !isMoved(object));
}

function holdersOf(object: ReadObject): string[] {
  return holdsOf(object).map(({ policy }) => policy);
}

function readAll(reads: Reads, kind: Kind, keys: readonly Key[]): ReadObject[] {
  if (keys.length === 0) return [];
  const wanted = new Set(keys.map(keyText));
  const namespace = reads.resource(kind).namespaced
    ? keys.flatMap((key) => key.namespace ?? [])
    : undefined;
  const names = keys.length > MAX_NARROW_READS ? undefined : keys.map(({ name }) => name);
  const found = reads.list(targetView(kind), { namespace, names });
  return found.filter(({ metadata }) => wanted.has(keyText(metadata)));
}

/** What a kind's rules may choose, from the cache. */
export function candidatesOf(
  reads: Reads,
  scope: Scope,
  rules: readonly Rule[],
  kind: Kind,
): ReadObject[] {
  const { namespaced } = reads.resource(kind);
  return rules.flatMap((rule) => {
    const query = queryOf(scope, rule, namespaced);
    if (!query) return [];
    if (!rule.ownedBySource) return reads.list(targetView(kind), query);
    // No selector can say that, and a list would wake the policy for every neighbour.
    const byTerm = index(targetView(kind), termsOf);
    return scope.sources.flatMap((source) =>
      reads.lookup(byTerm, ownerTerm(rule, source), { namespace: source.namespace }),
    );
  });
}

/** Their metadata, from the server. */
export async function liveCandidatesOf(
  live: LiveReads,
  scope: Scope,
  rules: readonly Rule[],
  kind: Kind,
): Promise<ReadObject[]> {
  const { namespaced } = await live.resource(kind);
  const queries = rules.flatMap((rule) => queryOf(scope, rule, namespaced) ?? []);
  const lists = queries.map(({ namespace, ...rest }) => {
    const isWide = typeof namespace === 'object' && namespace.length > MAX_NARROW_READS;
    const where = isWide ? reachOf(scope.policy) : namespace;
    return live.list(kind, { ...rest, namespace: where, metadataOnly: true });
  });
  return (await Promise.all(lists)).flat();
}
