// Compares what a run read with the server, so that a cache which is behind decides nothing.
import { ensure, jsonEqual, messageOf, settleEach, type Reads } from '@deckhands/kit';
import type { Step } from './hold.ts';
import type { Decision, Situation } from './intent.ts';
import { premisesOf, type Premise } from './premises.ts';
import type { Obstacle, Outcome } from './standing.ts';
import type { Observed } from './switches.ts';

/** How soon to look again when the cache is behind, in case nothing else says that it caught up. */
export const RECHECK_MS = 500;

/** How long an answer serves final steps before it is read again. */
const FRESH_MS = 500;
/** How often to ask at most, if some answers grow old while others are awaited. */
const MAX_ROUNDS = 3;

interface Answer {
  readonly obstacle: Promise<Obstacle | undefined>;
  expiry: number;
}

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
  const answers = new Map<string, Answer>();
  const isStale = ({ about }: Premise): boolean =>
    performance.now() >= (answers.get(about)?.expiry ?? Infinity);

  const read = ({ about, holds }: Premise): Answer => {
    const obstacle = holds()
      .then(
        (isSo) => (isSo ? undefined : changed(about)),
        (error: unknown) => ({ reason: 'NotConfirmed', message: messageOf(error) }),
      )
      .finally(() => (answer.expiry = performance.now() + FRESH_MS));
    const answer: Answer = { obstacle, expiry: Infinity };
    return answer;
  };

  return async (decision, step) => {
    const premises = premisesFor(decision, step);
    const isTooOld = (premise: Premise): boolean => isFinal(step) && isStale(premise);
    for (let round = 1; ; round++) {
      const results = await settleEach(premises, (premise) => {
        if (isTooOld(premise)) answers.delete(premise.about);
        return ensure(answers, premise.about, () => read(premise)).obstacle;
      });
      const obstacle = results.map((each) => (each.ok ? each.value : undefined)).find(Boolean);
      if (obstacle || round === MAX_ROUNDS || !premises.some(isTooOld)) return obstacle;
    }
  };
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
