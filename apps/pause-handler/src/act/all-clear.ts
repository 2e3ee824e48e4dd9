// What a new `Paused=True` rests on, since people and moves act on it.
import { isTerminating, type Context, type Premise } from '@deckhands/kit';
import { jsonEqual } from '@deckhands/kit/internal';
import type { ReadObject } from '../api/object.ts';
import { liveCandidatesOf } from '../observe/candidates.ts';
import { stillAtWork } from '../observe/children.ts';
import { choose } from '../observe/choose.ts';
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
  const isAsLeft = ({ metadata }: ReadObject): boolean => {
    const left = byUid.get(metadata.uid);
    return !!left && COMPARED.every((field) => jsonEqual(metadata[field] ?? {}, left[field] ?? {}));
  };

  const ofKinds = observed.kinds.flatMap(({ name, rules, searched: kind }) => {
    if (!kind || rules.length === 0) return [];
    return ctx.premise(`no ${name} has appeared or changed`, async (live) => {
      const candidates = await liveCandidatesOf(live, observed, rules, kind);
      const chosen = choose(ctx, observed, rules, kind, candidates);
      return chosen?.choices.every(({ object }) => isAsLeft(object)) ?? false;
    });
  });
  const hasStopped = ctx.premise('nothing works on for a target', async (live) => {
    const asked = outcomes.filter(({ isAsked, object }) => isAsked && !isTerminating(object));
    const [problem] = (await stillAtWork(live, ctx, asked)).values();
    return problem?.message ?? true;
  });
  return [sameScope(ctx, observed), hasStopped, ...ofKinds];
}
