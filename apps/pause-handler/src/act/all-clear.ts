// What a new `Paused=True` rests on, since people and moves act on it.
import { Unavailable, type Context, type Premise, type Query } from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import { CLUSTER_NAME_LABEL } from '@deckhands/kit/kinds';
import type { ReadObject } from '../api/object.ts';
import { choose, choosesAlike, reachOf, type Rule } from '../observe/choose.ts';
import type { Observed } from '../observe/index.ts';
import { sameScope } from './premises.ts';
import type { Outcome } from './targets.ts';

/** Status is left out, since that may never stand still. */
const COMPARED = ['generation', 'labels', 'annotations', 'ownerReferences'] as const;

/** That the server has no target but these, and each as the run has left it. */
export function sameTargets(
  ctx: Context<string>,
  observed: Observed,
  outcomes: readonly Outcome[],
): Premise[] {
  const byUid = new Map(outcomes.map(({ object: { metadata } }) => [metadata.uid, metadata]));
  /** `undefined` if it was no target. */
  const isAsLeft = ({ metadata }: ReadObject): boolean | undefined => {
    const left = byUid.get(metadata.uid);
    return left && COMPARED.every((field) => jsonEqual(metadata[field] ?? {}, left[field] ?? {}));
  };

  const ofKinds = observed.kinds.flatMap(({ name, rules, searched: kind }) => {
    if (!kind || rules.length === 0) return [];
    const query = { ...queryFor(observed, rules), metadataOnly: true };
    const candidates = ctx.question((live) => live.list(kind, query));
    return candidates.premise(`no ${name} has appeared or changed`, (objects) => {
      // Other objects may never stand still, so of those only what could make them targets counts.
      const isKnown = (live: ReadObject): boolean =>
        isAsLeft(live) ?? choosesAlike(live, ctx.get(kind, live.metadata));
      // The cache is then current, but it may not have been when the run began.
      const again = objects.every(isKnown) ? choose(ctx, observed, rules, kind) : undefined;
      return again?.choices.every(({ object }) => isAsLeft(object)) ?? false;
    });
  });
  return [sameScope(ctx, observed), ...ofKinds];
}

/** The narrowest single list that covers all that a kind's rules may choose. */
function queryFor({ policy, namespaces, sources }: Observed, rules: readonly Rule[]): Query {
  const named = policy.spec.source?.name ? sources[0] : undefined;
  const [only, ...others] = namespaces instanceof Unavailable ? [] : (namespaces ?? []);
  const isInOne = others.length === 0 && only === (named?.namespace ?? only);
  const namespace = (isInOne && only) || reachOf(policy);

  const [rule] = rules;
  if (!rule || rules.length > 1 || rule.ownedBySource) return { namespace };
  if (rule.names || rule.selector) return { namespace, names: rule.names, selector: rule.selector };
  if (!named?.clusterName) return { namespace };
  return { namespace, selector: { matchLabels: { [CLUSTER_NAME_LABEL]: named.clusterName } } };
}
