// Compares what a run read with the server, so that a cache which is behind decides nothing.
import { ensure, jsonEqual, mapEach, messageOf, Recent, type Reads } from '@deckhands/kit';
import type { Step } from './hold.ts';
import type { Decision, Situation } from './intent.ts';
import { premisesOf, type Premise } from './premises.ts';
import type { Obstacle, Outcome } from './standing.ts';
import type { Observed } from './switches.ts';

/** How soon to look again when the cache is behind, in case nothing else says that it caught up. */
export const RECHECK_MS = 500;

/** How often to ask at most, if some answers grow old while others are awaited. */
const MAX_ROUNDS = 3;

/** Whether a step cannot be taken back: it lets a target run, or overwrites somebody's edit. */
export function isFinal({ action, dropped }: Step): boolean {
  return dropped.length > 0 || action === 'pause again';
}

/** What a run says when the server knows better than the cache. */
export function changed(what: string): Obstacle {
  return { reason: 'Confirming', message: `${what} changed after it was read` };
}

/**
 * Returns the function that says why a step must not be taken yet, if it must not. Call this while
 * the cache is still as the decisions saw it.
 */
export function confirmer(
  ctx: Reads,
  situation: Situation,
): (decision: Decision, step: Step) => Promise<Obstacle | undefined> {
  const premisesFor = premisesOf(ctx, situation);
  const answers = new Map<string, Recent<Obstacle | undefined>>();
  const answerTo = (premise: Premise): Recent<Obstacle | undefined> =>
    ensure(answers, premise.about, () => new Recent(() => obstacleTo(premise)));

  return async (decision, step) => {
    const needed = premisesFor(decision, step).map(answerTo);
    for (let round = 1; ; round++) {
      const obstacles = await mapEach(needed, (each) =>
        isFinal(step) ? each.fresh() : each.last(),
      );
      const obstacle = obstacles.find(Boolean);
      const isTooOld = isFinal(step) && needed.some(({ isStale }) => isStale);
      if (obstacle || round === MAX_ROUNDS || !isTooOld) return obstacle;
    }
  };
}

function obstacleTo({ about, holds }: Premise): Promise<Obstacle | undefined> {
  return holds().then(
    (isSo) => (isSo ? undefined : changed(about)),
    (error: unknown) => ({ reason: 'NotConfirmed', message: messageOf(error) }),
  );
}

/**
 * Returns the function that says whether a run saw an object as it is, or `undefined` if it did not
 * see it at all. Status is ignored, since that may never stand still.
 */
export function sawAsItIs(outcomes: readonly Outcome[]): (object: Observed) => boolean | undefined {
  const byUid = new Map(outcomes.map(({ object: { metadata } }) => [metadata.uid, metadata]));
  const fields = ['generation', 'labels', 'annotations', 'ownerReferences'] as const;
  return ({ metadata }) => {
    const seen = byUid.get(metadata.uid);
    return seen && fields.every((field) => jsonEqual(metadata[field] ?? {}, seen[field] ?? {}));
  };
}
